// [harness]
#include "coins.hpp"

#include <sceneflow/testing.hpp>

using namespace sceneflow::testing;

TEST(Coins, ThePauseMenuStopsTheClock) {
  Game game;
  Harness<Game> scene{make_flow(), game};
  scene.start_at("play");
  scene.advance(9s);
  scene.send("pause");
  scene.advance(1h);
  scene.send("pause");
  EXPECT_THAT(scene, IsIn("play"));
  scene.advance(1s);
  EXPECT_THAT(scene, Visited("play", "paused", "lost"));
}

TEST(Coins, AFailedLoadSkipsPlay) {
  Game game;
  Harness<Game> scene{make_flow(), game};
  scene.stub("load", fault("the disk is gone"));
  scene.start();
  EXPECT_THAT(scene, Visited("load", "lost"));
}
// [/harness]

// [explore]
bool only_the_menu_is_silent(const Game& game, const sceneflow::MachineRef& machine) {
  return !game.muted || machine.is_in("paused");
}

TEST(Coins, SurvivesAnyOrderOfEvents) {
  const auto report = explore(make_flow(), [] { return Game{}; })
                          .events(CoinsFound{1})
                          .invariant("only the menu is silent", only_the_menu_is_silent)
                          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}
// [/explore]

TEST(Coins, TheExplorerFindsTheWayOutThatStaysMuted) {
  // [draft]
  sceneflow::FlowBuilder<Game> draft;
  draft.state("play").on("pause").act([](Game& game) { game.muted = true; }).push("paused");
  auto paused = draft.state("paused");
  paused.on("pause").act([](Game& game) { game.muted = false; }).pop();
  paused.on("quit").to("lost");
  draft.state("lost").final();
  // [/draft]

  const auto report = explore(draft.build().value(), [] { return Game{}; })
                          .invariant("only the menu is silent", only_the_menu_is_silent)
                          .run();
  ASSERT_EQ(report.findings().size(), 1U) << report;
  // [finding]
  EXPECT_EQ(report.findings()[0].script, "send pause\nsend quit\n");
  // [/finding]
}

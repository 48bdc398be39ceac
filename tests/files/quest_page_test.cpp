#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/files.hpp>
#include <sceneflow/scripts.hpp>
#include <sceneflow/testing.hpp>

// The example of docs/quests.md that runs herbs.yaml inside a game.

namespace quest_manual {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using sceneflow::testing::IsIn;

struct Game {
  std::vector<std::string> bag;
};

Flow<Game> make_game() {
  Registry<Game> registry;
  registry.command("Say", [](Context<Game>& self, const Args& /*args*/) -> Task {
    co_await step(self, "read", 3s);
    co_return success();
  });
  registry.guard("is_night", [](Game&) { return false; });
  registry.action("bow", [](Game&) {}).action("say", [](Game&, const Args&) {});
  const char* path = SCENEFLOW_SOURCE_DIR "/tests/cli/manual/herbs.yaml";
  // [inside]
  registry.action("give", [](Game& game, const Args& args) {
    game.bag.push_back(args["item"].as<std::string>());
  });
  const auto is_lost = [](Game&, const Outcome& end) { return end.code() == Errc::failed; };

  FlowBuilder<Game> scene;
  auto quest = scene.state<RunFlow<Game>>("quest", load_flow(path, registry).value());
  quest.on_success("won").on_fault().when(is_lost).to("lost");  // an error ends the machine
  // [/inside]
  quest.on("menu").push("menu");
  scene.state("menu").on("back").pop();
  scene.state("won").final();
  scene.state("lost").final();
  return scene.build().value();
}

TEST(QuestsPage, AQuestInsideAGameIsWon) {
  Game game;
  sceneflow::testing::Harness<Game> scene{make_game(), game};
  scene.start();
  EXPECT_EQ(scene.machine().skip("quest/ask"), Skip::blocked);
  scene.send("nod");
  EXPECT_THAT(scene, IsIn("quest/gather"));
  scene.send("menu");
  EXPECT_TRUE(scene.machine().is_suspended("quest/gather"));
  EXPECT_THAT(scene, ::testing::Not(IsIn("quest/gather")));
  scene.send("back");
  for (int i = 0; i < 3; ++i) scene.send(Event{"picked", "herb"});
  scene.send("talk");
  EXPECT_THAT(game.bag, ::testing::ElementsAre("potion"));
  EXPECT_THAT(scene, IsIn("won"));
}

TEST(QuestsPage, AFailIsALoss) {
  Game game;
  sceneflow::testing::Harness<Game> scene{make_game(), game};
  scene.start();
  EXPECT_EQ(scene.replay("skip quest/ask\nsend nod\nwait 2min\nexpect lost").message(), "");
  EXPECT_THAT(scene, IsIn("lost"));
}

}  // namespace
}  // namespace quest_manual

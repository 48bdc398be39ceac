#include "flow.hpp"

#include <thread>

#include <imgui.h>

#include "host/display.hpp"
#include "host/pilot.hpp"
#include "rules/best_score.hpp"
#include "screens/cross_fade.hpp"
#include "screens/enemy.hpp"
#include "screens/loading.hpp"
#include "screens/menu.hpp"
#include "screens/round.hpp"
#include "tests/arcade.hpp"

namespace arcade::flow_test {
namespace {

using enum Key;
using ::testing::ElementsAre;

struct Arcade : Fixture {
  Arcade() { game.story.told = true; }

  /// The enemies that are about, oldest first.
  std::vector<Body*> enemies() {
    std::vector<Body*> bodies;
    scene.machine().each<Hazard>([&](const Hazard& hazard) { bodies.push_back(&hazard.body()); });
    return bodies;
  }

  /// Each of these puts something on top of the ship, and runs the frame in which they meet.
  void take_clock() {
    game.world.pickups.push_back({Kind::clock, game.world.ship.at});
    scene.advance(10ms);
  }
  void hit_enemy() {
    game.world.shield_left = 0;
    enemies().at(0)->at = game.world.ship.at;
    scene.advance(10ms);
  }

  /// How each screen stands, from the bottom.
  std::vector<Standing> standings() {
    std::vector<Standing> all;
    scene.machine().each<Screen>([&](Screen&, Standing standing) { all.push_back(standing); });
    return all;
  }
};

TEST_F(Arcade, TheLevelIsLoadedOnAnotherThreadAndHandedToTheRound) {
  std::vector<std::function<void()>> jobs;
  game.workers.execute = [&jobs](std::function<void()> job) { jobs.push_back(std::move(job)); };
  sceneflow::Loop loop;  // not the harness's, which would do the job at once
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game};
  machine.apply_state("loading");
  loop.advance(1s);
  EXPECT_EQ(*topmost<ProgressBar>(machine)->progress, 0);

  ASSERT_EQ(jobs.size(), 1U);
  std::thread{jobs[0]}.join();
  EXPECT_EQ(*topmost<ProgressBar>(machine)->progress, 1);

  remove(sandbox.folder / "waves.txt");  // so the round cannot have loaded its own
  loop.advance(0s);
  ASSERT_TRUE(machine.is_in("countdown"));
  EXPECT_EQ(topmost<Arena>(machine)->level.waves.size(), 24U);
  EXPECT_EQ(topmost<Arena>(machine)->level.tips.size(), 6U);
}

TEST_F(Arcade, MissingSpritesAreNamed) {
  remove(sandbox.folder / "sprites.txt");
  scene.start();
  EXPECT_THAT(scene, IsIn("failed"));
  EXPECT_EQ(game.problem, "sprites.txt is missing from " + sandbox.folder.string());
}

TEST_F(Arcade, ARoundThatIsEnteredDirectlyNamesALevelThatItCannotLoad) {
  sandbox.write("waves.txt", "5 dragon 9\n");
  scene.start_at("play");
  EXPECT_THAT(scene, Visited("play", "failed"));
  EXPECT_THAT(game.problem, ::testing::StartsWith("waves.txt:1: "));
}

TEST_F(Arcade, AMissingAssetIsTriedThreeTimesAndThenNamed) {
  remove(sandbox.folder / "waves.txt");
  scene.start_at("loading");
  scene.advance(499ms);
  EXPECT_EQ(topmost<ProgressBar>(scene.machine())->attempt, 2);
  scene.advance(20ms);
  EXPECT_THAT(scene, Visited("loading", "failed"));
  EXPECT_EQ(game.problem, "waves.txt is missing from " + sandbox.folder.string());
}

TEST_F(Arcade, AnAssetThatTurnsUpInTimeIsLoadedByARetry) {
  remove(sandbox.folder / "tips.txt");
  scene.start_at("loading");
  scene.advance(100ms);
  sandbox.write("tips.txt", "Be patient.\n");
  scene.advance(1s);
  EXPECT_THAT(scene, Visited("loading", "countdown"));
  EXPECT_EQ(topmost<Countdown>(scene.machine())->tip, "Be patient.");
}

TEST_F(Arcade, ASlowLoadTimesOutAndThePlayerCanTryAgain) {
  scene.delay_offloads(1min);
  scene.start_at("loading");
  scene.advance(30s);
  EXPECT_EQ(game.problem, "the level did not load within 30 s");

  scene.delay_offloads(1s);
  keys({accept, accept});
  scene.advance(1s);
  EXPECT_THAT(scene, Visited("loading", "failed", "start", "title", "loading", "countdown"));
  EXPECT_EQ(game.problem, "");
}

TEST_F(Arcade, ACrossFadeKeepsTheOldSceneryUnderTheNew) {
  scene.delay_offloads(1s);
  scene.start();
  keys({accept});
  scene.advance(200ms);
  EXPECT_THAT(standings(), ElementsAre(Standing::leaving, Standing::active));
  EXPECT_FLOAT_EQ(topmost<CrossFade>(scene.machine())->progress, 0.5F);
  scene.advance(200ms);
  EXPECT_THAT(standings(), ElementsAre(Standing::active));
}

TEST_F(Arcade, ADialogThatOpensDuringACrossFadeEndsIt) {
  scene.start_at("results");
  keys({back, back});
  EXPECT_FALSE(scene.machine().each<CrossFade>([](CrossFade&) { return true; }));
  EXPECT_THAT(standings(), ElementsAre(Standing::suspended, Standing::suspended, Standing::active));
}

TEST_F(Arcade, AMineWaitsASecondAndThenDriftsAndCostsALife) {
  sandbox.write("waves.txt", "500 mine 10\n");
  scene.start_at("play");
  scene.advance(1s);
  hit_enemy();
  scene.advance(480ms);
  EXPECT_EQ(enemies().at(0)->at, game.world.ship.at);
  EXPECT_EQ(game.world.lives, 3);

  scene.advance(40ms);
  EXPECT_EQ(game.world.lives, 2);
  EXPECT_TRUE(scene.machine().paused());
  scene.advance(200ms);
  EXPECT_TRUE(enemies().empty());
}

TEST_F(Arcade, TwoEnemiesThatHitInOneFrameCostOneLife) {
  sandbox.write("waves.txt", "100 mine 10\n100 mine 10\n");
  for (const bool hit_stop : {true, false}) {
    game.settings.hit_stop = hit_stop;
    scene.machine().stop();
    scene.start_at("play");
    scene.advance(2s);
    for (Body* enemy : enemies()) enemy->at = game.world.ship.at;
    scene.advance(10ms);
    EXPECT_EQ(scene.machine().paused(), hit_stop);
    scene.advance(500ms);
    EXPECT_EQ(game.world.lives, 2);
    EXPECT_EQ(enemies().size(), 1U);
  }
}

TEST_F(Arcade, AHunterTurnsToTheShipAndBurnsOutAfterNineSeconds) {
  sandbox.write("waves.txt", "1000 hunter 5\n");
  scene.start_at("play");
  scene.advance(9999ms);
  const Body hunter = *enemies().at(0);
  EXPECT_LT(distance(direction(hunter.velocity), direction(game.world.ship.at - hunter.at)), 0.01F);
  scene.advance(1ms);
  EXPECT_TRUE(enemies().empty());
  EXPECT_EQ(game.world.sparks.size(), 12U);
}

TEST_F(Arcade, TheLevelStandsUnderThePauseMenuAndTheOptionsOverThat) {
  sandbox.write("waves.txt", "500 mine 100\n");
  scene.start_at("play");
  scene.advance(2s);
  const Vec mine = enemies().at(0)->at;
  keys({back, down, accept});
  scene.advance(10s);
  EXPECT_THAT(scene.machine().stack(), ElementsAre("game", "round", "play", "paused", "options"));
  EXPECT_EQ(enemies().at(0)->at, mine);
  EXPECT_EQ(game.world.score, 2);

  keys({accept, down, accept, accept, back});
  EXPECT_FALSE(game.settings.galaxy);
  EXPECT_TRUE(game.settings.hit_stop);
  EXPECT_THAT(scene, IsIn("paused"));

  keys({accept, up, accept});  // the pause menu's cursor is still on "Options"
  EXPECT_THAT(scene.machine().stack(), ElementsAre("game", "round", "play"));
  EXPECT_EQ(hints_of(scene.machine()).back().effect, "pause");
  scene.advance(100ms);
  EXPECT_NE(enemies().at(0)->at, mine);
}

TEST_F(Arcade, TheScoreRisesEachSecondUntilTheLastLifeIsLost) {
  scene.start_at("play");
  scene.advance(3500ms);
  EXPECT_EQ(game.world.score, 3);
  EXPECT_EQ(count(game.world, Kind::coin), 4);

  game.world.lives = 1;
  hit_enemy();
  scene.advance(10s);
  EXPECT_THAT(scene, Visited("play", "outro", "saving", "results"));
  EXPECT_EQ(game.world.score, 3);
  EXPECT_EQ(count(game.world, Kind::coin), 4);
  EXPECT_EQ(read_best(game.best_file), 3);
}

TEST_F(Arcade, ARoundLastsSixtySecondsNotCountingThePauseMenu) {
  sandbox.write("waves.txt", "99000 mine 1\n");
  scene.start_at("play");
  scene.advance(30500ms);
  scene.send("back");
  scene.advance(100s);
  EXPECT_EQ(game.world.score, 30);

  scene.send("back");
  scene.advance(29499ms);
  EXPECT_THAT(scene, IsIn("play"));
  scene.advance(1ms);
  EXPECT_THAT(scene, Visited("play", "paused", "outro"));
  EXPECT_EQ(game.world.score, 59 + 3 * life_points);
}

TEST_F(Arcade, QuittingARoundAndLeavingTheGameAskWithTheSameDialog) {
  scene.start_at("play");
  scene.advance(2s);
  keys({back, up, accept});
  EXPECT_NE(topmost<Confirm>(scene.machine()), nullptr);
  keys({click, back});
  EXPECT_EQ(topmost<Confirm>(scene.machine()), nullptr);
  EXPECT_THAT(scene, IsIn("paused"));

  keys({accept, down, accept});
  scene.advance(1s);
  EXPECT_THAT(scene, Visited("play", "paused", "saving", "results"));
  EXPECT_EQ(read_best(game.best_file), 2);

  keys({back, back, accept});  // "No" comes first
  EXPECT_THAT(scene, IsIn("title"));
  keys({back, down, accept});
  EXPECT_THAT(scene, Succeeded());
}

TEST_F(Arcade, AClockHalvesTheTimeScaleForFourRealSeconds) {
  sandbox.write("waves.txt", "500 mine 1\n");
  scene.start_at("play");
  scene.advance(12s);
  take_clock();
  scene.advance(3990ms);
  EXPECT_EQ(scene.machine().time_scale(), 0.5);
  scene.advance(10ms);
  EXPECT_EQ(scene.machine().time_scale(), 1);
  EXPECT_EQ(game.world.score, 14);
}

TEST_F(Arcade, SlowMotionSparesThePauseMenuAndEndsWithPlay) {
  sandbox.write("waves.txt", "500 mine 1\n");
  scene.start_at("play");
  scene.advance(12s);
  take_clock();
  scene.send("back");
  EXPECT_EQ(scene.machine().time_scale(), 1);
  scene.send("back");
  EXPECT_EQ(scene.machine().time_scale(), 0.5);

  game.world.lives = 1;
  hit_enemy();
  EXPECT_THAT(scene, IsIn("outro"));
  EXPECT_EQ(scene.machine().time_scale(), 1);
}

TEST_F(Arcade, ClosingTheWindowWaitsForTheSave) {
  std::vector<std::function<void()>> jobs;
  game.workers.execute = [&jobs](std::function<void()> job) { jobs.push_back(std::move(job)); };
  game.best = 120;
  sceneflow::Loop loop;  // not the harness's, which would do the job at once
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game};
  machine.apply_state("over");
  machine.send("close");
  loop.advance(1s);
  EXPECT_TRUE(machine.is_in("saving"));

  ASSERT_EQ(jobs.size(), 1U);
  jobs[0]();
  loop.advance(0s);
  EXPECT_EQ(machine.status(), RunStatus::succeeded);
  EXPECT_EQ(read_best(game.best_file), 120);
}

TEST_F(Arcade, ClosingTheWindowInMidRoundKeepsTheScore) {
  scene.start_at("play");
  scene.advance(5s);
  scene.send("close");
  scene.advance(0s);
  EXPECT_THAT(scene, Succeeded());
  EXPECT_EQ(read_best(game.best_file), 5);
}

TEST_F(Arcade, ASaveThatFailsIsShownAndTriedAgainOnExit) {
  sandbox.write("data", "a file where the folder should be");
  game.best = 7;
  scene.start_at("over");
  scene.advance(0s);
  EXPECT_THAT(scene, IsIn("results"));
  EXPECT_THAT(game.problem, ::testing::StartsWith("cannot write " + game.best_file.string()));

  remove(sandbox.folder / "data");
  scene.send("close");
  scene.advance(0s);
  EXPECT_EQ(read_best(game.best_file), 7);
}

TEST_F(Arcade, ThePilotPlaysTheWholeGameAndNoFrameIsBlank) {
  Display display{Display::Target::memory, screen_size};
  const auto vertices = [&] {
    draw_game(game, scene.machine(), display.begin_frame(0));
    const int drawn = ImGui::GetBackgroundDrawList()->VtxBuffer.Size;
    ImGui::EndFrame();
    return drawn;
  };
  const int blank = vertices();

  Pilot pilot;
  game.story = {};
  scene.start();
  for (int frame = 0; !scene.machine().finished() && scene.loop().now() < 3min; ++frame) {
    if (frame % 15 == 0) {
      ASSERT_GT(vertices(), blank) << scene;
    }
    pilot.fly(game, scene.machine());
    scene.advance(Pilot::frame_length);
  }
  EXPECT_THAT(scene, Visited("start", "opening", "title", "loading", "countdown", "play", "paused",
                             "outro", "saving", "results", "closing"));
  EXPECT_GT(game.world.coins, 20);
  EXPECT_EQ(read_best(game.best_file), game.world.score);
}

TEST_F(Arcade, SurvivesAnyOrderOfKeysAndFaults) {
  // Fast hunters bring a lost round within the reach of a short schedule.
  sandbox.write("waves.txt", "0 hunter 400\n2000 hunter 400\n2000 hunter 400\n");
  const auto new_game = [this] {
    Game fresh = sandbox.game();
    fresh.story.told = true;  // the title leads to the opening too
    remove(fresh.best_file);
    return fresh;
  };
  const auto report =
      explore(make_flow(), new_game)
          .stub("saving", success(), 1s)  // a slow disk, so that keys and faults can come between
          .invariant("only play is ever slow",
                     [](const Game&, const MachineRef& machine) {
                       return machine.time_scale() == 1 || machine.is_in("play");
                     })
          .invariant("a round that has been left counts toward the best",
                     [](const Game& state, const MachineRef& machine) {
                       return machine.is_in("round") || state.best >= state.world.score;
                     })
          .invariant("the best is on disk when the game has ended well",
                     [](const Game& state, const MachineRef& machine) {
                       return machine.status() != RunStatus::succeeded ||
                              read_best(state.best_file) == state.best;
                     })
          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace
}  // namespace arcade::flow_test

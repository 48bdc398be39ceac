#include <sstream>

#include <sceneflow/recorder.hpp>

#include "testing/screens_scene.hpp"

// What the harness, the tracer and the recorder make of modals, covered states and spawned flows.

namespace screens_scene {
namespace {

TEST(HarnessAndScreens, TheStatesOfADialogAreActiveAndItsCommandCanBeEnded) {
  Game game;
  Harness<Game> scene{flow_of(&opens_a_flow), game};
  EXPECT_EQ(scene.replay("send menu\n expect ask\n send yes").message(), "");
  EXPECT_THAT(scene, AllOf(IsIn("really"), Not(IsIn("play")), IsRunning<RunFlow<Game>>()));
  EXPECT_THAT(trace_of(scene), Contains("  start RunFlow (modal)"));
  EXPECT_THAT(scene.replay("succeed play").message(), HasSubstr("'play' is not active"));
  scene.succeed("RunFlow");
  EXPECT_THAT(scene, Succeeded());
}

TEST(HarnessAndScreens, TheCommandOfACoveredStateIsEndedByTheStatesName) {
  Game game;
  Harness<Game> scene{make_online(), game};
  EXPECT_EQ(scene.replay("send menu\n succeed play\n expect menu").message(), "");
  EXPECT_THAT(scene, AllOf(Not(IsIn("play")), Not(IsRunning<Net>())));
  EXPECT_THAT(trace_of(scene), Contains("play pushes menu (on menu, keep_running)"));
  scene.send("back");
  EXPECT_THAT(scene, Succeeded());
}

TEST(HarnessAndScreens, SpawnedFlowsAreToldApartInTheTraceAndTakeNoStubOfAState) {
  Game game;
  Harness<Game> scene{flow_of(&spawns_bats), game};
  scene.start();
  const std::size_t before = scene.trace().size();
  scene.send("noise");
  game.enemy->machine().send("hit");
  game.enemy->machine().send("noise");
  EXPECT_THAT(trace_of(scene, before),
              ElementsAre("event noise", "  ignore noise", "    bat#2: event hit",
                          "    bat#2:   ignore hit", "    bat#2: event noise",
                          "    bat#2: sleep -> fly (on noise)", "    bat#2:   exit sleep",
                          "    bat#2:   enter fly"));
  EXPECT_THAT(scene, AllOf(IsIn("play", "sleep", "fly"), Visited("play")));
  EXPECT_THAT([&] { scene.stub("fly"); },
              ::testing::ThrowsMessage<std::exception>(HasSubstr("use stub_command")));
}

Task cutscene(Self& self) {
  self.controller().enemy = spawn_flow(self, make_enemy(), Enemy{});
  co_await self.wait(1min);
  co_await modal<Confirm>(self);
  co_return success();
}

TEST(RecorderAndScreens, ARecordingHoldsSkipsAndModalsAndMarksWhatItLacks) {
  Game game;
  Harness<Game> live{flow_of(&cutscene), game};
  const Recorder recorder{live.machine()};
  live.start();
  live.loop().advance(1s);
  live.machine().skip("play");
  live.send("yes");
  EXPECT_EQ(recorder.script(), "wait 1s\nexpect play\nskip play\nsend yes\nexpect end\n");
  EXPECT_THAT(trace_of(live), Contains("skip lambda"));

  Game other;
  Harness<Game> again{flow_of(&cutscene), other};
  const Recorder second{again.machine()};
  EXPECT_EQ(again.replay(recorder.script()).message(), "");
  EXPECT_EQ(again.trace(), live.trace());

  Harness<Game> bats{flow_of(&spawns_bats), game};
  const Recorder third{bats.machine()};
  bats.start();
  game.enemy->machine().send("noise");
  EXPECT_THAT(third.script(),
              HasSubstr("# noise was sent to a spawned flow, which a replay lacks"));
}

}  // namespace
}  // namespace screens_scene

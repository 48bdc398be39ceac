#include "flow/sketch.hpp"

namespace flow_tests {
namespace {

std::string never_rests(int line, const std::string& cycle) {
  return std::to_string(line) + ": this cycle never rests: " + cycle +
         "; give one of its states a command, a guard or a delay";
}

std::string shadowed(int line, const std::string& winner) {
  return std::to_string(line) + ": this transition is shadowed: the one on line " + winner +
         " has no guard and always wins";
}

struct Hit {
  static constexpr auto event_name = "player.hit";
  int damage;
};

TEST(Cycles, CommandlessStatesThatSucceedIntoEachOtherAreRefused) {
  const Sketch scene;
  scene.state("intro").then("a");
  scene.state("a").on_success("b");
  scene.state("b").then("a");
  scene.state("self").then("self");
  EXPECT_THAT(scene.errors(),
              ElementsAre(never_rests(2, "a -> b -> a"), never_rests(4, "self -> self")));
}

TEST(Cycles, ACycleIsFollowedThroughInitialAndFinalChildren) {
  const Sketch scene;
  const auto round = scene.state("round").then("round");
  round.state("deal").then("done");
  round.state("done").final();
  EXPECT_THAT(scene.errors(), ElementsAre(never_rests(2, "deal -> done -> deal")));
}

TEST(Cycles, ALongCycleIsCutShortInTheMessage) {
  const Sketch scene;
  for (int i = 0; i < 500; ++i) scene.state(std::to_string(i)).then(std::to_string((i + 1) % 500));
  EXPECT_THAT(scene.errors(),
              ElementsAre(testing::AllOf(
                  testing::StartsWith("1: this cycle never rests: 0 -> 1 -> 2"),
                  testing::HasSubstr(" -> ...; "), testing::SizeIs(testing::Lt(600)))));
}

TEST(Cycles, ACommandAGuardOrADelayBreaksACycle) {
  const Sketch scene;
  scene.state<Idle>("command").then("command");
  scene.state("guard").on_success().when(maybe).to("guard");
  scene.state("delay").after(0s).to("delay");
  scene.state("via").on_success().via<Idle>().to("via");
  EXPECT_THAT(scene.errors(), IsEmpty());
}

TEST(Warnings, OnlyTheOutermostUnreachableStateIsNamed) {
  const Sketch scene;
  scene.state("end").final();
  const auto attic = scene.state("attic").on("down").to("cellar");
  attic.state("chest");
  scene.state("cellar").on("up").to("attic");
  EXPECT_THAT(scene.warnings(), ElementsAre("2: 'attic' is unreachable: nothing leads to it",
                                            "4: 'cellar' is unreachable: nothing leads to it"));
}

TEST(Warnings, AnInitialChildIsUnreachableIfItsParentIsOnlyEnteredPastIt) {
  const Sketch scene;
  scene.state("start").on("go").to("second");
  const auto level = scene.state("level").on("quit").to("start");
  level.state("first");
  level.state("second");
  EXPECT_THAT(scene.warnings(), ElementsAre("3: 'first' is unreachable: nothing leads to it"));
}

TEST(Warnings, EveryKindOfTargetIsReached) {
  const Sketch scene;
  scene.on("a").push("pushed").on("b").replace("swapped").on("c").to("resume");
  scene.on("d").to_best({{"best", maybe}}).on("e").to_random({{"hero", 1}});
  for (const char* name : {"start", "pushed", "swapped", "best"}) scene.state(name);
  const auto level = scene.state("level");
  level.history("resume");
  level.state("play");
  const auto hero = scene.parallel("hero");
  hero.state("legs").state("stand");
  hero.state("gun");
  EXPECT_THAT(scene.warnings(), IsEmpty());
}

TEST(Warnings, AStateWithNoWayOutIsADeadEnd) {
  const Sketch scene;
  scene.state("start").on("a").to("pit").on("b").to("level").on("c").to("end");
  scene.state("pit").on("shout").stay();
  scene.state("level").on("quit").to("end").state("play");
  scene.state("end").final();
  EXPECT_THAT(scene.warnings(),
              ElementsAre("2: 'pit' is a dead end: give it a transition, or mark it final"));
}

TEST(Warnings, ATopLevelFinalStateTakesNoTransition) {
  const Sketch scene;
  const auto end = scene.state("end").final();
  end.on("again").to("end");
  EXPECT_THAT(scene.warnings(),
              ElementsAre("2: this transition is never taken, since 'end' ends the flow"));
}

TEST(Warnings, APopNeedsAPushAroundItsSourceOrDirectlyInsideIt) {
  const Sketch scene;
  scene.on("close").pop();
  const auto level = scene.state("level").on("close").pop();
  level.state("play").on("pause").push("menu").on("quit").to("title");
  level.state("menu").state("page").on("close").pop();
  scene.state("title").on("close").pop();
  EXPECT_THAT(scene.warnings(),
              ElementsAre("1: this pop is never taken, since nothing is pushed here",
                          "5: this pop is never taken, since nothing is pushed here"));
}

TEST(Warnings, AnEventNamedLikeAnOutcomeThatHasNoRouteIsSuspect) {
  const auto work = [](auto& /*self*/) -> sceneflow::Task { co_return sceneflow::success(); };
  const Sketch scene;
  scene.state("a", work).on("success").to("b").on("fault").to("b");
  scene.state("b", work).on("success").to("c").on("fault").to("c").then("c");
  scene.state("c").on("success").to("a");
  EXPECT_THAT(
      scene.warnings(),
      ElementsAre(
          "1: this waits for an event named 'success'; the command's own success has no route here",
          "1: this waits for an event named 'fault'; the command's own fault has no route here"));
}

TEST(Warnings, AnUnguardedTransitionShadowsLaterOnesForItsEvents) {
  const Sketch scene;
  const auto state = scene.state("a").on("player").to("a");
  state.on("player").when(maybe).to("a");
  state.on("player.died").to("a");
  state.on<Hit>().to("a");
  state.on("players").to("a");
  state.on("*").to("a");
  state.on("other").to("a");
  EXPECT_THAT(scene.warnings(),
              ElementsAre(shadowed(2, scene.line(1)), shadowed(3, scene.line(1)),
                          shadowed(4, scene.line(1)), shadowed(7, scene.line(6))));
}

TEST(Warnings, OutcomesAndEqualDelaysAreShadowedToo) {
  const Sketch scene;
  const auto state = scene.state<Idle>("a").on_success("a");
  state.then("a");
  state.on_fault("a");
  state.after(1s).to("a");
  state.after(1000ms).to("a");
  EXPECT_THAT(scene.warnings(),
              ElementsAre(shadowed(3, scene.line(2)), shadowed(5, scene.line(4))));
}

TEST(Warnings, WhatMayNotBeEnabledShadowsNothing) {
  const Sketch scene;
  const auto state = scene.state("a");
  state.on("e").when(maybe).to("b").on("e").pop().on("e").back().on("e").push("b").on("e").to("b");
  state.on<Hit>().to("b").on("player.hit").to("b").on("player").to("b");
  state.when(maybe).to("b").when(maybe).to("b");
  scene.state("b").on("e").to("a");
  EXPECT_THAT(scene.warnings(), IsEmpty());
}

}  // namespace
}  // namespace flow_tests

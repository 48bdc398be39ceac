#include <cmath>

#include "flow/sketch.hpp"

namespace flow_tests {
namespace {

TEST(Structure, AFlowNeedsAState) {
  const Sketch scene;
  EXPECT_THAT(scene.errors(), ElementsAre("0: a flow needs at least one state"));
}

TEST(Structure, StatesNestSixtyFourLevelsDeep) {
  const Sketch scene;
  sceneflow::StateBuilder<Game> state = scene.state("1");
  for (int depth = 2; depth <= 64; ++depth) state = state.state(std::to_string(depth));
  EXPECT_THAT(scene.errors(), IsEmpty());
  state.state("65");
  EXPECT_THAT(scene.errors(), ElementsAre("4: '65' is past the state nesting limit of 64 levels"));
}

TEST(Structure, OnlyALeafIsFinal) {
  const Sketch scene;
  scene.final();
  scene.state("end").final().state("inner");
  EXPECT_THAT(scene.errors(),
              ElementsAre("0: the flow cannot be final; mark one of its states",
                          "2: 'end' is final, so it cannot have states in it; mark one of those"));
}

TEST(Structure, AHistoryHasNothingOfItsOwn) {
  using History = sceneflow::StateBuilder<Game>;
  for (void (*add)(const History&) : std::initializer_list<void (*)(const History&)>{
           [](const History& history) { history.final(); },
           [](const History& history) { history.state("inner"); },
           [](const History& history) { history.with<Idle>(); },
           [](const History& history) { history.on("e").to("play"); },
           [](const History& history) { history.defer("e"); },
           [](const History& history) { history.on_enter(maybe); },
           [](const History& history) { history.on_exit(maybe); },
           [](const History& history) { history.on_suspend(maybe); },
           [](const History& history) { history.on_resume(maybe); }}) {
    const Sketch scene;
    const auto level = scene.state("level");
    add(level.history("resume"));
    level.state("play");
    EXPECT_THAT(scene.errors(), ElementsAre("2: 'resume' is a history, which is never active: it "
                                            "can have nothing but an initial state"));
  }
}

TEST(Structure, AHistoryNeedsSomethingToRecord) {
  const Sketch scene;
  scene.state("empty").history("inner");
  scene.history("top");
  EXPECT_THAT(scene.errors(), ElementsAre("1: 'empty' has a history but no state for it to record",
                                          "2: 'top' could never record anything, since the top "
                                          "level is never left; put it in a state"));
}

TEST(Structure, AnInitialStateLiesInside) {
  const Sketch scene;
  scene.state("menu").initial("play").state("title");
  const auto level = scene.state("level").initial("level");
  level.history("first").initial("menu");
  level.history("second").initial("first");
  level.state("play");
  EXPECT_THAT(scene.errors(),
              ElementsAre("1: the initial state 'play' is not inside 'menu'",
                          "2: the initial state 'level' is not inside 'level'",
                          "3: the initial state 'menu' is not inside 'level'",
                          "4: a history cannot default to a history of the same state"));
}

TEST(Structure, SeveralInitialStatesLieInDifferentRegions) {
  const Sketch scene;
  const auto hero = scene.parallel("hero").initial("run").initial("drawn");
  const auto legs = hero.state("legs");
  legs.state("stand");
  legs.state("run");
  hero.state("gun").state("drawn");
  EXPECT_THAT(scene.errors(), IsEmpty());
  hero.initial("stand");
  EXPECT_THAT(scene.errors(),
              ElementsAre("1: 'stand' and 'run' are not in different regions of a parallel state"));
}

TEST(Structure, ATransitionIsFinishedExactlyOnce) {
  const Sketch scene;
  const auto state = scene.state("a");
  static_cast<void>(state.on("never"));
  const auto twice = state.on("twice");
  twice.stay();
  twice.pop();
  state.on("fade").via<Idle>().via<Idle>().to("a");
  state.on("none").to_random(std::vector<sceneflow::Weighted>{});
  EXPECT_THAT(
      scene.errors(),
      ElementsAre("2: this transition goes nowhere; finish it with to(), push(), pop() or stay()",
                  "3: this transition is finished twice", "6: a transition has one via",
                  "7: this transition needs at least one target"));
}

TEST(Structure, ADelayIsZeroOrMore) {
  const Sketch scene;
  scene.state("a").after(-1ns).to("b");
  scene.state("b").after(std::chrono::duration<double>{NAN}).to("c");
  scene.state("c").after(0s).to("a");
  EXPECT_THAT(scene.errors(),
              ElementsAre("1: a delay must be zero or more", "2: a delay must be zero or more"));
}

TEST(Structure, TheFlowItselfHasNoSuccessRoute) {
  const Sketch scene;
  scene.on_success("a");
  scene.on_fault("a").state("a");
  EXPECT_THAT(scene.errors(),
              ElementsAre("1: a flow that succeeds has ended, so it cannot have a success route"));
}

TEST(Structure, BackNeedsSiblingsThatTakeTurns) {
  const Sketch scene;
  scene.on("undo").back();
  scene.parallel("hero").state("legs").on("undo").back();
  EXPECT_THAT(scene.errors(),
              ElementsAre("1: back() needs a state that takes turns with its siblings",
                          "2: back() needs a state that takes turns with its siblings"));
}

TEST(Structure, WeightsAreFiniteAndLeaveAChance) {
  for (const double weight : {-1.0, 0.0, double{NAN}, double{INFINITY}}) {
    const Sketch scene;
    scene.state("a").on("roll").to_random({{"a", weight}, {"a", weight == 0 ? 0.0 : 5.0}});
    EXPECT_THAT(scene.errors(),
                ElementsAre("1: weights must be finite, not negative, and not all zero"));
  }
}

TEST(Structure, OnlyAStateThatCanCoverASiblingGoesOnAStack) {
  const Sketch scene;
  const auto level = scene.state("level");
  level.history("resume");
  const auto play = level.state("play");
  play.on("a").push("resume");
  play.on("b").replace("legs");
  play.on("c").push("level");
  play.on("d").push("play");
  play.on("e").push("stand");
  scene.parallel("hero").state("legs").state("stand");
  const std::string there = "it is already there whenever this transition could be taken";
  EXPECT_THAT(scene.errors(),
              ElementsAre("4: 'resume' cannot go on a stack: it is a history",
                          "5: 'legs' cannot go on a stack: it is a region, which is always active "
                          "beside its siblings",
                          "6: 'level' cannot go on a stack: " + there,
                          "7: 'play' cannot go on a stack: " + there,
                          "8: 'stand' cannot go on a stack: its parent is never active together "
                          "with this transition's state"));
}

TEST(Structure, APushMayComeFromAboveBelowOrAnotherRegion) {
  const Sketch scene;
  const auto hero = scene.parallel("hero").on("a").push("reload");
  hero.state("legs").state("stand").on("b").push("reload").on("c").push("menu");
  const auto gun = hero.state("gun");
  gun.state("ready");
  gun.state("reload");
  scene.state("menu");
  EXPECT_THAT(scene.errors(), IsEmpty());
}

}  // namespace
}  // namespace flow_tests

#include <algorithm>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <tuple>

#include <sceneflow/screens.hpp>
#include <sceneflow/scripts.hpp>

#include "support/random_script.hpp"
#include "support/scene.hpp"

// `check_saves` and `check_skips`, and the steps `checkpoint` and `skip`.

namespace explorer_scripts_test {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using namespace sceneflow::testing;
using ::testing::ElementsAre, ::testing::HasSubstr, ::testing::IsEmpty;

struct Game {
  int gold = 0;
  bool door_open = false;
  double camera = 0;
  int frames = 0;
};

using Self = Context<Game>;
using Body = Task (*)(Self&);

Async<bool> ask(Self& self) {
  const Winner answer = co_await self.any(self.next("spare"), self.next("kill"));
  co_return answer.index == 0;
}

struct Rescue : Command<Game> {
  Task run() override {
    Game& game = controller();
    co_await step(*this, "pan",
                  [&] { return tween(*this, 2s, [&](double t) { game.camera = t; }); });
    co_await step(*this, "beat", 505ms);
    co_await step(*this, "plea", [&] { return any(next("advance"), skipped(*this)); });
    co_await step(*this, "door", [&] { game.door_open = true; });
    const bool spare = co_await step(*this, "ask", [&] { return ask(*this); });
    co_await step(*this, "reward", [&] { game.gold += spare ? 100 : 50; });
    co_await step(*this, "bow", 205ms);
    co_return success();
  }
};

struct Camp : Command<Game> {
  void on_update(Duration /*elapsed*/) override { ++controller().frames; }
};

Flow<Game> make_flow() {
  FlowBuilder<Game> scene;
  scene.state<Rescue>("rescue").then("camp").on("escape").skip();
  scene.state<Camp>("camp").on("leave").to("end");
  scene.state("end").final();
  return scene.build().value();
}

/// "title", and after "start" a script in "scene", and then "camp".
Flow<Game> flow_around(Body body) {
  FlowBuilder<Game> scene;
  scene.state("title").on("start").to("scene");
  scene.state("scene", body).then("camp");
  scene.state("camp");
  return scene.build().value();
}

Explorer<Game> explorer_of(const Flow<Game>& flow) {
  return explore(flow, [] { return Game{}; }).runs(12).steps(16);
}

std::tuple<int, bool> gold_and_door(const Game& game) { return {game.gold, game.door_open}; }

std::vector<std::string> told(const Report& report) {
  std::vector<std::string> texts;
  for (const Finding& each : report.findings()) texts.push_back(each.message + '\n' + each.script);
  return texts;
}

std::vector<std::string> told_of_saves(Body body) {
  return told(explorer_of(flow_around(body)).check_saves(&gold_and_door).run());
}

std::vector<std::string> told_of_skips(Body body) {
  return told(explorer_of(flow_around(body)).check_skips("scene", &gold_and_door).run());
}

// clang-format off
// [check]
TEST(Rescue, CanBeSavedAndSkippedAtAnyFrame) {
  const auto view = [](const Game& game) { return std::tuple{game.gold, game.door_open}; };
  auto report = explore(make_flow(), [] { return Game{}; })
                    .check_saves(view)
                    .check_skips("rescue", view)
                    .run();
  EXPECT_TRUE(report.ok()) << report;
}
// [/check]
// clang-format on

TEST(Rescue, TheTwinsAgreeOnEveryFrameOfATweenAndOfTheNextState) {
  const auto view = [](const Game& game, const MachineRef& machine) {
    return std::tuple{game.camera, game.frames, machine.is_in("camp")};
  };
  EXPECT_THAT(told(explorer_of(make_flow()).check_saves(view).check_skips("rescue", view).run()),
              IsEmpty());
}

Task pays_outside_a_step(Self& self) {
  self.controller().gold += 100;
  co_await step(self, "beat", 1s);
  co_return success();
}

TEST(CheckSaves, AnEffectOutsideAStepIsFoundAndTheHarnessShowsIt) {
  const Flow<Game> flow = flow_around(&pays_outside_a_step);
  const Report report = explorer_of(flow).check_saves(&gold_and_door).run();
  ASSERT_THAT(told(report),
              ElementsAre("A save in scene changes the view: (200, false) when restored, and "
                          "(100, false) otherwise\nsend start\ncheckpoint\n"));
  EXPECT_EQ(report.findings().front().kind, Finding::Kind::save);

  Game game;
  Harness<Game> scene{flow, game};
  EXPECT_EQ(scene.replay(report.findings().front().script).message(), "");
  EXPECT_EQ(game.gold, 200);
}

TEST(CheckSaves, AWaitOutsideAStepChangesTheStates) {
  const auto found = told_of_saves([](Self& self) -> Task {
    co_await self.next("knock");
    co_await self.next("enter");
    co_return success();
  });
  EXPECT_THAT(found,
              ElementsAre("A save in scene changes the states: scene when restored, and "
                          "camp otherwise\nsend start\nsend knock\ncheckpoint\nsend enter\n"));
}

TEST(CheckSaves, EachStateThatBreaksTheRulesIsOneFinding) {
  FlowBuilder<Game> scene;
  scene.state("first", &pays_outside_a_step).then("second");
  scene.state("second", &pays_outside_a_step).then("camp");
  scene.state("camp");
  const auto gold = [](const Game& game) { return game.gold; };
  EXPECT_THAT(
      told(explorer_of(scene.build().value()).check_saves(gold).run()),
      ElementsAre("A save in first changes the view: 200 when restored, and 100 otherwise\n"
                  "checkpoint\n",
                  "A save in second changes the view: 300 when restored, and 200 otherwise\n"
                  "wait 1s\ncheckpoint\n"));
}

struct Pay : Command<Game> {
  Task run() override {
    co_await step(*this, "count", 1s);
    co_await step(*this, "pay", [&] { ++controller().gold; });
    co_return success();
  }
};

TEST(CheckSaves, AFindingQuotesWhatTheSnapshotWarnedOf) {
  const auto found = told_of_saves([](Self& self) -> Task {
    self.listen("tip", [&] { self.spawn<Pay>(); });
    co_await step(self, "stay", [&] { return self.next("go"); });
    co_return success();
  });
  EXPECT_THAT(found, ElementsAre(HasSubstr("; a restore will not bring back the command 'Pay'")));
}

struct Unsavable : Command<Game> {
  [[nodiscard]] std::string on_save() const override { throw std::runtime_error{"no disk"}; }
};

TEST(CheckSaves, ASaveThatFailsIsAFinding) {
  FlowBuilder<Game> scene;
  scene.state<Unsavable>("scene");
  EXPECT_THAT(told(explorer_of(scene.build().value()).check_saves(&gold_and_door).run()),
              ElementsAre("A save in scene fails: no snapshot: on_save of Unsavable failed: no "
                          "disk\ncheckpoint\n"));
}

TEST(CheckSaves, WhatTheOldMachineDoesAsItEndsDoesNotCount) {
  FlowBuilder<Game> scene;
  scene.state<Pay>("scene").on_exit([](Game& game) { game.gold += 7; }).then("camp");
  scene.state("camp");
  EXPECT_THAT(told(explorer_of(scene.build().value()).check_saves(&gold_and_door).run()),
              IsEmpty());
}

struct Voice : Command<Game> {
  Task run() override {
    const Completion<void> done = completion<void>();
    co_await done;
    co_return success();
  }
};

Task speaks(Self& self) {
  co_await self.spawn<Voice>();
  co_await step(self, "pay", [&] { ++self.controller().gold; });
  co_await step(self, "again", [&] { return self.spawn<Voice>(); });
  co_return success();
}

TEST(CheckSaves, StubsKeepTheRules) {
  FlowBuilder<Game> scene;
  scene.state<Voice>("intro").then("scene");
  scene.state("scene", &speaks).then("end");
  scene.state("end").final();
  const Report report = explorer_of(scene.build().value())
                            .stub("intro", success(), 1s)
                            .stub_command<Voice>(success(), 2s)
                            .check_saves(&gold_and_door)
                            .check_skips("scene", &gold_and_door)
                            .run();
  EXPECT_THAT(told(report), IsEmpty());
  EXPECT_TRUE(report.coverage().complete());
}

TEST(CheckSaves, AViewIsPrintedByItsPartsAndALongOneOnlyWhereItDiffers) {
  enum class Mood : unsigned char { calm, angry };
  struct Opaque {};
  const std::tuple view{std::string{"a\"b"},  std::map<int, double>{{1, 0.5}}, Mood::angry, 1500ms,
                        std::optional<int>{}, std::optional{std::uint8_t{7}},  Opaque{}};
  EXPECT_EQ(detail::view_as_text(view), R"(("a\"b", [(1, 0.5)], 1, 1.5s, nothing, 7, ?))");

  const auto row = [](const Game& game) {
    std::vector<int> numbers(1'000, 1'000'000'000);
    numbers[500] = game.gold;
    return numbers;
  };
  const auto found = told(explorer_of(flow_around(&pays_outside_a_step)).check_saves(row).run());
  ASSERT_THAT(found, ElementsAre(HasSubstr(", 200, ")));
  EXPECT_LT(found.front().size(), 450U);
}

TEST(CheckSkips, AnEffectThatASkipLeavesOutIsFound) {
  const auto found = told_of_skips([](Self& self) -> Task {
    co_await step(self, "line", [&] { return self.any(self.next("advance"), skipped(self)); });
    co_await step(self, "beat", 1s);
    co_await step(self, "door", [&] { self.controller().door_open = !skipping(self); });
    co_return success();
  });
  EXPECT_THAT(found, ElementsAre("A skip of scene changes the view: (0, false) when skipped, and "
                                 "(0, true) when watched\nsend start\nskip scene\n"));
}

TEST(CheckSkips, ADifferenceThatShowsOnlyAfterAChoiceIsFound) {
  const auto found = told_of_skips([](Self& self) -> Task {
    co_await self.wait(1s);
    const int reward = skipping(self) ? 0 : 50;
    co_await self.next("take");
    self.controller().gold += reward;
    co_return success();
  });
  EXPECT_THAT(found, ElementsAre("A skip of scene changes the view: (0, false) when skipped, and "
                                 "(50, false) when watched\nsend start\nskip scene\nsend take\n"));
}

TEST(CheckSkips, AScriptThatOpensWithAModalIsSkippedAndFollowedPastIt) {
  const Body dialog = [](Self& self) -> Task {
    const auto choose = [](Self& box) -> Task {
      co_await box.wait(1s);
      const bool was_skipped = skipping(box);
      co_await box.next("take");
      co_return was_skipped ? fault("nothing") : success();
    };
    const Outcome taken = co_await modal(self, choose);
    self.controller().door_open = taken.ok();
    co_return success();
  };
  EXPECT_THAT(told_of_skips(dialog),
              ElementsAre("A skip of scene changes the view: (0, false) when skipped, and "
                          "(0, true) when watched\nsend start\nskip scene\nsend take\n"));
}

TEST(CheckSkips, BothRunsStopAtAnOffload) {
  const auto found = told_of_skips([](Self& self) -> Task {
    co_await self.wait(1s);
    const int loaded = co_await self.offload(scene_under_test::NoPool{}, [] { return 5; });
    self.controller().gold += loaded;
    co_await self.wait(1s);
    co_return success();
  });
  EXPECT_THAT(found, IsEmpty());
}

TEST(CheckSkips, TheRegionsBesideTheStateMayGoOn) {
  FlowBuilder<Game> scene;
  auto both = scene.parallel("both");
  auto story = both.state("story");
  story.state<Pay>("scene").then("camp");
  story.state("camp");
  auto lamp = both.state("lamp");
  lamp.state("on").after(700ms).to("off");
  lamp.state("off").after(700ms).to("on");
  EXPECT_THAT(told(explorer_of(scene.build().value()).check_skips("scene", &gold_and_door).run()),
              IsEmpty());
}

TEST(CheckSkips, ACheckThatComparedNothingDoesNotPass) {
  const Body voiced = [](Self& self) -> Task {
    const Completion<void> spoken = self.completion<void>();
    co_await self.any(spoken, skipped(self));
    co_return success();
  };
  EXPECT_THAT(told_of_skips(voiced),
              ElementsAre("No skip of scene was checked: watching it needs a completion\n"
                          "send start\nskip scene\n"));
  EXPECT_THAT(told_of_skips([](Self& /*self*/) -> Task { co_return success(); }),
              ElementsAre("No skip of scene was checked: no run came to rest there while its "
                          "command was running\n"));
  EXPECT_THAT(
      [] {
        static_cast<void>(explorer_of(make_flow()).check_skips("rescu", &gold_and_door).run());
      },
      ::testing::ThrowsMessage<std::exception>(
          HasSubstr("check_skips: there is no state 'rescu'; did you mean 'rescue'?")));
}

using random_script::Flaw, random_script::World;

Explorer<World> explorer_of(const random_script::Script& script) {
  return explore(script.flow, [] { return World{}; }).runs(3).steps(10);
}

const std::vector<std::string>& effects_of(const World& world) { return world.effects; }

/// A longer run takes its number from SCENEFLOW_TWINS.
std::uint64_t seed_count() {
  const char* const given = std::getenv("SCENEFLOW_TWINS");  // NOLINT(concurrency-mt-unsafe)
  return given != nullptr ? std::strtoull(given, nullptr, 10) : 2;
}

TEST(RandomScripts, ThoseThatKeepTheRulesPassBothChecks) {
  for (std::uint64_t seed = 1; seed <= seed_count(); ++seed) {
    const random_script::Script script = random_script::make_script(seed);
    const Report report =
        explorer_of(script).check_saves(&effects_of).check_skips("scene", &effects_of).run();
    // One without a wait has nothing to skip.
    EXPECT_THAT(told(report), ::testing::Each(HasSubstr("no run came to rest"))) << script.text;
  }
}

TEST(RandomScripts, ThoseThatBreakARuleAreFoundWithAShortScript) {
  for (std::uint64_t seed = 1; seed <= seed_count(); ++seed) {
    for (const Flaw flaw :
         {Flaw::wait_outside_step, Flaw::effect_outside_step, Flaw::effect_beside_wait}) {
      const random_script::Script script = random_script::make_script(seed, flaw);
      const Report report = explorer_of(script).check_saves(&effects_of).run();
      ASSERT_FALSE(report.ok()) << script.text;
      const Finding& finding = report.findings().front();
      EXPECT_EQ(finding.kind, Finding::Kind::save) << report << script.text;
      EXPECT_LE(std::ranges::count(finding.script, '\n'), 4) << report << script.text;
    }
  }
}

TEST(ScriptSteps, SkipAndCheckpointArePlayed) {
  Game game;
  Harness<Game> scene{make_flow(), game};
  EXPECT_EQ(scene.replay("wait 1s\n checkpoint\n wait 500ms").message(), "");
  EXPECT_EQ(game.camera, 0.75);
  EXPECT_EQ(
      scene.replay("skip rescue\n checkpoint\n send kill\n skip Rescue\n expect camp").message(),
      "");
  EXPECT_EQ(game.gold, 50);
  EXPECT_THAT(scene.replay("skip rescue").message(),
              HasSubstr("'rescue' is not active; the flow is in 'camp'"));
  EXPECT_THAT(scene.replay("skip rescu").message(), HasSubstr("did you mean 'rescue'?"));
  EXPECT_THAT(scene.replay("pause\n checkpoint").message(), HasSubstr("resume first"));
}

}  // namespace
}  // namespace explorer_scripts_test

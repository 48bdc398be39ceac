#include "explorer/explorer.hpp"

#include <stdexcept>

#include "support/scene.hpp"

namespace explorer_test {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;
using namespace scene_under_test;
using sceneflow::Context, sceneflow::MachineRef, sceneflow::named;
using ::testing::ElementsAre, ::testing::HasSubstr, ::testing::StartsWith;
using Builder = sceneflow::FlowBuilder<Game>;
using Kind = Finding::Kind;

/// With a short search, which these small flows do not outgrow.
Explorer<Game> explorer_of(const sceneflow::Flow<Game>& flow) {
  return explore(flow, [] { return Game{}; }).runs(12);
}
Explorer<Game> explorer_of(const Builder& flow) { return explorer_of(flow.build().value()); }

std::vector<std::string> scripts_of(const Report& report) {
  std::vector<std::string> scripts;
  for (const Finding& finding : report.findings()) scripts.push_back(finding.script);
  return scripts;
}

Task idle(Context<Game>& self) {
  co_await self.until_stopped();
  co_return success();
}

struct Answer {
  static constexpr auto event_name = "answer";
  int number;
};

const auto add_point = [](Game& game) { ++game.score; };

TEST(Explorer, ItFindsTheEventsThatOnlyACommandWaitsFor) {
  const Report report = explorer_of(make_flow()).run();
  EXPECT_EQ(printed(report),
            "The explorer found nothing wrong.\nCovered 3 of 3 states and 3 of 3 transitions.\n");
}

// CI runs this on every compiler and standard library. The counts depend on every draw.
TEST(Explorer, ASeedGivesTheSameReportEverywhere) {
  const auto run = [](std::uint64_t seed) {
    const Report report =
        explorer_of(make_flow())
            .seed(seed)
            .invariant("the score stays under 25", [](const Game& game) { return game.score < 25; })
            .run();
    return printed(report) + printed(report.coverage());
  };
  EXPECT_EQ(run(7), R"(Broken invariant: the score stays under 25
    # with seed 7
    wait 25.5s
Covered 3 of 3 states and 3 of 3 transitions.
States: 3 of 3
      54  initialize
      44  play
      42  over
Transitions: 3 of 3
      44  initialize: success -> play
       7  initialize: fault -> over
      35  play: then -> over
)");
  EXPECT_NE(run(7), run(8));
}

TEST(Explorer, ACommandWithoutAFaultRouteIsFailedOnlyOnRequest) {
  Builder flow;
  flow.state("safe", idle).on_fault("bare");
  flow.state("bare", idle).on("quit").to("over");
  flow.state<Initialize>("over").final();
  flow.on("skip").to("over");
  EXPECT_TRUE(explorer_of(flow).run().ok());
  EXPECT_THAT(scripts_of(explorer_of(flow).fail_anything().run()),
              ElementsAre("fail safe\nfail bare\n"));
}

TEST(Explorer, AnInjectedFaultThatAPauseHoldsUntilTheFinalStateIsNoFinding) {
  Builder flow;
  flow.with(named("Hunger", idle)).on_fault("over");
  flow.state("play").on("quit").to("over");
  flow.state<Initialize>("over").final();
  const Report report = explorer_of(flow).runs(40).run();
  EXPECT_TRUE(report.ok()) << report;
}

TEST(Explorer, AnInjectedFaultThatGetsLostIsNotPrintedAsUnobserved) {
  Builder flow;
  flow.state("play", idle).on_fault("over").on("peek").keep_running().push("map");
  flow.state("map").on("quit").to("over");
  flow.state("over").final();
  ::testing::internal::CaptureStderr();
  const Report report = explorer_of(flow).runs(10).run();
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(report.ok()) << report;
}

TEST(Explorer, ItFailsTheCommandsOfAnInnerFlowThatHasItsOwnRoutes) {
  Builder flow;
  flow.state<sceneflow::RunFlow<Game>>("game", make_flow()).on_success("gone");
  flow.state("gone").final();
  const auto ends_only_after_loading = [](const Game&, const MachineRef& machine) {
    return machine.status() != sceneflow::RunStatus::succeeded || machine.now() >= 500ms;
  };
  const Report report = explorer_of(flow).invariant("loaded", ends_only_after_loading).run();
  EXPECT_THAT(scripts_of(report), ElementsAre("fail initialize\n"));
}

Builder around_a_shop() {
  Builder shop;
  auto counter = shop.state("counter").on("leave").to("door");
  counter.on("steal").when(named("is_unwatched", [](Game&) { return false; })).to("jail");
  shop.state("jail");
  shop.state("door").final();
  Builder flow;
  flow.state<sceneflow::RunFlow<Game>>("shop", shop.build().value()).on_success("gone");
  flow.state("gone").final();
  return flow;
}

TEST(Explorer, ItListsWhatItHasNotCoveredInAnInnerFlow) {
  EXPECT_EQ(printed(explorer_of(around_a_shop()).run()), R"(The explorer found nothing wrong.
Covered 2 of 2 states and 1 of 1 transitions.
Covered 2 of 3 states and 1 of 2 transitions in shop.
    never entered  jail
    never taken    counter: steal [is_unwatched] -> jail
)");
  EXPECT_EQ(printed(explorer_of(around_a_shop()).stub("shop", success()).run()),
            "The explorer found nothing wrong.\nCovered 2 of 2 states and 1 of 1 transitions.\n");
}

TEST(Explorer, ItVariesTheGuardsOfAnInnerFlowAndSaysWhereThatIsStuck) {
  EXPECT_EQ(printed(explorer_of(around_a_shop()).vary_guards().run()),
            R"(Stuck in shop/jail: nothing was found that leads from here to the end
    set is_unwatched true
    send steal
Covered 2 of 2 states and 1 of 1 transitions.
Covered 3 of 3 states and 2 of 2 transitions in shop.
)");
}

TEST(Explorer, AStubStandsInForACommandAndAnAllowedFaultIsAnEnd) {
  auto explorer = explorer_of(make_flow()).stub("over", fault("the player lost"), 1s);
  const Report report = explorer.run();
  ASSERT_EQ(report.findings().size(), 1U) << report;
  EXPECT_EQ(report.findings()[0].message, "A fault reached the top: the player lost");
  EXPECT_EQ(report.findings()[0].script, "fail initialize\nwait 1s\n");
  EXPECT_TRUE(explorer.allow_fault("lost").run().ok());
}

TEST(Explorer, EachBugIsReportedOnceWithTheShortestFirst) {
  Builder flow;
  auto play = flow.state("play").on("coin").act(add_point).stay();
  play.on("boom")
      .act([](Game& game) { throw std::runtime_error{"at " + std::to_string(game.score)}; })
      .stay();
  const Report report =
      explorer_of(flow).invariant("few", [](const Game& game) { return game.score < 2; }).run();
  EXPECT_THAT(scripts_of(report), ElementsAre("send boom\n", "send coin\nsend coin\n"));
}

TEST(Explorer, AnInvariantThatIsBrokenFromTheStartHasAnEmptyScript) {
  const Report report =
      explorer_of(make_flow()).invariant("no", [](const Game&) { return false; }).run();
  EXPECT_THAT(printed(report), StartsWith("Broken invariant: no\n    # right after the start\n"));
}

TEST(Explorer, WhatIsUncoveredIsListedAndIsNoFailure) {
  Builder flow;
  auto play = flow.state("play").on("quit").to("over");
  play.when(named("sees_exit", [](Game&) { return false; })).to("won");
  flow.state("won").then("over");
  flow.state("over").final();
  const Report report = explorer_of(flow).run();
  EXPECT_EQ(printed(report), R"(The explorer found nothing wrong.
Covered 2 of 3 states and 1 of 3 transitions.
    never entered  won
    never taken    play: when sees_exit -> won
    never taken    won: then -> over
)");
  EXPECT_TRUE(explorer_of(flow).vary_guards().run().coverage().complete());
}

TEST(Explorer, AnEventThatItHadNoPayloadForIsListed) {
  Builder flow;
  flow.state("riddle").on("quit").to("over").on<Answer>().to("over");
  flow.state("over").final();
  EXPECT_EQ(printed(explorer_of(flow).run()), R"(The explorer found nothing wrong.
Covered 2 of 2 states and 1 of 2 transitions.
    never taken    riddle: answer -> over
    never sent     answer: it has a payload, so give one to events()
)");
}

TEST(Explorer, ItGetsToTheFarEndOfAFlowThatEveryWrongStepResets) {
  Builder flow;
  for (int room = 0; room < 50; ++room) {
    flow.state(std::to_string(room))
        .on(room % 3 == 0 ? "left" : "right")
        .to(std::to_string(room + 1));
  }
  flow.state("50").final();
  flow.on("left").to("0").on("right").to("0");
  const Report report = explorer_of(flow).run();
  EXPECT_TRUE(report.ok() && report.coverage().complete()) << report;
}

TEST(Explorer, ItTriesOtherSeedsAndNamesTheOneThatAFindingNeeds) {
  Builder flow;
  flow.state("toss").on("go").to_random({{"heads", 1}, {"tails", 1}});
  flow.state("heads").final();
  flow.state("tails").on_enter(add_point).final();
  const auto heads_only = [](const Game& game) { return game.score == 0; };
  Game first;
  Harness<Game> usual{flow.build().value(), first, {.seed = 3}};
  ASSERT_TRUE(usual.replay("send go\nexpect heads"));

  const Report report = explorer_of(flow).seed(3).invariant("heads", heads_only).run();
  ASSERT_EQ(report.findings().size(), 1U) << report;
  const Finding& finding = report.findings().front();
  EXPECT_EQ(finding.script, "# with seed " + std::to_string(finding.seed) + "\nsend go\n");
  Game second;
  Harness<Game> other{flow.build().value(), second, {.seed = finding.seed}};
  ASSERT_TRUE(other.replay(finding.script));
  EXPECT_THAT(other, IsIn("tails"));
}

TEST(Explorer, AFindingThatDoesNotRecurSaysSo) {
  int checks = 0;
  const auto fails_once = [&checks](const Game&) { return ++checks != 5; };
  EXPECT_THAT(printed(explorer_of(make_flow()).invariant("flaky", fails_once).run()),
              HasSubstr("flaky (a replay did not show it again"));
}

TEST(Explorer, ASearchOfNoLengthAndAStubForNoStateAreRefused) {
  EXPECT_THROW(static_cast<void>(explorer_of(make_flow()).runs(0).run()), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(explorer_of(make_flow()).steps(0).run()), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(explorer_of(make_flow()).stub("paly", success()).run()),
               std::invalid_argument);
}

TEST(Stuck, ALoopWithNoWayOutIsOneFindingAtItsEntrance) {
  Builder flow;
  flow.state("hall").on("leave").to("over").on("fall").to("pit");
  flow.state("pit").on("crawl").to("tunnel");
  flow.state("tunnel").after(1s).to("pit");
  flow.state("over").final();
  const Report report = explorer_of(flow).run();
  ASSERT_THAT(scripts_of(report), ElementsAre("send fall\n"));
  EXPECT_EQ(report.findings()[0].message,
            "Stuck in pit: nothing was found that leads from here to the end");
}

TEST(Stuck, AnInjectedFaultIsNoWayOut) {
  Builder flow;
  flow.state("title").on("quit").to("over").on("start").to("hang");
  flow.state("hang", idle).then("over");
  flow.state("over").final();
  EXPECT_THAT(scripts_of(explorer_of(flow).run()), ElementsAre("send start\n"));
}

TEST(Stuck, AnEndThatTakesAHundredCoinsOrAnHourIsStillReached) {
  Builder flow;
  auto play = flow.state("play").on("coin").act(add_point).stay().on("rest").to("inn");
  play.when([](Game& game) { return game.score >= 100; }).to("credits");
  flow.state("inn").after(1s).to("play");
  flow.state("credits").with<UpdateScore>().after(1h).to("over");
  flow.state("over").final();
  const Report report = explorer_of(flow).run();
  EXPECT_TRUE(report.ok() && report.coverage().complete()) << report;
}

TEST(Stuck, AFlowThatNoRunEndsSaysWhatWouldHelp) {
  Builder flow;
  flow.state("play").when([](Game& game) { return game.score > 0; }).to("over");
  flow.state("over").final();
  EXPECT_THAT(printed(explorer_of(flow).run()), StartsWith("Stuck in play: no run got to the end"));
}

TEST(Stuck, AFinalStateWhoseCommandNeverEndsIsNamed) {
  Builder flow;
  flow.state("play").on("die").to("over");
  flow.state("over", idle).final();
  EXPECT_THAT(printed(explorer_of(flow).run()),
              StartsWith("Stuck in play: the machine ends only when the command of the final "
                         "state 'over' does, and that was never seen\n"));
}

TEST(Stuck, AWayOutThatNeedsAPayloadNamesItsEvent) {
  Builder flow;
  flow.state("title").on("quit").to("over").on("start").to("riddle");
  flow.state("riddle").on<Answer>().to("over");
  flow.state("over").final();
  EXPECT_THAT(printed(explorer_of(flow).run()),
              StartsWith("Stuck in riddle: the explorer needs events() to send answer\n"));
  EXPECT_TRUE(explorer_of(flow).events(Answer{42}).run().ok());
}

TEST(Routes, EachStateGetsItsShortestScriptWithTheGuardsThatItNeeds) {
  const auto no = [](Game&) { return false; };
  Builder flow;
  auto gate = flow.state("gate", idle).on("knock").when(named("is_night", no)).to("gate");
  gate.on("knock").when(named("has_pass", no)).to("yard").on_fault("ditch");
  flow.state("yard").on("think").to_best(
      {{"ditch", named("fear", no)}, {"hall", named("pride", no)}});
  flow.state("ditch");
  flow.state("hall", idle).on_success("throne");
  flow.state("throne").final();
  flow.state("attic").then("hall");

  sceneflow::detail::ExplorerSettings settings{flow.build().value()};
  settings.make_controller = [] { return std::make_shared<Game>(); };
  settings.vary_guards = settings.succeed_commands = true;
  settings.runs = 12;
  sceneflow::detail::SearchProgress last;
  std::string listed;
  const Report report = explore_flow(
      settings, [&](const auto& progress) { last = progress; },
      [&](const auto& route) { listed += route.state + ":\n" + route.script.value_or("never\n"); });
  EXPECT_EQ(listed, R"(gate:
yard:
set has_pass true
send knock
ditch:
fail gate
hall:
set has_pass true
send knock
set pride true
send think
throne:
set has_pass true
send knock
set pride true
send think
succeed hall
attic:
never
)");
  EXPECT_THAT(scripts_of(report), ElementsAre("fail gate\n"));
  EXPECT_GE(last.runs_done, 12U);
  EXPECT_EQ(last.runs_done, last.runs);
  EXPECT_EQ(last.states_covered, 5U);
}

}  // namespace
}  // namespace explorer_test

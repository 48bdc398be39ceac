#include <sceneflow/screens.hpp>
#include <sceneflow/tracer.hpp>

#include "support/chart_stage.hpp"

namespace statecharts::explain_test {
namespace {

using testing::StartsWith;

struct Hit {
  static constexpr auto event_name = "hit";
  int damage;
};

auto has(const std::string& name) { return named(name, flag(name)); }

/// Also checks that explaining notes nothing, and that `send` then gives what it says.
std::string explain_and_send(Stage& stage, const Event& event) {
  constexpr std::array words{"handled", "ignored", "queued", "refused"};
  stage.noted();
  std::string text = stage.machine->explain(event);
  EXPECT_EQ(stage.noted(), "");
  stage.send(event);
  EXPECT_THAT(text, StartsWith('\'' + std::string{event.name()} + "' would be " +
                               words.at(static_cast<std::size_t>(stage.delivery))));
  return text;
}

std::string why(Stage& stage, std::string_view name) {
  return explain_and_send(stage, Event{name});
}

TEST(Explain, TheManualsDoor) {
  Scene scene;
  auto house = scene.state("house").on("push").to("street");
  house.state("shut").on("push").when(has("has_key")).to("open");
  house.state("open");
  scene.state("street");
  Stage stage{scene};
  const MachineRef machine = *stage.play().machine;
  // [explain]
  EXPECT_EQ(machine.explain("push"),
            "'push' would be handled\n"
            "  shut -> open: not taken, since `has_key` says no\n"
            "  house -> street: taken");
  // [/explain]
}

TEST(Explain, ItNamesTheGuardThatSaysNoAndWhatIsNeverTried) {
  Scene scene;
  auto outer = scene.state("outer").on("go").to("z");
  auto a = outer.state<Work>("a", "A");
  a.on("go").when(has("x")).when(has("y")).to("z").on("go").when_in("z").stay();
  const std::string line = std::to_string(__LINE__ + 1);
  a.on("go").when(has("x")).when(flag("y")).to("z");
  a.on("go").pop().on("go").back().on("go").skip().on("*").to("z");
  scene.state("z");
  Stage stage{scene};
  stage.play().game.flags = {"x"};
  EXPECT_EQ(why(stage, "go"), R"('go' would be handled
  a -> z: not taken, since `y` says no
  a stays: not taken, since `in z` says no
  a -> z: not taken, since its guard 2 of 2 at explain_test.cpp:)" +
                                  line + R"( says no
  a pops: not taken, since nothing has been pushed
  a goes back: not taken, since no state came before it
  a skips: taken
  a -> z: not tried, since an earlier one has the event
  outer -> z: not tried, since 'a' has the event first)");
}

TEST(Explain, ItKnowsThatABareNameHasNoPayload) {
  Scene scene;
  const auto hard = named("hard", [](Game&, const Hit& hit) { return hit.damage > 5; });
  scene
      .state("a", named("Wait",
                        [](Self& self) -> Task {
                          co_await self.next<Hit>();
                          co_await self.until_stopped();
                          co_return success();
                        }))
      .on<Hit>()
      .when(hard)
      .to("b");
  scene.state("b");
  Stage stage{scene};
  EXPECT_EQ(why(stage.play(), "hit"), R"('hit' would be ignored
  Wait in 'a' waits for it, but the event holds no Hit
  a -> b: not tried, since the event holds no Hit)");
  EXPECT_EQ(stage.machine->explain(Hit{1}), R"('hit' would be handled
  Wait in 'a' hears it
  a -> b: not taken, since `hard` says no)");
}

TEST(Explain, ItTellsWhichRegionLosesAndToWhat) {
  Scene scene;
  auto both = scene.parallel("both").on("hold").to("x");
  both.state("a").on("go").to("x").on("eat").consume().stay().defer("hold");
  both.state("b").on("go").to("y").on("eat").stay();
  scene.state("x");
  scene.state("y");
  Stage stage{scene};
  EXPECT_EQ(why(stage.play(), "eat"), R"('eat' would be handled
  a stays: taken
  b stays: not taken, since a stays consumes the event)");
  EXPECT_EQ(why(stage, "hold"), R"('hold' would be queued
  'a' defers it
  both -> x: not taken, since 'a' keeps the event)");
  EXPECT_EQ(why(stage, "go"), R"('go' would be handled
  a -> x: taken
  b -> y: not taken, since it conflicts with a -> x)");
}

TEST(Explain, ItNamesWhatSuspendsOrCoversAState) {
  Scene scene;
  auto play = scene.state<Hear>("play", "jump").on("jump").stay().defer("save");
  play.on("menu").push("menu").on("chat").keep_running().push("menu");
  scene.state("menu").on("back").pop();
  Stage stage{scene};
  EXPECT_EQ(why(stage.play({"menu"}), "jump"), R"('jump' would be ignored
  Hear in 'play' waits for it, but 'play' is suspended by 'menu'
  play stays: not tried, since 'play' is suspended by 'menu')");
  EXPECT_EQ(why(stage, "save"), R"('save' would be queued
  'play' defers it, and 'play' is suspended by 'menu')");
  EXPECT_EQ(why(stage, "back"), "'back' would be handled\n  menu pops: taken, to 'play'");
  stage.send("chat");
  EXPECT_EQ(why(stage, "jump"), R"('jump' would be ignored
  Hear in 'play' waits for it, but 'play' is covered by 'menu'
  play stays: not tried, since 'play' is covered by 'menu')");
}

TEST(Explain, AModalHearsWhatItsStateDoesNot) {
  Scene scene;
  scene
      .state("a", named("Ask",
                        [](Self& self) -> Task {
                          self.listen("yes", [](const Event& /*event*/) {});
                          return modal<Hear>(self, "yes");
                        }))
      .on("yes")
      .stay();
  Stage stage{scene};
  EXPECT_EQ(why(stage.play(), "yes"), R"('yes' would be handled
  Ask in 'a' waits for it, but 'a' is under a modal
  Hear in 'a' hears it
  a stays: not tried, since 'a' is under a modal)");
}

TEST(Explain, AStateThatIsLeavingAbsorbsOtherWaysOut) {
  Scene scene;
  auto a = scene.state("a").exit_via<Tick>("fade", 1s);
  a.on("go").via<Work>("door", 1s).to("b").on("run").to("b");
  scene.state("b");
  Stage stage{scene};
  EXPECT_EQ(why(stage.play(), "go"), "'go' would be handled\n  a -> b: taken, after Work and Tick");
  const std::string absorbed = "'run' would be handled\n  a -> b: absorbed, since 'a' is leaving: ";
  EXPECT_EQ(why(stage, "run"), absorbed + "a -> b waits for Work");
  stage.advance(1s);
  EXPECT_EQ(why(stage, "run"), absorbed + "a -> b waits for an exit_via");
}

TEST(Explain, ItSaysWhyAMachineQueuesOrRefuses) {
  Scene scene;
  scene.state("a").on("go").stay().on("end").to("b").on("last").to("c");
  scene.on("quit").to("b").state("b").final();
  scene.state<Work>("c", "credits").final();
  Stage stage{scene, {.limits = {.queued_events = 1}}};
  EXPECT_EQ(why(stage, "go"), "'go' would be refused, since the machine has not started");
  stage.play().machine->freeze(1s);
  const std::string then = "; as things stand, it would then be handled\n  a stays: taken";
  EXPECT_EQ(why(stage, "go"), "'go' would be queued, since the machine is frozen" + then);
  EXPECT_EQ(why(stage, "go"), "'go' would be refused, since the machine's queue is full");
  stage.advance(1s);
  {
    const PauseToken pause = stage.machine->pause();
    EXPECT_EQ(why(stage, "go"), "'go' would be queued, since the machine is paused" + then);
  }
  stage.send("end");
  EXPECT_EQ(why(stage, "go"), "'go' would be refused, since the machine has ended");
  EXPECT_EQ(why(stage.play({"last"}), "quit"),
            "'quit' would be ignored\n  the flow is in a final state, and takes no more events");
  stage.machine->stop();
  EXPECT_EQ(why(stage, "go"), "'go' would be refused, since the machine has been stopped");
  const MachineRef left = *stage.machine;
  stage.machine.reset();
  EXPECT_EQ(left.explain("go"),
            "'go' would be refused, since the machine or its loop has been destroyed");
}

TEST(Explain, DeferringPastTheLimitIsRefused) {
  Scene scene;
  scene.state("a").defer("x");
  Stage stage{scene, {.limits = {.queued_events = 1}}};
  EXPECT_EQ(why(stage.play({"x"}), "x"), R"('x' would be refused
  'a' defers it
  deferring it would pass the limit of queued events, which is a fault)");
  EXPECT_EQ(stage.machine->status(), RunStatus::faulted);
}

TEST(Explain, ItGoesIntoInnerFlowsAndNotIntoSpawnedOnes) {
  Scene inner;
  inner.state("sit").on("go").when(has("x")).to("fly").on("flap").stay();
  inner.state("fly").on("land").to("sit");
  const Flow<Game> flow = inner.build().value();
  std::optional<MachineRef> bat;
  Scene scene;
  scene.state<RunFlow<Game>>("host", flow).on("go").push("cave");
  scene.state("cave", [&](Self& self) -> Task {
    bat = spawn_flow(self, flow, self.controller()).machine();
    co_await self.until_stopped();
    co_return success();
  });
  Stage stage{scene};
  EXPECT_EQ(why(stage.play(), "land"),
            "'land' would be ignored\n  nothing waits for it now; it is for 'fly'");
  EXPECT_EQ(why(stage, "go"), R"('go' would be handled
  RunFlow in 'host' offers it to its flow:
    sit -> fly: not taken, since `x` says no
  host pushes cave: taken)");
  EXPECT_EQ(why(stage, "flap"), R"('flap' would be ignored
  RunFlow in 'host' is not offered it, since 'host' is suspended by 'cave')");
  EXPECT_EQ(bat->explain("flap"), "'flap' would be handled\n  sit stays: taken");
}

TEST(Explain, AnUnknownNameGetsTheNearestAndStaysOnItsLine) {
  Scene scene;
  scene.state<Hear>("a", "jump").on("pause").stay();
  Stage stage{scene};
  const std::string unknown = "would be ignored\n  no state names it, and no command waits for it";
  EXPECT_EQ(why(stage.play(), "puase"), "'puase' " + unknown + "; did you mean 'pause'?");
  EXPECT_EQ(why(stage, "jmup"), "'jmup' " + unknown + "; did you mean 'jump'?");
  EXPECT_EQ(stage.machine->explain("x\ny"), "'x␊y' " + unknown);
}

TEST(Explain, ItTakesNoEventlessTransitionThatHasBecomeDue) {
  Scene scene;
  scene.state("a").when(flag("x")).to("b");
  scene.state("b");
  Stage stage{scene};
  stage.play().game.flags = {"x"};
  EXPECT_THAT(stage.machine->explain("go"), StartsWith("'go' would be ignored"));
  EXPECT_EQ(stage.active(), "a");
  stage.send("go");
  EXPECT_EQ(stage.active(), "b");
}

#if defined(__cpp_exceptions)
TEST(Explain, AGuardsExceptionIsToldAndNotRouted) {
  Scene scene;
  const auto broken = named("broken", [](Game&) -> bool { throw std::runtime_error{"no map"}; });
  scene.state("a").on("go").when(broken).to("b").on("go").stay().on_fault("b");
  scene.state("b");
  Stage stage{scene};
  stage.loop.on_unobserved_fault([&](const Outcome& fault) { stage.game.note(fault.reason()); });
  EXPECT_EQ(why(stage.play(), "go"), R"('go' would be handled
  a -> b: a fault, since `broken` fails: no map
  a stays: not tried, since another transition faults)");
}
#endif

TEST(Explain, ItMayBeCalledFromAGuardAndFromAnAction) {
  std::optional<Stage> stage;
  const auto ask = [&](Game& game) { return game.note(stage->machine->explain("go")), true; };
  Scene scene;
  scene.state("a").on("go").when(named("ask", ask)).act(ask).to("b");
  scene.state("b");
  stage.emplace(scene).play();
  const std::string queued = "'go' would be queued, since the machine is in a macrostep";
  EXPECT_EQ(stage->machine->explain("go"), "'go' would be handled\n  a -> b: taken");
  EXPECT_EQ(stage->noted(), queued);
  EXPECT_THAT(stage->send("go"),
              testing::HasSubstr(queued + "\n  a transition is under way, so its states cannot"));
}

TEST(Explain, AGuardMayDestroyTheMachine) {
  std::optional<Stage> stage;
  Scene scene;
  scene.state("a").on("go").when([&](Game&) { return stage->machine.reset(), true; }).to("b");
  scene.state("b").when(flag("x")).to("a");
  stage.emplace(scene).play();
  EXPECT_EQ(stage->machine->explain("go"),
            "'go' would be handled\n  a guard has ended the machine");
}

TEST(Explain, ATracerGivesReasonsWithoutAskingASoleGuardAgain) {
  int asked = 0;
  Scene scene;
  scene.state("shut").on("push").when(named("has_key", [&](Game&) { return ++asked > 1; })).stay();
  Stage stage{scene};
  const MachineRef machine = *stage.play().machine;
  std::string trace;
  const auto write_line = [&](std::string_view line) { (trace += line) += '\n'; };
  // [tracer]
  sceneflow::Tracer tracer{machine, write_line, {.reasons = true}};
  machine.send("push");
  EXPECT_EQ(trace,
            "   0.000s  event push\n"
            "   0.000s    ignore push\n"
            "   0.000s      shut stays: not taken, since `has_key` says no\n");
  // [/tracer]
  EXPECT_EQ(asked, 1);
}

}  // namespace
}  // namespace statecharts::explain_test

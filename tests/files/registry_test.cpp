#include "files/arena.hpp"
#include "files/support.hpp"

namespace registry_test {
namespace {

using namespace arena;
using namespace files_support;

struct Scene {
  Scene(std::string_view text, const sceneflow::Registry<Game>& registry)
      : machine{loop, parse_flow(text, registry, "scene.yaml").value(), game} {
    machine.start();
  }

  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine;
};

TEST(Registry, AllUnknownNamesAreReportedInOneRunWithTheNearest) {
  EXPECT_THAT(problems_in(parse_flow("states:\n  a:\n    run: Paly\n    enter: flahs\n"
                                     "    then: {if: not isdead, best: {a: flash}}\n",
                                     make_registry())),
              ElementsAre("3:10: the registry has no command 'Paly'; did you mean 'Play'?",
                          "4:12: the registry has no action 'flahs'; did you mean 'flash'?",
                          "5:16: the registry has no guard 'isdead'; did you mean 'is_dead'?",
                          "5:38: the registry has no score 'flash'"));
}

TEST(Registry, AGuardOrActionUnderAnotherEventThanItsOwnIsWarnedOf) {
  sceneflow::Registry<Game> registry;
  registry.guard("hurts", [](Game&, const Hit&) { return true; });
  registry.action("bleed", [](Game&, const Hit&) {});
  const auto flow = parse_flow(R"(states:
  a:
    on:
      hti: {if: hurts, to: a}
      hit: {if: hurts, do: bleed}
      "*": {do: bleed}
    after: {1s: {do: bleed}}
)",
                               registry);
  Lines warnings;
  for (const auto& warning : flow.warnings()) {
    warnings.push_back(std::to_string(warning.line) + ": " + warning.message);
  }
  EXPECT_THAT(warnings,
              ElementsAre("4: 'hurts' needs the event 'hit', which this transition does not take",
                          "7: 'bleed' needs the event 'hit', which this transition does not take"));
}

TEST(Registry, ANameIsBoundOnlyOnce) {
  auto registry = make_registry();
  EXPECT_THROW(registry.command<Music>("Play"), std::invalid_argument);
  EXPECT_THROW(registry.event<Hit>(), std::invalid_argument);
  EXPECT_NO_THROW(registry.guard("flash", is_dead));
}

TEST(Registry, ArgsForACommandThatTakesNoneAreRefused) {
  EXPECT_THAT(
      problems_in(parse_flow("states: {a: {run: Initialize, args: {x: 1}}}", make_registry())),
      OnlyProblem("1:37: the command 'Initialize' takes no args"));
}

TEST(Registry, ABadArgumentIsAFaultThatNamesFileLineAndKey) {
  const Scene bad{"states:\n  a: {run: Play, args: {lives: many}}", make_registry()};
  ASSERT_NE(bad.machine.outcome(), nullptr);
  EXPECT_THAT(std::string{bad.machine.outcome()->reason()},
              HasSubstr("scene.yaml:2:32: error: 'lives' must be a whole number, not 'many'"));

  struct Door : Command<Game> {
    explicit Door(const Args& args) : key(args.get<std::string>("key")) {}
    std::string key;
  };
  const Scene missing{"states:\n  a: {run: Door}", make_registry().command<Door>("Door")};
  ASSERT_NE(missing.machine.outcome(), nullptr);
  EXPECT_THAT(std::string{missing.machine.outcome()->reason()},
              HasSubstr("scene.yaml:2:12: error: 'key' is missing"));
}

TEST(Registry, AnEventsNameBindsToItsType) {
  const Scene scene{"states: {a: {on: {hit: b}}, b: }", make_registry()};
  EXPECT_EQ(scene.machine.send("hit"), sceneflow::Delivery::ignored);
  EXPECT_EQ(scene.machine.send(Hit{}), sceneflow::Delivery::handled);
}

TEST(Registry, ACallableGetsThePayloadThatItAsksFor) {
  sceneflow::Registry<Game> registry;
  registry.guard("hard", [](const Game&, const Hit& hit) { return hit.damage > 5; });
  registry.action("event", [](Game& game, const sceneflow::Event& event) {
    game.log.emplace_back(event.name());
  });
  registry.action("why", [](Game& game, const sceneflow::Outcome& outcome) {
    game.log.emplace_back(outcome.reason());
  });
  registry.command(
      "Fail", [text = std::make_unique<std::string>("disk")](sceneflow::Context<Game>&) -> Task {
        co_return sceneflow::fault(*text);
      });
  const Scene scene{
      "states:\n  a: {on: {'*': {if: hard, to: b, do: [event, why]}}}\n"
      "  b: {run: Fail, fault: {do: [event, why]}}",
      registry};
  scene.machine.send("other");
  scene.machine.send(Hit{5});
  EXPECT_EQ(active_in(scene.machine), "a");
  scene.machine.send(Hit{6});
  EXPECT_THAT(scene.game.log, ElementsAre("hit", "disk"));
}

TEST(Registry, ARegisteredGuardWinsOverTheWordsNotAndIn) {
  const Scene scene{
      "states: {a: {on: {go: [{if: not in danger, to: a}, {if: [in danger, in a], to: b}]}}, b: }",
      make_registry().guard("in danger", [](Game&) { return true; })};
  scene.machine.send("go");
  EXPECT_EQ(active_in(scene.machine), "b");
}

TEST(StandIns, ACommandWaitsAViaSucceedsAndAGuardFails) {
  const auto flow = parsed(
      "states:\n  a: {run: Any, args: 1, enter: x, then: c,\n"
      "      on: {go: [{if: ready, to: c}, {via: Fade, to: b}]}}\n  b:\n  c:");
  NoGame game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<NoGame> machine{loop, flow.value(), game};
  machine.start();
  loop.advance(1h);
  EXPECT_EQ(active_in(machine), "a");
  machine.send("go");
  EXPECT_EQ(active_in(machine), "b");
}

}  // namespace
}  // namespace registry_test

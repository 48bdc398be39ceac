#include <sceneflow/recorder.hpp>
#include <sceneflow/tracer.hpp>

#include "quest/playing.hpp"
#include "script/player.hpp"

namespace quest_test {
namespace {

using testing::EndsWith;

constexpr const char* herbs =
    R"(vars: {herbs: 0, needed: 2, limit: 2min, item: herb, pace: 1.5, polite: false}
states:
  gather:
    after: {$limit: late}
    on:
      picked: {if: event == item and herbs < 9, set: {herbs: herbs + 1}}
      talk:
        - {if: herbs >= needed and not is_night, do: {note: $herbs $item for $$1}, to: done}
        - {do: {note: not yet}}
      menu: {push: menu}
  menu: {on: {menu: {pop: true}}}
  late: {final: true}
  done: {final: true}
)";

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

template <class F>
std::string refusal_of(const F& call) try {
  static_cast<void>(call());
  return "nothing";
} catch (const std::invalid_argument& refusal) {
  return refusal.what();
}

TEST(Variables, ACounterDecidesAQuest) {
  Playing quest{herbs};
  for (const char* item : {"herb", "stone"}) quest.machine.send(Event{"picked", item});
  EXPECT_EQ(quest.machine.send("picked"), Delivery::ignored);
  quest.machine.send("talk");
  quest.machine.send(Event{"picked", "herb"});
  quest.game.is_night = true;
  quest.machine.send("talk");
  quest.game.is_night = false;
  quest.machine.send("talk");
  EXPECT_THAT(quest.take_log(), ElementsAre("not yet", "not yet", "2 herb for $1"));
  EXPECT_EQ(quest.where(), "done");
  EXPECT_EQ(quest.machine.var<int>("herbs"), 2);
  quest.machine.start();
  EXPECT_EQ(quest.machine.var<int>("herbs"), 0);
}

TEST(Variables, ActionsRunAsWrittenAndEachSeesTheLast) {
  Playing quest{R"(vars: {a: 1, b: 0}
states:
  only:
    on:
      go: {set: {a: a + 1, b: a * 10}, do: {note: $a $b}, send: {told: {sum: $b}}}
      told: {if: [event.sum > 10, {said: {text: $a 20}}], set: {a: event.sum + 1}, to: over}
  over: {enter: {note: $a}, final: true}
)"};
  quest.machine.send("go");
  EXPECT_THAT(quest.take_log(), ElementsAre("2 20", "21"));
}

TEST(Variables, AnEventTypeHasItsTextFormAsPayload) {
  Playing quest{R"(vars: {gold: 0}
states:
  shop:
    on:
      paid: {set: {gold: gold + event}, do: [thank, {thank: {word: cheers}}]}
      again: {send: {paid: $gold}}
      quit: over
  over: {final: true}
)"};
  quest.machine.send(Paid{6});
  quest.machine.send("again");
  EXPECT_THAT(quest.take_log(),
              ElementsAre("thanks for 6", "cheers for 6", "thanks for 6", "cheers for 6"));
  quest.machine.send("again");
  EXPECT_EQ(quest.reason(), "'12' is no payload of the event 'paid'");
}

TEST(Variables, WhenAndBestReadThem) {
  Playing quest{R"(vars: {fear: 0}
states:
  idle: {when: {fear > 1: {best: {fight: luck, flee: fear - 0.25}}}}
  fight: {on: {calm: {set: {fear: 0}, to: idle}}}
  flee: {final: true}
)"};
  quest.machine.set_var("fear", 2);
  EXPECT_EQ(quest.where(), "fight");
  quest.machine.send("calm");
  {
    const PauseToken pause = quest.machine.pause();
    quest.machine.set_var("fear", 3);
    EXPECT_EQ(quest.machine.var<int>("fear"), 3);
    EXPECT_EQ(quest.where(), "idle");
  }
  quest.loop.advance(0s);
  EXPECT_EQ(quest.where(), "flee");
}

TEST(Variables, WhatCannotBeWorkedOutIsAFaultWithItsPlace) {
  const auto fault_of = [](const std::string& rule) {
    Playing quest{"vars: {n: 0, text: ab}\nstates:\n  a: {on: {go: " + rule +
                  ", quit: b}}\n  b: {final: true}"};
    quest.machine.send("go");
    return quest.reason();
  };
  EXPECT_THAT(fault_of("{if: 1 / n > 0}"), EndsWith(":4:23: division by zero, in '1 / n > 0'"));
  EXPECT_THAT(fault_of("{set: {n: event}}"), EndsWith(": the event has no payload, in 'event'"));
  EXPECT_THAT(fault_of("{set: {n: n * 2 + 1}, send: go}"), HasSubstr("too large for an integer"));
  EXPECT_THAT(fault_of("{set: {text: text + text}, send: go}"),
              HasSubstr("the text is past the limit of 65536 bytes"));
  std::string many;
  for (int i = 0; i < 40; ++i) many += "$text";
  EXPECT_THAT(fault_of("{set: {text: text + text}, send: {go: " + many + "}}"),
              HasSubstr("the variables in these args are past the limit of 1048576 bytes"));
}

TEST(Variables, AMistakeIsAnErrorAtLoad) {
  const auto problems = [](const std::string& state) {
    return problems_in(
        read("vars: {herbs: 0, item: none}\nstates:\n  a: " + state + "\n  b: {final: true}"));
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{on: {x: {if: 1 < herbz, to: b}}}",
       "4:24: there is no variable, guard or score 'herbz'; did you mean 'herbs'?"},
      {"{on: {x: {if: herbs, to: b}}}", "4:20: a condition is a boolean, and this is an integer"},
      {"{on: {x: {set: {herb: 1}}}}", "4:22: there is no variable 'herb'; did you mean 'herbs'?"},
      {"{on: {x: {set: {herbs: 0.5}}}}",
       "4:29: 'herbs' was declared as an integer, so it cannot be set to a number; for fractions, "
       "give it a first value such as 0.0"},
      {"{on: {x: {set: {item: 'potion'}}}}",
       "4:29: there is no variable, guard or score 'potion'; YAML drops the outer quotes, so write "
       "a text as \"'potion'\""},
      {"{after: {$herbs: b}}",
       "4:15: a delay is a duration, such as 10s, and 'herbs' is an integer"},
      {"{when: {event == 1: b}}", "4:14: there is no event here"},
      {"{enter: {note: a $itme}}", "4:23: there is no variable 'itme'; did you mean 'item'?"},
      {"{enter: {note: pay $5}}", "4:25: a variable's name is missing after this '$'"},
      {"{enter: {bow: {low: true}}}", "4:20: the action 'bow' takes no args"},
      {"{script: [{id: x, do: bow}, {id: x, do: bow}]}", "4:34: the id 'x' is taken on line 4"},
  };
  for (const auto& [state, problem] : cases) {
    EXPECT_THAT(problems(state), OnlyProblem(problem)) << state;
  }
}

TEST(Variables, CppReadsAndSetsThemByType) {
  FlowBuilder<Game> builder;
  builder.var("gold", 300).var("pace", 1.5).var("name", "Ann").var("rest", 2s).var("met", false);
  builder.state("only").final().on_enter([](Game& /*game*/) {});
  Playing quest{builder.build().value()};
  const MachineRef machine = quest.machine;
  machine.set_var("pace", 2);
  machine.set_var("rest", 1.5s);
  machine.set_var("name", "Bo");
  machine.set_var("met", true);
  EXPECT_EQ(std::tuple(machine.var<double>("gold"), machine.var<float>("pace"),
                       machine.var<Duration>("rest"), machine.var<std::string>("name"),
                       machine.var<bool>("met")),
            std::tuple(300.0, 2.0F, 1500ms, "Bo", true));
  EXPECT_THAT(refusal_of([&] { return machine.var<int>("glod"); }),
              EndsWith("there is no variable 'glod'; did you mean 'gold'?"));
  EXPECT_THAT(refusal_of([&] { return machine.var<int>("pace"); }),
              EndsWith("'pace' is a number, not an integer"));
  EXPECT_THAT(refusal_of([&] { return machine.var<signed char>("gold"); }),
              EndsWith("does not fit the type"));
  EXPECT_THAT(refusal_of([&] { machine.set_var("pace", NAN); }), EndsWith("is not finite"));
  EXPECT_THAT(refusal_of([&] { machine.set_var("name", std::string(70'000, 'x')); }),
              EndsWith("65536 bytes"));
  EXPECT_THAT(builder.var("gold", 1).build().message(), HasSubstr("the name 'gold' is taken"));
}

TEST(Delays, AVariableIsReadOnceTheEntryActionsHaveRun) {
  Playing quest{R"(vars: {limit: 1s}
states:
  race:
    enter: {set: {limit: limit * 5}}
    after: {3s: {do: {note: hurry}}, $limit: [{if: is_night, do: bow}, {do: {note: late}}], 9s: over}
  over: {final: true}
)"};
  quest.machine.set_var("limit", 1h);
  Lines seen;
  while (const auto left = quest.machine.time_left("race")) {
    quest.loop.advance(*left);
    seen.push_back(std::to_string(*left / 1s) +
                   (quest.game.log.empty() ? "" : quest.take_log().at(0)));
    if (!quest.machine.finished()) quest.save_and_restore();
  }
  EXPECT_THAT(seen, ElementsAre("3hurry", "2late", "4"));
}

TEST(Delays, TheTimeLeftStandsUnderAPush) {
  Playing quest{herbs};
  quest.loop.advance(30s);
  quest.machine.send("menu");
  quest.loop.advance(1h);
  EXPECT_EQ(quest.machine.time_left("gather"), 90s);
  EXPECT_EQ(quest.machine.time_left("menu"), std::nullopt);
  EXPECT_THAT(refusal_of([&] { return quest.machine.time_left("gahter"); }),
              HasSubstr("did you mean 'gather'?"));
}

TEST(Variables, ASaveHoldsEachExactly) {
  Playing quest{herbs};
  quest.machine.set_var("herbs", INT64_MIN);
  quest.machine.set_var("pace", 0.1 + 0.2);
  quest.machine.set_var("item", "3 \"\n\xff");
  quest.machine.set_var("limit", -1ns);
  quest.machine.set_var("polite", true);
  const Snapshot before = quest.machine.snapshot().value();
  quest.save_and_restore();
  EXPECT_EQ(quest.machine.snapshot().value(), before);
  EXPECT_EQ(quest.machine.var<std::string>("item"), "3 \"\n\xff");
  EXPECT_EQ(quest.machine.time_left("gather"), 2min);

  Playing patched{edited(edited(herbs, "pace: 1.5", "pace: slow"), "polite: false", "added: 7")};
  const Result<void> restored = patched.machine.restore(before);
  ASSERT_TRUE(restored);
  EXPECT_THAT(restored.message(), HasSubstr("'pace' was saved as a number and is now a text"));
  EXPECT_THAT(restored.message(), HasSubstr("no longer has the saved variable 'polite'"));
  EXPECT_EQ(patched.machine.var<std::string>("pace"), "slow");
  EXPECT_EQ(patched.machine.var<int>("added"), 7);
}

TEST(Variables, AReloadKeepsThoseWhoseDeclarationStays) {
  Playing quest{herbs};
  quest.machine.set_var("herbs", 1);
  quest.machine.set_var("needed", 5);
  quest.machine.set_var("limit", 1s);
  quest.loop.advance(30s);
  std::string text = edited(herbs, "herbs: 0, needed: 2", "first: 9, needed: 4, herbs: 0");
  ASSERT_TRUE(quest.machine.reload(read(text).value()));
  EXPECT_EQ(quest.machine.var<int>("herbs"), 1);
  EXPECT_EQ(quest.machine.var<int>("needed"), 4);
  EXPECT_EQ(quest.machine.time_left("gather"), 90s);
  text = edited(text, "2min", "40s");
  ASSERT_TRUE(quest.machine.reload(read(text).value()));
  EXPECT_EQ(quest.machine.time_left("gather"), 10s);
  // A new command of the flow itself starts all states again.
  ASSERT_TRUE(
      quest.machine.reload(read("with: {run: Say, args: {text: $herbs}}\n" + text).value()));
  EXPECT_THAT(quest.take_log(), ElementsAre("1"));
}

TEST(Variables, ACommandHasTheValuesOfItsStartEvenAcrossAReload) {
  const std::string text =
      "vars: {n: 1}\nstates: {a: {run: Say, args: {text: $n, until: go}, success: b}, b: {final: "
      "true}}";
  Playing quest{text};
  quest.machine.set_var("n", 2);
  ASSERT_TRUE(quest.machine.reload(read(text).value()));
  quest.machine.send("go");
  EXPECT_THAT(quest.take_log(), ElementsAre("1"));
}

TEST(InnerFlows, TheyTakeArgsAreReachedByPathAndSendUp) {
  const Folder folder;
  folder.write("fetch.yaml", R"(sceneflow: 2
vars: {herbs: 0, needed: 1}
states:
  gather:
    on: {picked: {set: {herbs: herbs + 1}, send_up: {progress: $herbs of $needed}}}
    when: {herbs >= needed: done}
    after: {1min: done}
  done: {final: true}
)");
  const std::string outer = R"(sceneflow: 2
vars: {level: 3, line: none}
on: {progress: {set: {line: event}}}
states:
  town: {on: {go: quest}}
  quest: {flow: fetch.yaml, args: {needed: $level}, success: town}
)";
  folder.write("game.yaml", outer);
  Playing game{load_flow(folder / "game.yaml", registry()).value()};
  EXPECT_EQ(game.machine.var<int>("quest/needed"), 1);
  EXPECT_THAT(refusal_of([&] { game.machine.set_var("quest/herbs", 1); }),
              EndsWith("is not running"));
  EXPECT_THAT(refusal_of([&] { return game.machine.var<int>("town/x"); }),
              EndsWith("'town' runs no flow"));
  game.machine.send("go");
  game.machine.send("picked");
  game.machine.set_var("level", 9);
  game.save_and_restore();
  game.machine.send("picked");
  EXPECT_EQ(game.machine.var<std::string>("line"), "2 of 3");
  EXPECT_EQ(game.machine.time_left("quest/gather"), 1min);
  EXPECT_TRUE(game.machine.is_in("quest/gather"));
  EXPECT_FALSE(game.machine.is_in("quest/done"));
  EXPECT_FALSE(game.machine.is_suspended("quest/gather"));
  EXPECT_THAT(refusal_of([&] { return game.machine.is_in("gather"); }),
              EndsWith("did you mean 'quest/gather'?"));
  EXPECT_THAT(refusal_of([&] { return game.machine.var<int>("herbs"); }),
              EndsWith("did you mean 'quest/herbs'?"));
  game.machine.set_var("quest/herbs", 3);
  EXPECT_EQ(game.where(), "town");

  folder.write("game.yaml", edited(outer, "needed: $level", "neded: 2, herbs: $line"));
  EXPECT_THAT(problems_in(load_flow(folder / "game.yaml", registry())),
              ElementsAre("6:36: in that flow there is no variable 'neded'; did you mean 'needed'?",
                          "6:53: 'herbs' is an integer, and cannot be '$line'"));
}

TEST(Variables, TracesAndRecordingsHaveThem) {
  Game game;
  Loop loop;
  const Flow<Game> flow = read(edited(herbs, "event == item", "event.kind == item")).value();
  StateMachine<Game> machine{loop, flow, game};
  const Recorder recorder{machine};
  machine.start();
  Lines trace;
  const Tracer tracer{machine, [&](std::string_view line) { trace.emplace_back(line.substr(11)); }};
  machine.set_var("item", "wild herb");
  machine.set_var("needed", 1);
  machine.send(Event{"picked", Args{{"kind", "wild herb"}}});
  EXPECT_THAT(trace, ElementsAre("set item = 'wild herb'", "set needed = 1", "event picked",
                                 "gather stays (on picked)", "  set herbs = 1"));

  Playing replay{flow};
  detail::ScriptPlayer player{replay.loop, replay.machine};
  const auto script = detail::parse_script(recorder.script() + "send talk\nexpect done");
  for (const detail::Step& step : script.value()) EXPECT_EQ(player.apply(step).message(), "");
}

}  // namespace
}  // namespace quest_test

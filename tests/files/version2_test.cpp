// Version 2 of the format: what is read, what is refused, and what is written and drawn.

#include "files/arena.hpp"
#include "files/scxml/writer.hpp"
#include "files/support.hpp"
#include "files/yaml/writer.hpp"

namespace version2_test {
namespace {

using namespace files_support;
using namespace std::chrono_literals;
using sceneflow::Args;
using testing::StartsWith;

/// The body of the state `a` begins on line 4 in column 6.
std::string with_state(const std::string& body) {
  return "sceneflow: 2\nvars: {herbs: 0, item: none, ready: false, limit: 1s}\nstates:\n  a: " +
         body + "\n  b: {final: true}\n";
}

std::string through_scxml(const std::string& text) {
  return as_yaml(to_scxml(parsed(text).value()));
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

struct Case {
  std::string text;
  std::string expected;
};

TEST(Version2, EveryKeySurvivesBothWriters) {
  const std::string text = text_of(fixture("everything2.yaml"));
  EXPECT_EQ(as_yaml(text), text);
  EXPECT_EQ(through_scxml(text), text);
}

TEST(Version2, EachWayToWriteAThingReadsAsTheSame) {
  for (const auto& [text, expected] : std::vector<Case>{
           {"{then: {send: e, args: {n: 1}}}", "{then: {send: {e: {n: 1}}}}"},
           {"{enter: {args: x, send_up: e}}", "{enter: {send_up: {e: x}}}"},
           {"{enter: {bow: , give: {n: 1}}}", "{enter: [bow, {give: {n: 1}}]}"},
           {"{then: {do: {set: {herbs: 1}}}}", "{then: {set: {herbs: 1}}}"},
           {"{then: {if: {not has: , not not near: }}}", "{then: {if: [not has, near]}}"},
           {"{script: {run: Say, args: x, send: e}}", "{script: [{run: Say, args: x, send: e}]}"},
           {"{script: {any: [{skipped: true}, {script: {wait: 1s}}]}}",
            "{script: [{any: [skipped, [{wait: 1s}]]}]}"}}) {
    EXPECT_EQ(as_yaml(with_state(text)), as_yaml(with_state(expected))) << text;
  }
}

TEST(Version2, ActionsRunInTheOrderOfTheirKeysAndGetTheirArgs) {
  sceneflow::Registry<Lines> registry;
  registry.action("note",
                  [](Lines& log, const Args& args) { log.push_back(args.as<std::string>()); });
  registry.guard("is", [](Lines&, const Args& args) { return args.as<int>() == 4; });
  const auto flow = parse_flow(with_state(R"({on: {
      early: {do: {note: $herbs}, set: [{herbs: herbs + 1}, {herbs: herbs * 2}]},
      late: {set: {herbs: herbs * 2}, send: told, args: $herbs, do: {note: $$$herbs}},
      told: {if: [{is: $herbs}, event == 4], to: b}}})"),
                               registry)
                        .value();
  for (const auto& each : {flow, parse_flow(to_scxml(flow), registry).value()}) {
    Lines log;
    sceneflow::Loop loop;
    sceneflow::StateMachine<Lines> machine{loop, each, log};
    machine.start();
    machine.send("early");
    machine.send("late");
    EXPECT_THAT(log, ElementsAre("0", "$4"));
    EXPECT_TRUE(machine.finished());
  }
}

TEST(Version2, TheKeysOfScreensAndSkipsRunFromEitherFormat) {
  const auto flow = parse_flow(R"(sceneflow: 2
states:
  intro: {run: Initialize, on: {escape: {skip: true}}, success: {to: play, overlap: Music}}
  play:
    exit_via: FadeOut
    after: {1s: over}
    on: {menu: {push: menu}}
  menu: {on: {options: {push: options}}}
  options: {on: {close: {pop_to: play}}}
  over: {run: Play, final: true})",
                               arena::make_registry())
                        .value();
  for (const auto& each : {flow, parse_flow(to_scxml(flow), arena::make_registry()).value()}) {
    arena::Game game;
    sceneflow::Loop loop;
    sceneflow::StateMachine<arena::Game> machine{loop, each, game};
    machine.start();
    Lines seen;
    for (const char* event : {"escape", "menu", "options", "close"}) {
      machine.send(event);
      seen.push_back(active_in(machine));
    }
    for (const auto time : {1299ms, 1ms}) {
      loop.advance(time);
      seen.push_back(active_in(machine));
    }
    EXPECT_THAT(seen, ElementsAre("play", "menu", "options", "play", "play", "over"));
    EXPECT_THAT(game.log, ElementsAre("music silence", "hush", "play with 3"));
  }
}

TEST(Version2, AKeyInAFileOfVersion1IsToldWhatToAdd) {
  const std::string advice =
      " is part of version 2 of the format; write 'sceneflow: 2' at the top of the file";
  for (const auto& [text, expected] :
       std::vector<Case>{{"{script: [{wait: 1s}]}", "2:7: 'script'"},
                         {"{exit_via: Fade}", "2:7: 'exit_via'"},
                         {"{rebuild: true}", "2:7: 'rebuild'"},
                         {"{then: {pop_to: b}}", "2:14: 'pop_to'"},
                         {"{run: A, on: {e: {skip: true}}}", "2:24: 'skip'"},
                         {"{then: {push: b, keep_running: true}}", "2:23: 'keep_running'"},
                         {"{then: {to: b, overlap: Fade}}", "2:21: 'overlap'"},
                         {"{then: {send: e, send_up: f}}", "2:14: 'send'"},
                         {"{enter: {send_up: e}}", "2:15: 'send_up'"},
                         {"{enter: {give: {n: 1}}}", "2:15: an action with args"},
                         {"{then: {if: {has: key}}}", "2:18: a guard with args"},
                         {"{after: {$limit: b}}", "2:15: a variable"}}) {
    EXPECT_THAT(problems_of("states:\n  a: " + text + "\n  b: {final: true}"),
                testing::Contains(expected + advice));
  }
  EXPECT_THAT(
      problems_of("sceneflow: 1\nvars: {n: 0}\nstates: {a: {then: {if: n < 1, set: {n: 1}}}}"),
      ElementsAre("2:1: 'vars'" + advice));
  EXPECT_THAT(problems_in(parse_flow("states: {a: {when: {n > 1: a}}}", arena::make_registry())),
              ElementsAre("1:21: the registry has no guard 'n > 1'; for an expression, write "
                          "'sceneflow: 2' at the top of the file"));
}

TEST(Version2, WhatLoadsButIsLikelyASlipGetsAWarning) {
  const auto warnings_of = [](const std::string& text) {
    const auto flow = parsed(text);
    Lines all = problems_in(flow);
    for (const sceneflow::Problem& each : flow.warnings()) all.push_back(each.message);
    return all;
  };
  for (const auto& [text, expected] : std::vector<Case>{
           {"{then: {set: {ready: yes}, to: b}}",
            "'yes' is no variable, so the game must have a guard of that name; did you mean true?"},
           {"{run: Say, args: {text: Well, hello}, then: b}",
            "inside { } a comma ends a text, so 'hello' is a key without a value; put double "
            "quotes around all of the text"},
           {"{enter: {send: opned}, on: {opened: b}}",
            "no state or line takes the event 'opned'; did you mean 'opened'?"},
           {"{enter: {send: {paid: {coins: 1}}}, on: {paid: {if: event.cions > 0, to: b}}}",
            "the flow sends 'paid' without 'cions'; did you mean 'coins'?"},
           {"{on: {paid: [{if: event.coins > 9, to: b}, {if: event.cions > 0}]}}",
            "elsewhere 'paid' has no 'cions'; did you mean 'coins'?"}}) {
    EXPECT_THAT(warnings_of(with_state(text)), ElementsAre(expected));
  }
  EXPECT_THAT(
      warnings_of("sceneflow: 2\nvars: {met: off}\nstates: {a: {final: true}}"),
      ElementsAre("'off' makes this a text; write false for a boolean, or put quotes around it"));
  EXPECT_THAT(warnings_of("sceneflow: 2\nvars: {limit: 1m}\nstates: {a: {final: true}}"),
              ElementsAre(testing::StartsWith("'1m' makes this a text; write a number, or a dur")));
  for (const char* text :
       {"{run: Say, args: {text: \"Well, hello\", loud: , n: 1}, then: b}",
        "{enter: {send: [door1, door_open, quest.done]}, on: {door2: b, door_shut: b, quest: b}}",
        "{on: {moved: {if: event.from_x < event.from_y, to: b}}}"}) {
    EXPECT_THAT(warnings_of(with_state(text)), IsEmpty()) << text;
  }
  EXPECT_THAT(warnings_of("states: {a: {run: Say, args: {text: Well, hello}, final: true}}"),
              IsEmpty());
  EXPECT_THAT(problems_of(with_state("{run: Say, args: {text: Who goes there?}}")),
              ElementsAre(testing::EndsWith("a text with a ? needs double quotes around it")));
}

TEST(Version2, AMistakeHasItsPlaceAndTheNearestName) {
  for (const auto& [text, expected] : std::vector<Case>{
           {"{then: {if: 1 < herb}}", "4:22: there is no variable 'herb'; did you mean 'herbs'?"},
           {"{then: {set: {hrbs: 1}}}", "4:20: there is no variable 'hrbs'; did you mean 'herbs'?"},
           {"{after: {$limt: b}}", "4:15: there is no variable 'limt'; did you mean 'limit'?"},
           {"{run: A, args: {n: a $itm}}",
            "4:27: there is no variable 'itm'; did you mean 'item'?"},
           {"{when: {\"herbs = 3\": b}}", "4:21: '=' is no operator; did you mean '=='?"},
           {"{then: {set: {ready: 1}}}",
            "4:27: 'ready' was declared as a boolean, so it cannot be set to an integer"},
           {"{fail: too late}",
            "4:7: a state has no key 'fail'; that is a line of a script, as in script: [{fail: "
            "...}]"},
           {"{then: {set: herbs}}", "4:19: 'set' needs a map from variables to values"},
           {"{then: {set: {herbs: }}}", "4:20: 'herbs' needs an expression"},
           {"{then: {do: give, args: x}}", "4:24: 'args' needs a command or an event to go to"},
           {"{then: {send: e, send_up: f, args: x}}", "4:35: 'args' can go to one event only"},
           {"{enter: {if: ready, do: bow}}", "4:15: 'if' is a key of a transition or"},
           {"{run: A, script: []}", "4:15: 'run' and 'script' both name the command"},
           {"{script: [{wait_fr: e}]}",
            "4:17: a script's line has no key 'wait_fr'; did you mean 'wait_for'?"},
           {"{script: [{wait: 1s, run: A}]}", "4:27: 'run' cannot stand beside 'wait'"},
           {"{script: [{wait: 5}]}", "4:23: a duration needs a unit"},
           {"{script: [{wait: limit}]}", "4:23: for the variable's value, write $limit"},
           {"{script: [Say]}",
            "4:16: this needs a line such as {run: Say} or {wait: 1s}, not 'Say'"},
           {"{script: [{any: []}]}", "4:16: this needs at least one line inside it"},
           {"{script: [{fail: }]}", "4:17: 'fail' needs a reason"},
           {"{then: skip}", "4:13: there is no state 'skip'; for that move, write {skip: true}"}}) {
    EXPECT_THAT(problems_of(with_state(text)), OnlyProblem(expected));
  }
  EXPECT_THAT(problems_of(with_state("{then: {set: {item: 'sage'}}}")),
              ElementsAre(testing::AllOf(StartsWith("4:27: "), testing::EndsWith("\"'sage'\""))));
}

TEST(Version2, AnActionThatIsWrittenBeforeItsLinesWaitIsWarnedOf) {
  EXPECT_THAT(parsed(with_state("{script: [{do: bow, wait: 1s}], then: b}")).message(),
              StartsWith("<text>:4:17: warning: 'do' runs once 'wait' is over"));
  EXPECT_EQ(parsed(with_state("{script: [{wait: 1s, do: bow}], then: b}")).message(), "");
}

TEST(Version2, WhatIsPastALimitIsRefused) {
  std::string variables = "sceneflow: 2\nstates: {a: }\nvars:\n";
  for (int i = 0; i < 10'000; ++i) variables += "  v" + std::to_string(i) + ": 0\n";
  EXPECT_THAT(problems_of(variables + "  last: 0"),
              ElementsAre("10004:3: the flow is past the limit of 10,000 variables"));

  const auto first_value = [](const std::string& text) {
    return problems_of("sceneflow: 2\nstates: {a: }\nvars: {v: " + text + '}');
  };
  EXPECT_THAT(first_value(std::string(65'536, 'x')), IsEmpty());
  EXPECT_THAT(first_value(std::string(65'537, 'x')),
              OnlyProblem("3:11: this text is past the limit"));
  EXPECT_THAT(first_value("9223372036854775808"),
              ElementsAre(HasSubstr("too large for an integer")));
  EXPECT_THAT(first_value("[1]"), OnlyProblem("3:11: 'v' needs a first value"));

  const auto nested = [](int depth) {
    return with_state("{script: " + repeated("[", depth) + "skipped" + repeated("]", depth) + '}');
  };
  EXPECT_THAT(problems_of(nested(16)), IsEmpty());
  EXPECT_THAT(problems_of(nested(17)),
              OnlyProblem("4:32: this line is past a script's nesting limit"));
}

TEST(Version2, WritersGiveVersion1WhereThatIsEnough) {
  const std::string plain = "states:\n  a: {run: Shop, args: $5, then: {if: not in a, to: a}}\n";
  std::string doubled = plain;
  doubled.insert(doubled.find('$'), "$");
  EXPECT_EQ(as_yaml("sceneflow: 2\n" + doubled), as_yaml(plain));
  EXPECT_THAT(as_yaml(plain), StartsWith("sceneflow: 1\n"));
  EXPECT_EQ(to_scxml(parsed("sceneflow: 2\n" + doubled).value()), to_scxml(parsed(plain).value()));

  const std::string sends = "sceneflow: 2\nstates:\n  a: {enter: {send: e}}\n";
  EXPECT_THAT(to_scxml(parsed(sends).value()), HasSubstr(R"(flow:version="1")"));
  EXPECT_EQ(through_scxml(sends), sends);
}

TEST(Version2, ADollarSignFromCppStaysOne) {
  sceneflow::FlowBuilder<arena::Game> scene;
  scene.var("gold", 5);
  scene.state<arena::Music>("shop", Args{{"track", "$gold"}});
  const auto flow = scene.build().value();
  for (const std::string& text : {to_yaml(flow), to_scxml(flow)}) {
    arena::Game game;
    sceneflow::Loop loop;
    sceneflow::StateMachine<arena::Game> machine{
        loop, parse_flow(text, arena::make_registry()).value(), game};
    machine.start();
    EXPECT_THAT(game.log, ElementsAre("music $gold")) << text;
  }
}

TEST(Version2, TheNamesOfVersion1StillRead) {
  const std::string states =
      "states:\n  main menu: {when: {not in main menu: {if: [door-open, not sees exit]}}, "
      "on: {e: {best: {main menu: my score}}}}";
  EXPECT_EQ(as_yaml("sceneflow: 2\n" + states), as_yaml(states));
}

TEST(Version2, AnyNameOrTextStaysText) {
  for (const std::string name :
       {"herbs", "a and b", "event", "x > 1", "a\"b'c", "<b>&amp;", "3", "true", "2min", "null",
        "_x0020_", "日本語", "a && (b", "herbs-1"}) {
    const std::string quoted = '"' + (name == "a\"b'c" ? "a\\\"b'c" : name) + '"';
    std::string text =
        "sceneflow: 2\nvars: {herbs: 0, v: @}\nstates:\n  a: {script: [{id: @, fail: @}, "
        "{wait_for: @}],"
        " then: {if: [{@: }, herbs > 0, {@: @}], send: {@: @}, do: {@: {@: @}}}}";
    for (std::size_t at = 0; (at = text.find('@')) != std::string::npos;) {
      text.replace(at, 1, quoted);
    }
    const std::string yaml = as_yaml(text);
    EXPECT_EQ(as_yaml(yaml), yaml);
    EXPECT_EQ(through_scxml(text), yaml);
    NoGame game;
    sceneflow::Loop loop;
    const sceneflow::StateMachine<NoGame> machine{loop, parsed(through_scxml(text)).value(), game};
    EXPECT_EQ(machine.var<std::string>("v"), name);
  }
  const std::string odd =
      "sceneflow: 2\nvars: {a: \" two\\nlines\\x01 \", b: " + std::string(5000, 'x') +
      "}\nstates: {a: }";
  EXPECT_EQ(through_scxml(odd), as_yaml(odd));
}

TEST(Version2, ADiagramShowsEveryPart) {
  const std::string dot = to_dot(parsed(text_of(fixture("everything2.yaml"))).value());
  for (const char* part :
       {">vars herbs = 0, speed = 2.0,<", ">3. wait $limit / speed = speed / 2.0<",
        ">5. all ((wait 1s, then flash),<", ">6. [polite] / show_hud<", "then fail: too many)<",
        " overlap FadeOut <", ">rebuild<", ">exit via script (wait 1s)<", " after $limit <",
        "[(event == 'herb' or polite) and not is_dead]", "not has {item: key}",
        "give {item: $item}", "send up quest.started {need: 3}", "(best herbs * speed)",
        "(push, keep running)", "(pop to)", ">escape (skip)<"}) {
    EXPECT_THAT(dot, HasSubstr(part));
  }
}

TEST(Version2, ADiagramEscapesAndShortensWhatTheFileSays) {
  const auto flow =
      parsed(with_state("{script: [{fail: \"<i>\\\"\"}" + repeated(", {wait: 1s}", 99) +
                        "], then: {if: item == '" + std::string(99, 'x') + "'}}"))
          .value();
  EXPECT_THAT(to_dot(flow), HasSubstr(">1. fail: &lt;i&gt;&quot;<"));
  EXPECT_THAT(to_mermaid(flow), HasSubstr("fail#58; #60;i#62;#34;<br>"));
  EXPECT_THAT(to_dot(flow), HasSubstr(">25. ...<"));
  EXPECT_THAT(to_dot(flow), HasSubstr("[item == '" + std::string(51, 'x') + "...]"));
}

}  // namespace
}  // namespace version2_test

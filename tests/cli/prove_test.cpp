#include "cli/program.hpp"

namespace prove_test {
namespace {

using namespace cli_support;

class Prove : public Program {
 protected:
  /// What it prints of a flow of version 2 that has a final state `end`.
  std::string prove(const std::string& flow, Lines options = {}) {
    folder_.write("quest.yaml", "sceneflow: 2\n" + flow + "\n  end: {final: true}\n");
    options.insert(options.begin(), {"explore", "quest.yaml", "--prove"});
    const Exit status = call(options);
    EXPECT_EQ(status == Exit::fine, out_.starts_with("Proved")) << out_ << err_;
    return out_;
  }

  /// The script that it has printed, with "; " between its lines.
  [[nodiscard]] std::string script() const {
    std::string steps;
    std::istringstream lines{out_};
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("    ")) (steps += steps.empty() ? "" : "; ") += line.substr(4);
    }
    return steps;
  }
};

TEST_F(Prove, ItCountsTheSituationsOfASoundFlow) {
  EXPECT_EQ(prove(R"(vars: {a: 0, b: 0}
states:
  grid: {on: {a: {set: {a: (a + 1) % 10}}, b: {set: {b: (b + 1) % 7}}, out: {if: a + b == 15, to: end}}})",
                  {"--always", "a < 10", "--always", "b >= 0 or in end"}),
            "Proved for 71 situations: the end can always be reached.\n"
            "'a < 10' always holds.\n'b >= 0 or in end' always holds.\n");
}

TEST_F(Prove, AGuardMayChangeItsAnswerInAStepOnceAVariableInItsArgsIsSet) {
  const auto flow = [](const std::string& assignment) {
    return "vars: {n: 0, m: 0}\nstates:\n"
           "  a: {on: {x: {if: {has: {k: $n}}, set: {" +
           assignment +
           "}, send: t, to: b}, out: end}}\n"
           "  b: {on: {t: [{if: {has: {k: $n}}, to: end}, pit]}}\n  pit: {}";
  };
  EXPECT_THAT(prove(flow("n: 1")),
              StartsWith("Soft lock: the end cannot be reached in pit, with n = 1, m = 0."));
  EXPECT_THAT(prove(flow("m: 1")), StartsWith("Proved for 2 situations"));
}

TEST_F(Prove, AStarIsTriedWithAnEventThatTheFlowNeitherNamesNorSends) {
  prove("states:\n  a: {on: {anything: end, '*': pit}}\n  pit: {}");
  EXPECT_EQ(script(), "send anything_");
  prove("states:\n  a: {on: {out: {send: anything, to: end}, '*': pit}}\n  pit: {}");
  EXPECT_EQ(script(), "send anything_");
}

TEST_F(Prove, ItKnowsEachPartOfASituation) {
  // Each of these locks only by way of one part.
  const std::vector<std::pair<std::string, std::string>> cases{
      {"states:\n  a: {on: {x: {push: m}, out: end}}\n  m: {on: {y: {pop: true}, z: n}}\n  n: {on: "
       "{y: {pop: true}}}",
       "send x; send z"},
      {"states:\n  in:\n    on: {away: out}\n    states: {a: {on: {x: b, out: end}}, b: {}, h: "
       "{history: shallow}}\n"
       "  out: {on: {back: h}}",
       "send x"},
      {"states:\n  a: {defer: [bomb], on: {x: b}}\n  b: {on: {bomb: {if: is_night, to: pit}, out: "
       "end}}\n  pit: {}",
       "send bomb; set is_night true; send x"},
      {"vars: {item: none}\nstates:\n  a: {on: {take: {set: {item: event}, to: b}}}\n"
       "  b: {on: {out: {if: item != 'rock', to: end}}}",
       "send take rock"},
      {"states:\n  a: {on: {pay: [{if: event.n > 7 and event.coin == 'gold', to: pit}, end]}}\n  "
       "pit: {}",
       "send pay coin=gold n=8"},
      {"vars: {code: 0}\nstates:\n  a: {on: {turn: {set: {code: 40}}, try: [{if: code > 0 and "
       "event == code, to: pit}, end]}}\n  pit: {}",
       "send turn; send try 40"},
      {"states:\n  a: {on: {roll: {random: {end: 99, pit: 1}}}}\n  pit: {}",
       "# with seed 191; send roll"},
      {"states:\n  a: {on: {x: {best: {end: calm, pit: fear}}}}\n  pit: {}",
       "set fear true; send x"},
      {"states:\n  a: {when: {is_night: pit}, on: {out: end}}\n  pit: {}", "set is_night true"},
      {"states:\n  a: {run: Load, success: end, fault: pit}\n  pit: {}", "fail a"},
      {"vars: {late: false}\non: {bell: {if: in a, set: {late: true}}}\nstates:\n"
       "  a: {on: {go: {set: {late: false}, to: b}}}\n  b: {on: {go: {via: Fade, to: c}, bell: "
       "{set: {late: true}}}}\n"
       "  c: {on: {out: {if: not late, to: end}}}",
       "# for run --slow-exits; send go; send bell"},
      {"states:\n  a: {when: {is_night: {to: b, via: Fade}}, on: {out: {if: is_day, to: end}}}\n  "
       "b: {}",
       "# for run --slow-exits; set is_night true"},
      {"vars: {key: false}\nstates:\n  talk:\n    script: [{run: Say}, {wait: 1s}, {set: {key: "
       "true}}]\n"
       "    then: door\n    on: {leave: door}\n  door: {on: {open: {if: key, to: end}}}",
       "send leave"},
      {"vars: {key: false}\nstates:\n  talk:\n    script: [any: [{wait: 1s, set: {key: true}}, "
       "skipped]]\n"
       "    then: door\n  door: {on: {open: {if: key, to: end}}}",
       "skip talk"},
      {"states:\n  a: {on: {x: b, y: c}}\n  b: {on: {m: menu}}\n  c: {on: {m: menu, out: end}}\n  "
       "menu: {on: {m: {back: true}}}",
       "send x"},
      {"vars: {late: false}\nstates:\n  a:\n    script: [{run: Say}, {if: in m, set: {late: "
       "true}}]\n    success: b\n"
       "    on: {menu: {push: m, keep_running: true}}\n  m: {on: {deeper: {push: n}}}\n  n: {on: "
       "{home: {pop_to: a}}}\n"
       "  b: {on: {out: {if: not late, to: end}}}",
       "send menu; succeed Say"},
      {"vars: {late: false}\nstates:\n  a: {exit_via: {script: [{set: {late: true}}, {run: Fade}, "
       "{set: {late: false}}]},\n"
       "      on: {go: {to: b, overlap: Blend}, bell: {if: late, send: rung}, rung: {set: {late: "
       "true}}}}\n"
       "  b: {on: {out: {if: not late, to: end}, fall: pit}}\n  pit: {}",
       "# for run --slow-exits; send go; succeed Fade; send fall"},
  };
  for (const auto& [flow, steps] : cases) {
    EXPECT_THAT(prove(flow), StartsWith("Soft lock: ")) << flow << err_;
    EXPECT_EQ(script(), steps) << flow;
  }
}

TEST_F(Prove, ItTriesAnEventLateWhereTimersRace) {
  EXPECT_THAT(prove(R"(vars: {busy: false}
states:
  day:
    after: {3s: [{if: busy, to: pit}, end]}
    states:
      idle: {on: {work: job}}
      job: {script: [{set: {busy: true}}, {wait: 2s}, {set: {busy: false}}], success: rest}
      rest: {}
  pit: {})",
                    {"--limit", "150"}),
              StartsWith("Soft lock: "));
  EXPECT_EQ(script(), "wait 1s; send work");
}

TEST_F(Prove, ItLooksCloserWhereTimingIsTight) {
  // Three torches of 10s, each lit before the last is out, outlast 20s only if
  // each is lit after more than half of the last.
  EXPECT_THAT(prove(R"(vars: {spare: 2}
states:
  cave:
    after: {20s: pit}
    states:
      lit: {after: {10s: end}, on: {light: {if: spare > 0, set: {spare: spare - 1}, to: lit, reenter: true}}}
  pit: {})",
                    {"--limit", "150"}),
              StartsWith("Soft lock: the end cannot be reached in "));
}

TEST_F(Prove, ItIsExactHoweverTightTheTimingIs) {
  // Three timers of 1s that start one after the other while the first runs, with none of them
  // at the same moment as another, need more than halves of a second.
  EXPECT_THAT(prove(R"(vars: {rung: 0}
states:
  race:
    regions:
      a: {states: {a0: {after: {1s: {to: a1, set: {rung: 1}}}}, a1: {}}}
      b: {states: {b0: {on: {b: {if: rung == 0, to: b1}}}, b1: {after: {1s: b2}}, b2: {}}}
      c: {states: {c0: {on: {c: {if: rung == 0, to: c1}}}, c1: {after: {1s: c2}}, c2: {}}}
    on:
      look: [{if: rung == 1 and in b1 and in c1, set: {rung: 2}}, {if: rung == 2 and in b2 and in c1, to: pit}]
      out: end
  pit: {})"),
              StartsWith("Soft lock: the end cannot be reached in pit"));
  EXPECT_EQ(script(),
            "wait 500ms; send b; wait 250ms; send c; wait 250ms; send look; wait 500ms; send look");
}

TEST_F(Prove, ItProvesARaceButOnlySamplesOneWithASuspendedTimer) {
  const std::string flow = R"(states:
  day:
    after: {3s: end}
    states:
      idle: {on: {work: job}}
      menu: {on: {close: {pop: true}}}
      job: {after: {2s: idle})";
  EXPECT_THAT(prove(flow + '}'), testing::AllOf(StartsWith("Proved"), Not(HasSubstr("assumes"))));
  EXPECT_THAT(
      prove(flow + ", on: {open: {push: menu}}}"),
      testing::AllOf(StartsWith("Not proved: nothing was found in "),
                     HasSubstr("not every timing was tried"), HasSubstr("at multiples of 500ms")));
}

TEST_F(Prove, ItAsksWhetherAQuestThatIsNotLostCanBeWon) {
  const std::string flow = R"(vars: {keys: 1}
states:
  late: {final: true}
  cellar:
    after: {1min: late}
    on: {door: {if: keys > 0, to: end})";
  const Lines options{"--reach", "end", "--unless", "late"};
  EXPECT_EQ(
      prove("initial: cellar\n" + flow + '}', options),
      "Proved for 3 situations: 'end' can always be reached, unless it has entered 'late'.\n");
  EXPECT_THAT(prove("initial: cellar\n" + flow + ", chest: {set: {keys: 0}}}", options),
              StartsWith("Soft lock: 'end' cannot be reached in cellar, with keys = 0."));
  EXPECT_EQ(script(), "send chest");
}

TEST_F(Prove, UnlessExcusesALockAndNothingElse) {
  const std::string flow = R"(vars: {gold: 0}
states:
  town: {on: {go: cave}}
  cave: {on: {out: end, fall: pit}}
  pit: {enter: {set: {gold: 1}}})";
  EXPECT_THAT(prove(flow, {"--unless", "cave"}), StartsWith("Proved"));
  EXPECT_THAT(prove(flow, {"--unless", "pit", "--always", "gold == 0"}), StartsWith("Broken: "));
  EXPECT_EQ(script(), "send go; send fall");
  EXPECT_THAT(prove(flow, {"--unless", "town"}), StartsWith("Not proved: the start enters"));
}

TEST_F(Prove, AGuardMayAnswerTwoRunsOfOneFileDifferently) {
  folder_.write("give.yaml", R"(sceneflow: 2
vars: {item: none}
states: {ask: {on: {give: {if: {has: {item: $item}}, to: done}}}, done: {}}
)");
  EXPECT_THAT(prove(R"(states:
  town:
    on: {out: end}
    regions: {one: {flow: give.yaml, args: {item: herb}}, two: {flow: give.yaml, args: {item: key}}})",
                    {"--always", "not in one/done or in two/done"}),
              StartsWith("Broken: "));
}

TEST_F(Prove, APathTellsTwoRunsOfOneFileApart) {
  folder_.write("fetch.yaml", R"(sceneflow: 2
vars: {item: none, n: 0}
states:
  gather: {on: {pick: {if: event == item and n < 2, set: {n: n + 1}}}, when: {n == 2 and item != 'rue': done}}
  done: {}
)");
  const std::string flow = R"(states:
  town:
    on: {out: end}
    regions:
      one: {flow: fetch.yaml, args: {item: sage}}
      two: {flow: fetch.yaml, args: {item: rue}})";
  EXPECT_THAT(
      prove(flow, {"--reach", "one/done", "--unless", "end", "--always", "one/n + two/n/2 <= 3"}),
      StartsWith("Proved"));
  EXPECT_THAT(prove(flow, {"--reach", "two/done", "--unless", "end"}),
              HasSubstr("That is so from the start."));
  EXPECT_THAT(prove(flow, {"--always", "two/n == 0 or not in one/done"}), StartsWith("Broken: "));
  prove(flow, {"--always", "one/m > 0"});
  EXPECT_THAT(err_, HasSubstr("there is no variable 'm'; did you mean 'n'?"));
  EXPECT_EQ(
      call({"run", "quest.yaml", "send pick sage", "send pick sage", "expect one/done two/gather"}),
      Exit::fine)
      << err_;
  EXPECT_EQ(call({"run", "quest.yaml", "send pick sage", "send pick sage", "expect two/done"}),
            Exit::problem);
}

TEST_F(Prove, AFailureBranchIsAnEndButNotTheStateToReach) {
  const std::string flow =
      "states:\n  a: {after: {2min: late}, on: {out: b}}\n  b: {success: end}\n"
      "  late: {script: [{fail: too late}], final: true}";
  EXPECT_THAT(prove(flow), StartsWith("Proved"));
  EXPECT_THAT(prove(flow, {"--reach", "end"}),
              StartsWith("Soft lock: 'end' cannot be reached in late."));
  EXPECT_EQ(script(), "wait 2min");
  prove(flow, {"--reach", "lat"});
  EXPECT_THAT(err_, HasSubstr("--reach: there is no state 'lat'; did you mean 'late'?"));
}

TEST_F(Prove, ItGoesThroughInnerFlowsAndLeavesThemTheirOwnEvents) {
  folder_.write("fetch.yaml", R"(sceneflow: 2
vars: {n: 0, needed: 1}
states:
  gather: {on: {pick: {set: {n: n + 1}}, give: {if: n == needed, send_up: thanks, to: done}, drop: {if: n > 3, set: {n: 4}}},
           when: {n > 4: {set: {n: 4}}}}
  done: {final: true}
)");
  prove("vars: {}\nstates:\n  quest: {flow: fetch.yaml, args: {needed: 2}, on: {thanks: end}}",
        {"--reach", "quest/done"});
  EXPECT_THAT(out_, HasSubstr("Only the flow itself sends 'thanks'."));
  prove("states:\n  quest: {flow: fetch.yaml, args: {needed: 2}, on: {thanks: end}}");
  EXPECT_THAT(out_, StartsWith("Soft lock: the end cannot be reached in quest/gather, with quest/n "
                               "= 3, quest/needed = 2."));
  EXPECT_EQ(script(), "send pick; send pick; send pick");
}

TEST_F(Prove, AnInvariantOrAFaultHasItsScript) {
  const std::string flow =
      "vars: {gold: 2}\nstates:\n  shop: {on: {buy: {set: {gold: gold - 1}}, split: {if: 6 / (gold "
      "+ 2) > 9}, out: end}}";
  EXPECT_THAT(prove(flow, {"--always", "gold >= 0"}),
              StartsWith("Broken: 'gold >= 0' does not hold in shop, with gold = -1."));
  EXPECT_EQ(script(), "send buy; send buy; send buy");
  EXPECT_THAT(prove(flow), HasSubstr("division by zero"));
  EXPECT_EQ(script(), "send buy; send buy; send buy; send buy; send split");
  EXPECT_THAT(prove(flow, {"--always", "gold > 2"}), HasSubstr("That is so from the start."));
  prove(flow, {"--always", "glod > 2"});
  EXPECT_THAT(err_, HasSubstr("did you mean 'gold'?"));
}

TEST_F(Prove, WhatItCannotFollowIsNotCalledSound) {
  EXPECT_EQ(prove("vars: {n: 0, b: false}\nstates:\n  a: {on: {x: {set: {n: n + 1}}, out: end}}",
                  {"--limit", "500"}),
            "Not proved: the limit of 500 situations was met. 'n' grew to 500 values.\n");
  EXPECT_THAT(prove("states:\n  a: {on: {out: {if: luck > 3, to: end}}}"),
              HasSubstr("the game's score 'luck'"));
  EXPECT_THAT(prove("vars: {n: 0}\nstates:\n  a: {on: {x: {set: {n: n + 1}}, out: end, fall: "
                    "pit}}\n  pit: {}",
                    {"--limit", "50"}),
              StartsWith("Soft lock"));
}

TEST_F(Prove, SpentTimersAndDeferredEventsDoNotMakeItEndless) {
  EXPECT_THAT(prove(R"(states:
  a:
    after: {1s: {do: hint}}
    script: [all: [{wait: 1s}, {wait_for: nod}]]
    defer: [mail]
    on: {out: end}
    states: {tick: {after: {1s: {to: tick, reenter: true}}}})",
                    {"--limit", "300"}),
              testing::AllOf(StartsWith("Proved"), HasSubstr("while 2 of it are deferred")));
}

std::string castle() { return text_of(fixture("../../../sample_scene/castle/castle.yaml")); }

TEST_F(Prove, TheCastleCanAlwaysBeEnded) {
  folder_.write("castle.yaml", castle());
  EXPECT_EQ(
      call({"explore", "castle.yaml", "--prove", "--always", "keys >= 0 and herbs <= needed"}),
      Exit::fine)
      << out_;
  EXPECT_THAT(err_, Not(HasSubstr("warning")));
}

TEST_F(Prove, ACastleWhoseCupboardKeepsTheKeyLocksThePlayerIn) {
  std::string map = castle();
  const std::string harmless = "set: {has_honey: true}";
  map.replace(map.find(harmless), harmless.size(), "set: {has_honey: true, keys: keys - 1}");
  folder_.write("castle.yaml", map);
  EXPECT_EQ(call({"explore", "castle.yaml", "--prove"}), Exit::problem);
  EXPECT_THAT(out_, StartsWith("Soft lock: the end cannot be reached in stillroom, with "));
  EXPECT_EQ(script(),
            "send up; send east; send east; succeed Say; wait 2s; succeed Say; send promise; "
            "succeed Say; "
            "send east; send \"pick rue\"; send north; send \"pick thyme\"; send south; "
            "send \"pick sage\"; send down; send \"unlock cupboard\"");
}

TEST_F(Program, TheExplorerCountsAndSendsPayloadsAndTakesAFailForAnEnding) {
  EXPECT_EQ(call({"explore", fixture("../../cli/manual/herbs.yaml").string(), "--runs", "12"}),
            Exit::fine)
      << out_;
  EXPECT_THAT(
      out_,
      HasSubstr("send picked herb\n    send picked herb\n    send picked herb\n    send talk"));
}

TEST_F(Program, ThePromptAndJsonShowAndSetVariables) {
  folder_.write("quest.yaml",
                "sceneflow: 2\nvars: {n: 0, t: 2s, s: a, x: 0.5, b: false}\n"
                "states: {a: {when: {n == 1: z}}, z: {final: true}}");
  call(
      {"run", "quest.yaml", "set t 1.5s", "set s 'two words'", "set x 3", "set b true", "set n 1"});
  EXPECT_THAT(
      out_,
      EndsWith(
          "  at 0s: succeeded in z\n  with n = 1, t = 1.5s, s = 'two words', x = 3, b = true\n"));
  call({"run", "quest.yaml", "--json", "set x 3"});
  EXPECT_THAT(out_,
              EndsWith(R"("status":"running","vars":{"n":0,"t":2000,"s":"a","x":3,"b":false}})"
                       "\n"));
  call({"run", "quest.yaml"}, "set n true\nset nn 1\n");
  EXPECT_THAT(err_, HasSubstr("'n' is an integer, and cannot be 'true'"));
  EXPECT_THAT(err_, HasSubstr("there is no variable, guard or score 'nn'; did you mean 'n'?"));
}

}  // namespace
}  // namespace prove_test

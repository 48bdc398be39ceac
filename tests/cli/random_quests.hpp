#pragma once

#include <sceneflow/random.hpp>

#include "cli/program.hpp"

namespace cli_support {

/// Small flows with regions that share events and variables. They have scripts, timers, pushes, a
/// guard of the game, and an inner flow that they expect in `inner.yaml`.
class QuestMaker {
 public:
  /// A flow that `has_more` may also have three regions, regions in those, histories, deferred
  /// events, graceful exits and draws.
  QuestMaker(std::uint64_t seed, bool has_more) : random_(seed), has_more_(has_more) {}

  std::string outer() {
    std::string text = "sceneflow: 2\nvars: {n: 0, f: false}\nstates:\n  play:\n    success: end\n";
    if (one_in(3)) text += "    on: {up: " + rule({"to: end", "to: play, reenter: true"}) + "}\n";
    if (has_more_ && one_in(4)) text += "    after: {2s: {push: menu}}\n";
    text += "    regions:\n      left:\n        states:\n" + state("a", {"to: b", "push: m"});
    text += state("b", {"to: a", "to: end", "to: left_end"}) + state("m", {"pop: true"});
    text += "          left_end: {final: true}\n      right:\n        states:\n";
    text += state("c", {"to: d"}) + state("d", {"to: c", "to: end", "to: right_end"});
    text += "          right_end: {final: true}\n";
    if (has_more_) text += third_region();
    return text + "  menu: {on: {x: {pop: true}, y: play}}\n  end: {final: true}\n";
  }

  std::string inner() {
    const Lines bodies{"on: {y: {set: {k: 1 - k}}}, when: {k == 1: j}",
                       "on: {x: {send_up: up, to: j}}",
                       "script: [{run: Say}, {set: {k: 1}}], success: j", "after: {1s: j}",
                       "on: {z: {if: k == 0, to: j}}, exit: {send_up: up}"};
    const Lines last{"final: true", "on: {z: i}", "script: [{wait_for: y}], final: true"};
    return "sceneflow: 2\nvars: {k: 0}\nstates:\n  i: {" + pick(bodies) + "}\n  j: {" + pick(last) +
           "}\n";
  }

 private:
  std::string third_region() {
    std::string text = "      third:\n        states:\n";
    text += state("e", {"to: g", "to: g", "random: {g: 1, third_end: 1}", "to: g, via: Fade"});
    text += "          g:\n            on: {" + pick({"z: e", "up: third_end", "z: h"}) + "}\n";
    text += "            regions: {p: {states: {p0: {on: {x: p1}}, p1: {final: true}}},\n";
    text +=
        "              q: {states: {q0: {on: {v: q1}}, q1: {final: true}}}}\n            success: "
        "third_end\n";
    text += one_in(4) ? "          h: {history: deep}\n" : "          h: {on: {v: {back: true}}}\n";
    return text + "          third_end: {final: true}\n";
  }

  std::string state(const std::string& name, const Lines& moves) {
    const Lines events = has_more_ ? Lines{"x", "y", name + "1", name + "1"} : Lines{"x", "y"};
    std::string text = "          " + name + ": {on: {" + pick(events) + ": " + rule(moves);
    if (one_in(has_more_ ? 4 : 2)) text += ", " + pick({"z", "up"}) + ": " + rule(moves);
    text += '}';
    if (one_in(6)) text += ", after: {" + pick({"1s", "2s"}) + ": " + rule(moves) + '}';
    if (one_in(6)) {
      text += ", when: {" + pick({"n == 2", "f", "lucky"}) + ": {" + pick(moves) + "}}";
    }
    if (one_in(8)) text += ", " + pick({"enter", "exit"}) + ": {set: {" + assignment() + "}}";
    if (has_more_ && one_in(12)) text += pick({", defer: v", ", exit_via: Fade"});
    if (one_in(3)) text += ", " + command() + ", success: " + rule(moves);
    return text + "}\n";
  }

  std::string command() {
    if (one_in(3)) return "flow: inner.yaml";
    Lines lines{"{run: Say}",
                "{wait: 1s}",
                "{wait_for: y, set: {" + assignment() + "}}",
                "{if: f, wait_for: x}",
                "{any: [{wait_for: z}, {wait: 1s, send: up}]}",
                "{any: [{flow: inner.yaml}, {wait_for: y}]}"};
    const std::string first = pick(lines);
    std::erase(lines, first);  // a view would not tell two alike apart
    return "script: [" + first + ", " + pick(lines) + ']';
  }

  std::string rule(const Lines& moves) {
    std::string text = '{' + pick(moves);
    if (one_in(3)) {
      text += ", if: " + pick({"n < 2", "n != 1", "f", "not f", "n == 2 or f", "lucky",
                               "not lucky and n > 0", "in c", "in b or f"});
    }
    if (one_in(3)) text += ", set: {" + assignment() + '}';
    return text + '}';
  }

  std::string assignment() { return pick({"n: (n + 1) % 3", "n: 0", "f: not f", "f: true"}); }
  std::string pick(const Lines& choices) { return choices[random_() % choices.size()]; }
  bool one_in(unsigned cases) { return random_() % cases == 0; }

  sceneflow::Random random_;
  bool has_more_;
};

}  // namespace cli_support

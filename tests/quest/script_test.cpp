#include <sceneflow/scripts.hpp>

#include "quest/playing.hpp"

namespace quest_test {
namespace {

/// A flow whose first state has these lines.
std::string scene(const std::string& lines) {
  return "vars: {gold: 0, pause: 2s}\nstates:\n  scene:\n    success: over\n    on: {escape: "
         "{skip: true}}\n"
         "    script:\n" +
         lines + "\n  over: {final: true}\n";
}

constexpr const char* everything = R"(
    - {run: Say, args: {text: hello}}
    - {wait: $pause, set: {gold: gold + 1, pause: 1h}}
    - {if: is_night, do: bow}
    - any:
        - {if: gold > 5, do: {note: rich}}
        - {wait: 10s, do: {note: silence}}
        - {wait_for: offer, set: {gold: gold + event}}
    - all:
        - [{wait: 1s}, {do: {note: one}}, {wait: 2s}, {do: {note: three}}]
        - {if: not is_night, wait: 2s, do: {note: two}}
        - {run: Say, args: {text: $gold gold, until: nod}}
    - {do: bow}
    - {wait: 1s}
    - {do: bow}
)";

/// What it logs, with the seconds at which it does.
Lines play_everything(bool saves) {
  Playing quest{scene(everything)};
  Lines seen;
  for (int half = 0; half < 40 && !quest.machine.finished(); ++half) {
    if (saves) quest.save_and_restore();
    if (half > 0) quest.loop.advance(500ms);
    if (half == 7) quest.machine.send(Event{"offer", "4"});
    if (half == 8) quest.game.is_night = true;
    if (half == 16) quest.machine.send("nod");
    for (const std::string& entry : quest.take_log()) {
      seen.push_back(std::to_string(half * 5) + ' ' + entry);
    }
  }
  seen.push_back(quest.where());
  return seen;
}

TEST(Scripts, LinesRunInTurnAndASaveInEveryFrameChangesNothing) {
  const Lines expected{"0 hello",   "45 one", "55 two", "65 three",
                       "80 5 gold", "80 bow", "90 bow", "over"};
  EXPECT_EQ(play_everything(false), expected);
  EXPECT_EQ(play_everything(true), expected);
}

TEST(Scripts, AFaultEndsIt) {
  const auto end_of = [](const std::string& line) {
    Playing quest{scene("    - " + line + "\n    - {do: bow}")};
    quest.loop.advance(5s);
    EXPECT_THAT(quest.take_log(), testing::Not(testing::Contains("bow"))) << line;
    return quest.reason();
  };
  EXPECT_EQ(end_of("{fail: too late}"), "too late");
  EXPECT_EQ(end_of("{run: Say, args: {text: a, fault: mute}, do: bow}"), "mute");
  EXPECT_EQ(end_of("all: [[{wait: 1s}, {fail: lost}, {do: bow}], {wait: 1s, do: bow}]"), "lost");
  EXPECT_EQ(end_of("any: [{fail: first}, {do: bow}]"), "first");
  EXPECT_THAT(end_of("{set: {gold: 1 / gold}}"), HasSubstr("division by zero"));
  EXPECT_THAT(end_of("{if: 1 / gold > 0, wait: 1s}"), HasSubstr("division by zero"));
}

TEST(Scripts, ASkipHasTheEffectsOfWatchingAndStopsAtAChoice) {
  Playing quest{scene(R"(
    - {wait: 1min, set: {gold: 10}}
    - any: [{wait_for: advance}, skipped]
    - {do: bow}
    - any: [{wait_for: spare}, {wait: 5s}]
    - {wait: 1min, set: {gold: gold * 2}})")};
  quest.machine.send("escape");
  EXPECT_THAT(quest.take_log(), ElementsAre("bow"));
  EXPECT_EQ(quest.machine.var<int>("gold"), 10);
  quest.machine.send("spare");
  EXPECT_EQ(quest.machine.skip("scene"), Skip::finished);
  EXPECT_EQ(quest.machine.var<int>("gold"), 20);
  EXPECT_EQ(quest.where(), "over");
}

TEST(Scripts, ALineThatAPatchInsertsDoesNotShiftASave) {
  const std::string rest =
      "    - {set: {gold: gold + 1}}\n    - {id: rest, wait: 4s}\n    - {do: bow}";
  Playing old{scene(rest)};
  old.loop.advance(3s);
  std::string patch = "    - {do: {note: new}}\n" + rest;
  patch.replace(patch.find("4s"), 2, "5s");
  Playing patched{scene(patch)};
  patched.take_log();
  ASSERT_TRUE(patched.machine.restore(old.machine.snapshot().value()));
  patched.loop.advance(1999ms);
  EXPECT_THAT(patched.take_log(), ElementsAre("new"));
  patched.loop.advance(1ms);
  EXPECT_THAT(patched.take_log(), ElementsAre("bow"));
  EXPECT_EQ(patched.machine.var<int>("gold"), 1);
}

TEST(Scripts, OneThatAReloadLeavesAloneRunsOnWithTheNewFlowsNames) {
  const std::string text =
      scene("    - {do: bow}\n    - {wait: 2s}\n    - {if: in scene, set: {gold: gold + 1}}");
  Playing quest{text};
  quest.loop.advance(1s);
  std::string moved = text;
  moved.replace(moved.find("gold: 0"), 0, "first: text, ");
  moved.replace(moved.find("states:\n"), 8,
                "initial: scene\nstates:\n  before: {on: {go: scene}}\n");
  ASSERT_TRUE(quest.machine.reload(read(moved).value()));
  quest.loop.advance(1s);
  EXPECT_THAT(quest.take_log(), ElementsAre("bow"));
  EXPECT_EQ(quest.machine.var<int>("gold"), 1);
}

TEST(Scripts, OneThatAReloadChangesStartsAgain) {
  Playing quest{scene("    - {id: a, do: bow}\n    - {wait: 2s}")};
  ASSERT_TRUE(quest.machine.reload(
      read(scene("    - {id: a, do: {note: new}}\n    - {wait: 2s}")).value()));
  EXPECT_THAT(quest.take_log(), ElementsAre("bow", "new"));
}

TEST(Scripts, OneThatEndsUnderAPushIsNotPlayedAgainByARestore) {
  Playing quest{R"(vars: {gold: 0}
states:
  scene:
    script: [{set: {gold: gold + 1}}, {wait: 1s}, {set: {gold: gold + 10}}]
    on: {menu: {push: menu, keep_running: true}}
    success: over
  menu: {on: {menu: {pop: true}}}
  over: {final: true}
)"};
  quest.machine.send("menu");
  quest.loop.advance(2s);
  quest.save_and_restore();
  quest.machine.send("menu");
  EXPECT_EQ(quest.where(), "over");
  EXPECT_EQ(quest.machine.var<int>("gold"), 11);
}

TEST(Scripts, OneCanBeAViaAnExitOrAnOverlap) {
  const std::string text = R"(vars: {n: 1}
states:
  a:
    exit_via: {script: [{wait: 1s}, {set: {n: n * 2}}]}
    on: {go: {to: b, via: {script: [{wait: 1s}, {set: {n: n + 2}}]}, overlap: {run: Say, args: {text: $n}}}}
  b: {on: {go: {to: c, overlap: {script: [{wait: 1s}, {set: {n: 0}}]}}}}
  c: {on: {go: d}}
  d: {final: true}
)";
  Playing quest{text};
  quest.machine.send("go");
  for (int i = 0; i < 4; ++i) {
    quest.save_and_restore();
    quest.loop.advance(500ms);
  }
  EXPECT_THAT(quest.take_log(), ElementsAre("6"));
  quest.machine.send("go");
  std::string patch = text;
  ASSERT_TRUE(quest.machine.reload(read(patch.replace(patch.find("n: 0"), 4, "n: 9")).value()));
  quest.loop.advance(2s);
  EXPECT_EQ(quest.machine.var<int>("n"), 6);
}

TEST(Scripts, AnActionMayDestroyTheMachine) {
  for (const char* line :
       {"{do: quit}", "{if: quits, wait: 1s}", "any: [{wait: 1s, do: quit}, {wait: 2s}]"}) {
    Game game;
    Loop loop;
    std::optional<StateMachine<Game>> machine;
    Registry<Game> names = registry();
    names.action("quit", [&](Game& /*game*/) { machine.reset(); });
    names.guard("quits", [&](Game& /*game*/) { return machine.reset(), true; });
    const std::string lines = std::string{"    - {wait: 1s}\n    - "} + line + "\n    - {do: bow}";
    machine.emplace(loop, parse_flow("sceneflow: 2\n" + scene(lines), names).value(), game);
    machine->start();
    loop.advance(5s);
    EXPECT_FALSE(machine) << line;
    EXPECT_THAT(game.log, IsEmpty()) << line;
  }
}

}  // namespace
}  // namespace quest_test

#include "cli/program.hpp"

namespace run_test {
namespace {

using namespace cli_support;
using RunCommand = Program;

TEST_F(RunCommand, JsonHasALineForTheStartAndForEachStep) {
  EXPECT_EQ(call({"run", "scene.yaml", "succeed load", "wait 1500.25ms", "send pause", "--json",
                  "send pause", "succeed play", "send quit"}),
            Exit::fine);
  EXPECT_EQ(
      out_,
      R"({"step":"start","time_ms":0,"log":["enter load","start Load"],"active":["load"],"status":"running"}
{"step":"succeed load","time_ms":0,"log":["stop Load","exit load","enter play","do show_hud","start Play"],"active":["play"],"status":"running"}
{"step":"wait 1500.25ms","time_ms":1.50025E3,"log":[],"active":["play"],"status":"running"}
{"step":"send pause","time_ms":1.50025E3,"log":["suspend play","enter paused"],"active":["paused"],"status":"running"}
{"step":"send pause","time_ms":1.50025E3,"log":["exit paused","resume play"],"active":["play"],"status":"running"}
{"step":"succeed play","time_ms":1.50025E3,"log":["stop Play","start FadeOut","stop FadeOut","exit play","enter over","exit over"],"active":["over"],"status":"succeeded"}
{"step":"send quit","time_ms":1.50025E3,"log":[],"active":["over"],"status":"succeeded"}
)");
  EXPECT_EQ(err_, "");
}

TEST_F(RunCommand, AScriptGoesOnAfterACheckpointAndThePromptOffersItsSkip) {
  folder_.write("film.yaml", R"(sceneflow: 2
states:
  film: {script: [{do: dim}, {wait: 2s}, {do: pay}, {wait: 1min}], success: over}
  over: {final: true}
)");
  EXPECT_EQ(call({"run", "film.yaml", "wait 1s", "checkpoint", "wait 1s"}), Exit::fine);
  EXPECT_THAT(out_, EndsWith("wait 1s\n  do pay\n  at 2s: running in film\n"));
  EXPECT_EQ(out_.find("do dim"), out_.rfind("do dim"));
  EXPECT_EQ(call({"run", "film.yaml"}, "2\n"), Exit::fine);
  EXPECT_THAT(out_, HasSubstr("1) fail film\n    2) skip film\n"));
  EXPECT_THAT(out_, HasSubstr("\nskip film\n  do pay\n"));
  EXPECT_THAT(out_, HasSubstr("at 0s: succeeded in over\n"));
}

class RunQuest : public Program {
 protected:
  RunQuest() {
    folder_.write("fetch.yaml", R"(sceneflow: 2
vars: {herbs: 0}
states:
  ask:
    final: true
    script:
      - {run: Say, args: {text: You have $herbs}}
      - {send_up: started, args: {herbs: $herbs}}
      - {wait_for: nod, do: {give: {count: $herbs}}}
      - wait: 11min
      - fail: too late
)");
    folder_.write("town.yaml", R"(sceneflow: 2
states:
  quest:
    flow: fetch.yaml
    fault: over
    on: {started: {send: cheer}, cheer: {do: clap}, leave: over}
  over: {final: true}
)");
  }
};

TEST_F(RunQuest, ItShowsArgsSendsWhyASkipStoppedAndARoutedFault) {
  EXPECT_EQ(call({"run", "town.yaml", "skip ask", "set quest/herbs 2", "succeed ask", "vars",
                  "skip ask", "send nod", "skip ask", "pause", "skip ask", "resume"}),
            Exit::fine);
  EXPECT_EQ(out_ + err_, R"(start
  enter quest
  start RunFlow
  enter ask
  start script
  start Say {text: You have 0}
  at 0s: running in quest
  with quest/herbs = 0
skip ask
  (the skip stopped where script in 'ask' waits for Say)
  at 0s: running in quest
set quest/herbs 2
  at 0s: running in quest
  with quest/herbs = 2
succeed ask
  stop Say
  send_up started {herbs: 2}
  send cheer
  do clap
  at 0s: running in quest
vars
  quest/herbs = 2
skip ask
  (the skip stopped where script in 'ask' waits for event nod)
  at 0s: running in quest
send nod
  do give {count: 2}
  at 0s: running in quest
skip ask
  (the skip stopped at its limit of 10min)
  at 0s: running in quest
pause
  at 0s: paused in quest
skip ask
  (the skip waits for the end of the pause or suspension)
  at 0s: paused in quest
resume
  stop script
  exit ask
  stop RunFlow
  fault in quest: too late
  exit quest
  enter over
  exit over
  at 0s: succeeded in over
)");
}

TEST_F(RunQuest, SucceedEndsAWholeScriptOnlyByTheScriptsOwnName) {
  EXPECT_EQ(call({"run", "fetch.yaml", "succeed ask", "succeed ask"}), Exit::problem);
  EXPECT_THAT(err_, HasSubstr("the script of 'ask' runs no command now, but waits for event nod; "
                              "'succeed script#1' drops the rest of it"));
  EXPECT_EQ(call({"run", "fetch.yaml", "succeed ask", "succeed script#1"}), Exit::fine);
  EXPECT_THAT(out_, EndsWith("at 0s: succeeded in ask\n"));
}

TEST_F(RunQuest, ThePromptSetsApartWhatTheFlowSendsItselfAndAnAnswerKeepsTheOptions) {
  EXPECT_EQ(call({"run", "town.yaml"}, "why cheer\n1\n", true), Exit::fine);
  EXPECT_THAT(out_, HasSubstr(R"(
    1) send leave -> over
    2) succeed quest
    3) fail quest
    4) fail ask
    5) succeed Say
    6) fail Say
    7) skip ask
  (sent by the flow itself: cheer, started)
>   'cheer' would be handled
    quest stays: taken
> send leave
)"));
}

TEST_F(RunQuest, WhyShowsTheValuesThatAnExpressionRead) {
  folder_.write("pick.yaml", R"(sceneflow: 2
vars: {n: 0}
states:
  a:
    on:
      pick: [{if: event == 'herb' and n < 9, to: b}, {if: event.count > n, to: b}]
      share: {if: 6 / n > 1, to: b}
  b: {final: true}
)");
  EXPECT_EQ(call({"run", "pick.yaml", "why pick", "why pick count=0", "why share", "expect a"}),
            Exit::fine);
  EXPECT_THAT(out_, HasSubstr(R"(why pick
  'pick' would be ignored
    a -> b: not taken, since `event == 'herb' and n < 9` says no (n = 0, the event has no payload)
    a -> b: not taken, since `event.count > n` says no (n = 0, the event has no payload)
why pick count=0
  'pick' would be ignored
    a -> b: not taken, since `event == 'herb' and n < 9` says no (n = 0, event = {count: 0})
    a -> b: not taken, since `event.count > n` says no (n = 0, event = {count: 0})
why share
  'share' would be handled
    a -> b: a fault, since `6 / n > 1` fails: pick.yaml:7:21: division by zero, in '6 / n > 1'
)"));
}

TEST_F(RunCommand, AVersion1FlowGetsDetailsOnlyWithReasons) {
  EXPECT_EQ(call({"run", "scene.yaml", "fail load no disk"}), Exit::fine);
  EXPECT_THAT(out_, HasSubstr("  stop Load\n  exit load\n"));
  EXPECT_EQ(call({"run", "scene.yaml", "--reasons", "--json", "vars", "fail load no disk"}),
            Exit::fine);
  EXPECT_THAT(out_, HasSubstr(R"("reasons":[],"answer":["the flow has no variables"])"));
  EXPECT_THAT(out_, HasSubstr(R"("log":["stop Load","exit load","enter over","exit over"],)"
                              R"("reasons":["fault in load: no disk"])"));
}

TEST_F(RunCommand, TheTimelineIsWrittenAfterAMistakeTooAndNeverOverAnInput) {
  EXPECT_EQ(call({"run", "scene.yaml", "--timeline", "run.json", "wait 2s", "expect over"}),
            Exit::problem);
  EXPECT_THAT(
      text_of("run.json"),
      HasSubstr(R"({"name":"Load","ph":"E","pid":1,"tid":3,"cat":"command","ts":2000000,)"));
  EXPECT_EQ(call({"run", "scene.yaml", "--timeline", "no/run.json", "wait 2s"}), Exit::problem);
  EXPECT_THAT(err_, StartsWith("no/run.json: error: "));
  EXPECT_EQ(call({"run", "scene.yaml", "--timeline", "./scene.yaml"}), Exit::wrong_call);
  folder_.write("try.txt", "wait 1s\n");
  EXPECT_EQ(call({"run", "scene.yaml", "--script", "try.txt", "--timeline", "try.txt"}),
            Exit::wrong_call);
}

TEST_F(RunCommand, AFlowThatEndsInAFaultGivesItsReasonAndIsFine) {
  EXPECT_EQ(call({"run", "scene.yaml", "succeed load", "fail play no disk", "--json"}), Exit::fine);
  EXPECT_THAT(out_, EndsWith(R"("status":"faulted","reason":"no disk"})"
                             "\n"));
}

TEST_F(RunCommand, AnyNameOrReasonStaysText) {
  folder_.write("odd.yaml", R"(states: {'a "b" \ --> 城': {run: R}})");
  const char* const step = R"(fail R "\x1b[2J\xff\n")";
  call({"run", "odd.yaml", step, "--json"});
  EXPECT_THAT(out_, HasSubstr(R"("active":["a \"b\" \\ --> 城"])"));
  EXPECT_THAT(out_, HasSubstr(R"("reason":"\u001b[2J�\n")"));
  call({"run", "odd.yaml", step});
  EXPECT_THAT(out_, EndsWith("城: ␛[2J�␊\n"));
}

TEST_F(RunCommand, APersonIsToldOfAnEventThatNothingTakes) {
  EXPECT_EQ(call({"run", "scene.yaml", "send qiut", "pause"}), Exit::fine);
  EXPECT_THAT(out_, EndsWith(R"(send qiut
  (nothing takes 'qiut'; did you mean 'quit'?)
  at 0s: running in load
pause
  at 0s: paused in load
)"));
}

TEST_F(RunCommand, AnExpectationThatFailsEndsTheRunAtItsLine) {
  folder_.write("try.txt", "succeed load # quickly\nexpect paused\nsend quit\n");
  EXPECT_EQ(call({"run", "scene.yaml", "--script", "try.txt"}), Exit::problem);
  EXPECT_THAT(out_, HasSubstr("\nsucceed load\n"));
  EXPECT_THAT(out_, EndsWith("running in play\n"));
  EXPECT_THAT(err_, StartsWith("try.txt:2:1: error: expected 'paused', but the flow is in 'play'"));
}

TEST_F(RunCommand, NothingRunsUnlessEveryStepCanBeRead) {
  EXPECT_EQ(call({"run", "scene.yaml", "save a.json", "wait 5", "--script", "no.txt"}),
            Exit::problem);
  EXPECT_EQ(out_, "");
  EXPECT_THAT(err_, StartsWith("no.txt: error: cannot read the file"));
  EXPECT_THAT(err_, HasSubstr("<steps>:2:6: error: '5' is no duration"));
}

TEST_F(RunCommand, AStepThatWasSplitIntoArgumentsGetsAHint) {
  EXPECT_EQ(call({"run", "scene.yaml", "send", "pause"}), Exit::problem);
  EXPECT_THAT(err_,
              EndsWith("note: each step is one argument, so quote it, as in \"send pause\"\n"));
}

TEST_F(RunCommand, AScriptMayBeUtf16AndComesBeforeTheArguments) {
  std::string script = "\xff\xfe";
  for (const char letter : std::string{"succeed load\r\n"}) script += {letter, '\0'};
  folder_.write("try.txt", script);
  EXPECT_EQ(call({"run", "scene.yaml", "expect play", "--script", "try.txt"}), Exit::fine) << err_;
}

TEST_F(RunCommand, TheSeedDecidesARandomTransition) {
  folder_.write("coin.yaml",
                "states: {a: {on: {toss: {random: {heads: 1, tails: 1}}}}, "
                "heads: {final: true}, tails: {final: true}}");
  EXPECT_EQ(call({"run", "coin.yaml", "send toss", "expect tails"}), Exit::fine);
  EXPECT_EQ(call({"run", "coin.yaml", "--seed", "3", "send toss", "expect heads"}), Exit::fine);
}

TEST_F(RunCommand, AScriptGivesItsSeedUnlessTheCallGivesOne) {
  folder_.write("coin.yaml",
                "states: {a: {on: {toss: {random: {heads: 1, tails: 1}}}}, "
                "heads: {final: true}, tails: {final: true}}");
  const std::string script = "# a bug\r\n  # with seed 3\r\nsend toss\r\n";
  folder_.write("try.txt", script);
  EXPECT_EQ(call({"run", "coin.yaml", "--script", "try.txt", "expect heads"}), Exit::fine);
  EXPECT_EQ(call({"run", "coin.yaml", "# with seed 3", "send toss", "expect heads"}), Exit::fine);
  EXPECT_EQ(call({"run", "coin.yaml", "--json"}, script + "expect heads"), Exit::fine);
  EXPECT_EQ(call({"run", "coin.yaml", "--script", "try.txt", "--seed", "0", "expect tails"}),
            Exit::fine);
  EXPECT_EQ(call({"run", "coin.yaml", "--seed", "0"}, script + "expect tails"), Exit::fine);
}

TEST_F(RunCommand, ASaveIsRestoredInAnotherRunWithItsTimeLeft) {
  EXPECT_EQ(call({"run", "scene.yaml", "succeed load", "wait 50s", "save é.json"}), Exit::fine);
  EXPECT_EQ(call({"run", "scene.yaml", "send quit", "restore é.json", "wait 9s", "expect play",
                  "wait 1s", "expect over"}),
            Exit::fine)
      << err_;
}

TEST_F(RunCommand, ReloadSwapsTheFlowAndAWrongFileFailsTheStep) {
  folder_.write("new.yaml", "states: {load: {run: Load, success: fresh}, fresh: {final: true}}");
  EXPECT_EQ(call({"run", "scene.yaml", "reload new.yaml", "succeed load", "expect fresh"}),
            Exit::fine);
  folder_.write("new.yaml", "states: {load: {then: nowhere}}");
  EXPECT_EQ(call({"run", "scene.yaml", "reload new.yaml"}), Exit::problem);
  EXPECT_THAT(err_, StartsWith("new.yaml:1:"));
}

TEST_F(RunCommand, ThePromptShowsWhatCanHappenAndTakesANumber) {
  EXPECT_EQ(call({"run", "scene.yaml"}, "succeed load\n1\nquit\nsend quit\n", true), Exit::fine);
  EXPECT_THAT(out_, EndsWith(R"(  at 0s: running in play
    1) send pause -> paused
    2) send quit -> over
    3) succeed play
    4) fail play
    5) wait 60s
    6) set is_dead true
> send pause
  suspend play
  enter paused
  at 0s: running in paused
    1) send pause -> play
    2) send quit -> over
> )"));
}

TEST_F(RunCommand, ThePromptGoesOnAfterAMistakeWhichFailsOnlyPipedInput) {
  const std::string input = "sned\n99\nsend quit\n";
  EXPECT_EQ(call({"run", "scene.yaml"}, input, true), Exit::fine);
  EXPECT_THAT(err_, HasSubstr("did you mean 'send'?"));
  EXPECT_THAT(err_, HasSubstr("no step has the number 99"));
  EXPECT_THAT(out_, HasSubstr("succeeded in over\n  Nothing more can happen.\n"));
  EXPECT_EQ(call({"run", "scene.yaml", "--json"}, input), Exit::problem);
  EXPECT_EQ(std::ranges::count(out_, '\n'), 2);
}

/// Takes some lines, as a pipe does whose reader then leaves.
class ClosingPipe : public std::streambuf {
 public:
  explicit ClosingPipe(int lines) : lines_(lines) {}

 private:
  int_type overflow(int_type letter) override {
    if (lines_ == 0) return traits_type::eof();
    if (letter == '\n') --lines_;
    return letter;
  }

  int lines_;
};

TEST_F(RunCommand, EveryCommandEndsOnceItsOutputHasClosed) {
  folder_.write("try.txt", "wait 1s\nsave late.json\n");
  for (const Lines& arguments :
       std::vector<Lines>{{"run", "scene.yaml", "--json"},
                          {"run", "scene.yaml"},
                          {"run", "scene.yaml", "--json", "--script", "try.txt"},
                          {"check", "scene.yaml", "scene.yaml", "missing.yaml"},
                          {"explore", "scene.yaml", "--runs", "1"},
                          {"draw", "scene.yaml"},
                          {"--help"}}) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    std::istringstream in{"wait 1s\nsave late.json\n"};
    ClosingPipe pipe{1};
    std::ostream out{&pipe};
    std::ostringstream err;
    EXPECT_EQ(sceneflow::cli::run_program(arguments, {in, out, err}), Exit::problem);
    EXPECT_EQ(err.str(), "error: cannot write to standard output\n");
    EXPECT_FALSE(std::filesystem::exists("late.json"));
  }
}

TEST_F(RunCommand, ThePromptEndsAtAMistakeThatItCannotReport) {
  std::istringstream in{"sned\nsave late.json\n"};
  std::ostringstream out;
  ClosingPipe pipe{0};
  std::ostream err{&pipe};
  EXPECT_EQ(sceneflow::cli::run_program({"run", "scene.yaml"}, {in, out, err}), Exit::problem);
  EXPECT_FALSE(std::filesystem::exists("late.json"));
}

TEST_F(RunCommand, AVersion1FlowSaveAndScriptStillOpen) {
  std::filesystem::current_path(fixture("../version1"));
  EXPECT_EQ(call({"run", "flow.yaml", "--script", "script.txt", "--json"}), Exit::fine) << err_;
  EXPECT_THAT(out_, EndsWith(R"("active":["over"],"status":"succeeded"})"
                             "\n"));
}

}  // namespace
}  // namespace run_test

#include <cstdlib>

#include "cli/program.hpp"

namespace commands_test {
namespace {

using namespace cli_support;
using std::filesystem::exists;

TEST_F(Program, AWrongCallIsStatus2AndChangesNothing) {
  const std::vector<Lines> calls{{},
                                 {"chekc", "scene.yaml"},
                                 {"check"},
                                 {"check", "scene.yaml", "--fast"},
                                 {"run", "scene.yaml", "--seed", "-1"},
                                 {"draw", "scene.yaml", "--format", "gif"},
                                 {"draw", "scene.yaml", "--format", "mermaid", "-o", "a.svg"},
                                 {"draw", "scene.yaml", "-o", "other.yaml"},
                                 {"convert", "scene.yaml"},
                                 {"convert", "scene.yaml", "-o", "a.txt"},
                                 {"convert", "scene.yaml", "-o", "./scene.yaml"}};
  for (const Lines& arguments : calls) {
    EXPECT_EQ(call(arguments), Exit::wrong_call) << testing::PrintToString(arguments);
    EXPECT_EQ(out_, "");
    EXPECT_NE(err_, "");
  }
  EXPECT_EQ(text_of("scene.yaml"), scene);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{"."}, {}), 1);
}

TEST_F(Program, HelpAndTheVersionGoToStandardOutput) {
  EXPECT_EQ(call({"run", "--help"}), Exit::fine);
  EXPECT_THAT(out_, HasSubstr("send NAME [TEXT]"));
  EXPECT_EQ(call({"--version"}), Exit::fine);
  EXPECT_EQ(out_, "sceneflow " SCENEFLOW_VERSION "\n");
}

TEST_F(Program, CheckReportsOnEveryFile) {
  folder_.write("bad.yaml", "states: {a: {on: {go: b}}}");
  EXPECT_EQ(call({"check", "bad.yaml", "missing.yaml", "scene.yaml"}), Exit::problem);
  EXPECT_THAT(err_, StartsWith("bad.yaml:1:23: error: there is no state 'b'"));
  EXPECT_THAT(err_, HasSubstr("missing.yaml: error: cannot read the file"));
  EXPECT_EQ(out_, "scene.yaml: ok, 4 states\n");
}

TEST_F(Program, AFileMayBeNamedLikeACommand) {
  folder_.write("run", scene);
  EXPECT_EQ(call({"check", "scene.yaml", "run"}), Exit::fine) << err_;
  EXPECT_THAT(out_, EndsWith("run: ok, 4 states\n"));
}

TEST_F(Program, AWarningFailsOnlyAStrictCheck) {
  folder_.write("lost.yaml", "states: {a: {final: true}, b: {final: true}}");
  EXPECT_EQ(call({"check", "lost.yaml"}), Exit::fine);
  EXPECT_THAT(err_, HasSubstr("warning"));
  EXPECT_EQ(call({"check", "--strict", "lost.yaml"}), Exit::problem);
  EXPECT_EQ(call({"check", "--strict", "scene.yaml"}), Exit::fine);
}

TEST_F(Program, DrawTakesItsFormatFromTheOptionOrElseTheFilesEnding) {
  const auto flow = parsed(scene).value();
  EXPECT_EQ(call({"draw", "scene.yaml"}), Exit::fine);
  EXPECT_EQ(out_, to_dot(flow));
  EXPECT_EQ(call({"draw", "scene.yaml", "--format", "mermaid"}), Exit::fine);
  EXPECT_EQ(out_, to_mermaid(flow));
  EXPECT_EQ(call({"draw", "scene.yaml", "-o", "a.MMD"}), Exit::fine);
  EXPECT_EQ(text_of("a.MMD"), to_mermaid(flow));
}

TEST_F(Program, DrawShowsAChartWhoseScriptsCannotBeRunAndWarns) {
  const std::string states = R"(<script>var n</script><state id='a'>
<invoke><content><scxml/></content></invoke>
<transition event='e' cond='f(n)  &lt; 2' target='b'><assign location='n.x' expr='[]'/>
<script>g("&lt;b>");</script><send eventexpr='n' delay='1s'/></transition></state>)";
  folder_.write("a.scxml", chart(states + "<final id='b'><donedata/></final>"));
  EXPECT_EQ(call({"check", "a.scxml"}), Exit::problem);
  EXPECT_EQ(call({"draw", "a.scxml"}), Exit::fine);
  EXPECT_THAT(out_,
              HasSubstr("< e [f(n) &lt; 2] <br/> / n.x = [], <br/> g(&quot;&lt;b&gt;&quot;);, "
                        "<br/> send n in 1s <br/>>"));
  EXPECT_THAT(err_, StartsWith("a.scxml:2:1: warning: <script> needs a script engine"));
  EXPECT_THAT(err_, EndsWith("this chart cannot be run; its scripts are drawn as text\n"));

  folder_.write("a.scxml", chart(states));
  EXPECT_EQ(call({"draw", "a.scxml"}), Exit::problem);
  EXPECT_THAT(err_, HasSubstr("error: there is no state 'b'"));
}

TEST_F(Program, ConvertKeepsAFlowThatAScriptRunsInReach) {
  folder_.write("outer.yaml",
                "sceneflow: 2\nstates: {a: {script: [{any: {flow: scene.yaml}}], final: true}}");
  folder_.write("far/note", "");
  EXPECT_EQ(call({"convert", "outer.yaml", "-o", "far/outer.scxml"}), Exit::fine);
  EXPECT_THAT(text_of("far/outer.scxml"), HasSubstr(R"(flow:file="../scene.yaml")"));
  EXPECT_EQ(call({"check", "far/outer.scxml"}), Exit::fine) << err_;
}

#ifndef _WIN32
/// Puts a script of ours in the place of Graphviz.
class WithOurDot : public Program {
 protected:
  WithOurDot() { setenv("PATH", folder_.name_of("bin").c_str(), 1); }
  ~WithOurDot() override { setenv("PATH", path_.c_str(), 1); }

  void install_dot(const std::string& script) {
    folder_.write("bin/dot", "#!/bin/sh\n" + script);
    std::filesystem::permissions("bin/dot", std::filesystem::perms::owner_all);
  }

  std::string path_ = std::getenv("PATH");
};

TEST_F(WithOurDot, GraphvizGetsTheGraphAndNeverTheFilesName) {
  install_dot("echo \"$@\"; /bin/cat");
  const std::string name = "a $(b); 'c'.SVG";
  EXPECT_EQ(call({"draw", "scene.yaml", "-o", name}), Exit::fine) << err_;
  EXPECT_EQ(text_of(name), "-Tsvg\n" + to_dot(parsed(scene).value()));
}

TEST_F(WithOurDot, IfGraphvizIsMissingOrFailsTheOldImageStays) {
  folder_.write("a.png", "old");
  EXPECT_EQ(call({"draw", "scene.yaml", "-o", "a.png"}), Exit::problem);
  EXPECT_THAT(err_, HasSubstr("install Graphviz"));
  install_dot("echo half; exit 1");
  EXPECT_EQ(call({"draw", "scene.yaml", "-o", "a.png"}), Exit::problem);
  EXPECT_EQ(text_of("a.png"), "old");
}
#endif

TEST_F(Program, AFlowSurvivesConvertingThereAndBack) {
  EXPECT_EQ(call({"convert", "scene.yaml", "-o", "a.scxml"}), Exit::fine);
  EXPECT_THAT(text_of("a.scxml"), HasSubstr("<scxml"));
  EXPECT_EQ(call({"convert", "a.scxml", "-o", "b.YML"}), Exit::fine);
  EXPECT_EQ(text_of("b.YML"), as_yaml(scene));
}

TEST_F(Program, AFlowConvertedIntoAnotherFolderStillFindsWhatItIncludes) {
  folder_.write("in/outer.yaml", "states: {a: {flow: ../in/inner.yaml, final: true}}");
  folder_.write("in/inner.yaml", scene);
  folder_.write("out/deep/keep", "");
  EXPECT_EQ(call({"convert", "in/outer.yaml", "-o", "out/deep/a.yaml"}), Exit::fine) << err_;
  EXPECT_THAT(text_of("out/deep/a.yaml"), HasSubstr(R"(flow: "../../in/inner.yaml")"));
  EXPECT_EQ(call({"check", "out/deep/a.yaml"}), Exit::fine) << err_;
}

TEST_F(Program, WhatYamlCannotSayIsRefusedAndNoFileIsWritten) {
  folder_.write("a.scxml", chart("<state id='a'><onentry><raise event='e'/></onentry></state>"));
  EXPECT_EQ(call({"convert", "a.scxml", "-o", "a.yaml"}), Exit::problem);
  EXPECT_THAT(err_, HasSubstr("raise"));
  EXPECT_FALSE(exists("a.yaml"));
}

TEST_F(Program, ExploreGivesTheShortestScriptToEachStateAndNamesTheRest) {
  folder_.write("door.yaml", R"(states:
  shut: {on: {push: {if: has_key, to: open}, kick: {if: false, to: broken}}}
  open: {run: Swing, then: over}
  broken: {final: true}
  over: {final: true}
)");
  EXPECT_EQ(call({"explore", "door.yaml", "--runs", "5"}), Exit::fine) << out_;
  EXPECT_THAT(out_, StartsWith(R"(shut: at the start
open:
    set has_key true
    send push
broken: not reached
over:
    set has_key true
    send push
)"));
}

TEST_F(Program, ExploreFindsAMissingFaultRouteIfItMayFailAnything) {
  folder_.write("hopeful.yaml", "states: {load: {run: Load, success: over}, over: {final: true}}");
  EXPECT_EQ(call({"explore", "hopeful.yaml", "--runs", "5"}), Exit::fine);
  EXPECT_EQ(call({"explore", "hopeful.yaml", "--runs", "5", "--fail-anything"}), Exit::problem);
  EXPECT_THAT(out_, HasSubstr("\n    fail load\n"));
}

TEST_F(Program, ExploreGoesThroughIncludedFlows) {
  folder_.write("town.yaml", "states: {shop: {flow: shop.yaml, success: out}, out: {final: true}}");
  folder_.write("shop.yaml", R"(states:
  counter: {on: {buy: {if: is_rich, to: pay}, steal: jail}}
  pay: {flow: pay.yaml, success: door}
  jail: {}
  door: {final: true}
)");
  folder_.write("pay.yaml", "states: {count: {run: Count, success: paid}, paid: {final: true}}");
  EXPECT_EQ(call({"explore", "town.yaml", "--runs", "5"}), Exit::problem);
  const std::string to_pay = "    set is_rich true\n    send buy\n";
  const std::string to_end = to_pay + "    succeed count\n";
  EXPECT_EQ(out_, "shop: at the start\nout:\n" + to_end + "shop/counter: at the start\n" +
                      "shop/pay:\n" + to_pay + "shop/jail:\n    send steal\n" + "shop/door:\n" +
                      to_end + "shop/pay/count:\n" + to_pay + "shop/pay/paid:\n" + to_end + R"(
Stuck in shop/jail: nothing was found that leads from here to the end
    send steal
Covered 2 of 2 states and 1 of 1 transitions.
Covered 4 of 4 states and 3 of 3 transitions in shop.
Covered 2 of 2 states and 1 of 1 transitions in shop/pay.
)");
}

TEST_F(Program, ExploreFailsWhereTheFlowCanGetStuck) {
  folder_.write("maze.yaml", R"(states:
  gate: {on: {leave: out, enter: left}}
  left: {on: {turn: right}}
  right: {on: {turn: left}}
  out: {final: true}
)");
  EXPECT_EQ(call({"explore", "maze.yaml", "--runs", "5"}), Exit::problem);
  EXPECT_THAT(out_, HasSubstr("\n    send enter\nCovered 4 of 4 states"));
}

}  // namespace
}  // namespace commands_test

#include "files/support.hpp"
#include "files/yaml/writer.hpp"

namespace scxml_problems_test {
namespace {

using namespace files_support;

TEST(ScxmlProblems, ScriptsAreRefusedByElementAndLine) {
  EXPECT_THAT(problems_of(chart("<datamodel><data id='n'>[1]</data></datamodel>\n"
                                "<state id='a'><onentry><script>n = 1</script>\n"
                                "<foreach array='n' item='i'/></onentry>\n"
                                "<final><donedata/></final></state>")),
              ElementsAre(testing::StartsWith("2:12: this needs a script engine"),
                          testing::StartsWith("3:24: this <script> needs a script engine"),
                          testing::StartsWith("4:1: <foreach> needs a script engine"),
                          testing::StartsWith("5:8: <donedata> needs a script engine")));
}

TEST(ScxmlProblems, NothingIsIgnoredInSilence) {
  const auto in_state = [](const std::string& body) {
    return problems_of(chart("<state id='a'>\n" + body + "</state>"));
  };
  EXPECT_THAT(
      in_state("<transition evnt='x'/>"),
      ElementsAre("3:13: <transition> cannot have the attribute 'evnt'; did you mean 'event'?"));
  EXPECT_THAT(in_state("<transition event='x' event='y'/>"),
              ElementsAre("3:23: the attribute 'event' is given twice"));
  EXPECT_THAT(in_state("<transition event='x' type='inner'/>"),
              OnlyProblem("3:23: 'inner' is none of"));
  EXPECT_THAT(in_state("<raise event='x'/>"), ElementsAre("3:1: <raise> cannot stand in <state>"));
  EXPECT_THAT(in_state("words"), ElementsAre("3:1: <state> cannot hold text"));
  EXPECT_THAT(in_state("<onexit><raise/></onexit>"),
              ElementsAre("3:9: <raise> needs the attribute 'event'"));
  EXPECT_THAT(in_state("<onexit><send event='x' delay='5'/></onexit>"),
              OnlyProblem("3:25: a duration needs a unit"));
  EXPECT_THAT(in_state("<onexit><send event='x' target='#_child'/></onexit>"),
              OnlyProblem("3:9: a chart can only <send> to itself"));
  EXPECT_THAT(in_state("<qt:info/>"), OnlyProblem("3:1: the prefix 'qt' is not declared"));
}

TEST(ScxmlProblems, BehaviourFromAnotherNamespaceIsWarnedOfAndLayoutIsNot) {
  const auto flow = parsed(chart(R"(<state id='a' xmlns:x='urn:x'><x:box/>
      <onentry><x:play/></onentry>
      <onexit><if cond='true'><x:stop/></if></onexit>
      <transition event='e' target='a'><x:editorinfo/><x:beep/></transition>
      <invoke src='Load'><x:level/></invoke>
      <x:onentry/></state>)"));
  Lines warnings;
  for (const sceneflow::Problem& warning : flow.warnings()) {
    warnings.push_back(std::to_string(warning.line) +
                       warning.message.substr(0, warning.message.find(" is from another")));
  }
  EXPECT_THAT(warnings,
              ElementsAre("3<x:play>", "4<x:stop>", "5<x:beep>", "6<x:level>", "7<x:onentry>"));
  EXPECT_TRUE(flow);
}

TEST(ScxmlProblems, MalformedXmlIsRefusedWithItsPlace) {
  EXPECT_THAT(problems_of(chart("<state>\n</final>")), OnlyProblem("3:3: this is not valid XML"));
  EXPECT_THAT(problems_of(chart("<state id=“a”/>")), ElementsAre(HasSubstr("straight quotes")));
  EXPECT_THAT(problems_of(chart("<state/>") + "\n<scxml/>"),
              OnlyProblem("3:1: this stands outside"));
  EXPECT_THAT(problems_of("<svg/>"), OnlyProblem("1:1: the root element must be <scxml"));
  EXPECT_THAT(problems_of("<!DOCTYPE scxml [<!ENTITY a 'b'>]><scxml/>"),
              ElementsAre(HasSubstr("DOCTYPE")));
}

TEST(ScxmlProblems, YamlWarnsWhereACommandWouldStartEarlier) {
  EXPECT_EQ(as_yaml(chart("<state id='a'><invoke src='Load'/></state>")),
            "sceneflow: 1\nstates:\n  a: {run: Load}\n");
  const std::string nested = chart("<state id='a'><invoke src='Load'/><state id='b'/></state>");
  EXPECT_THAT(sceneflow::detail::write_yaml(parsed(nested).value()).message(),
              HasSubstr("2:8: warning: in YAML, the commands of 'a' start as it is entered"));
  EXPECT_THAT(as_yaml(nested), testing::StartsWith("# warning: in YAML, the commands of 'a'"));
}

TEST(ScxmlProblems, WhatYamlCannotSayIsRefusedByName) {
  const auto flow =
      parsed(chart("<state id='a'><onentry><send event='x' delay='1s'/></onentry>\n"
                   "<transition cond='ready' target='b'/>\n"
                   "<transition event='done.state.a' target='b'/></state><final id='b'/>"));
  EXPECT_THAT(problems_in(sceneflow::detail::write_yaml(flow.value())),
              ElementsAre(testing::StartsWith("2:24: YAML cannot say SCXML's <send>"),
                          testing::StartsWith("3:1: YAML cannot say a transition without an event"),
                          testing::StartsWith("4:1: YAML cannot say that 'done.state.a' takes")));
}

}  // namespace
}  // namespace scxml_problems_test

#include <sceneflow/tracer.hpp>

#include "files/support.hpp"
#include "files/yaml/writer.hpp"

namespace data_model_test {
namespace {

using namespace files_support;
using namespace std::chrono_literals;
using sceneflow::Args;

sceneflow::Registry<Lines> registry() {
  sceneflow::Registry<Lines> made;
  made.guard("open", [](Lines&) { return true; }).guard("door-shut", [](Lines&) { return false; });
  made.command("Greet", [](sceneflow::Context<Lines>& self, const Args& args) -> sceneflow::Task {
    for (const Args& item : args.items()) {
      self.controller().push_back(std::string{item.key()} + '=' + item.as<std::string>());
    }
    co_return sceneflow::success();
  });
  return made;
}

/// What a chart's commands log in its first second, and then its variable `out`. Checks that what
/// our writer makes of it does the same.
Lines played(const std::string& body) {
  const auto flow = parse_flow(chart(body), registry()).value();
  const auto copy = parse_flow(to_scxml(flow), registry()).value();
  EXPECT_EQ(to_scxml(copy), to_scxml(flow));
  std::array<Lines, 2> logs;
  for (Lines& log : logs) {
    sceneflow::Loop loop;
    sceneflow::StateMachine<Lines> machine{loop, &log == logs.data() ? flow : copy, log};
    machine.start();
    loop.advance(1s);
    log.push_back(machine.var<std::string>("out"));
  }
  EXPECT_EQ(logs[0], logs[1]);
  return logs[0];
}

std::string with_data(const std::string& data, const std::string& state) {
  return "<datamodel><data id='out' expr='\"\"'/>" + data + "</datamodel>\n<state id='a'>" + state +
         "</state>";
}

std::string add(const std::string& expression) {
  return "<assign location='out' expr=\"out + (" + expression + ") + ';'\"/>";
}

std::string on_entry(const std::string& actions) { return "<onentry>" + actions + "</onentry>"; }

TEST(ScxmlData, ARegionThatGoesToItselfLeavesItsParallelOnlyIfItSaysSo) {
  const auto body = [](const std::string& attribute) {
    return with_data(
        "", "<parallel id='p'>" + on_entry(add("'p'") + "<send event='go' delay='1s'/>") +
                "<state id='one'>" + on_entry(add("'one'")) +
                "<transition event='go' target='one' xmlns:flow='urn:sceneflow:1' " + attribute +
                "/></state><state id='two'>" + on_entry(add("'two'")) + "</state></parallel>");
  };
  EXPECT_EQ(played(body("")), Lines{"p;one;two;one;two;"});
  EXPECT_EQ(played(body("flow:reenter='false'")), Lines{"p;one;two;one;two;"});
  EXPECT_EQ(played(body("flow:reenter='true'")), Lines{"p;one;two;p;one;two;"});

  const auto unsaid = parse_flow(chart(body("")), registry());
  EXPECT_THAT(unsaid.message(),
              testing::HasSubstr("restarts the regions of 'p' and does not leave"));
  EXPECT_THAT(sceneflow::detail::write_yaml(unsaid.value()).message(),
              testing::HasSubstr("a region that goes to itself"));
  EXPECT_EQ(parse_flow(chart(body("flow:reenter='false'")), registry()).message(), "");
}

TEST(ScxmlData, OnlyTheStartOfAChartWithDataRestsBeforeWhatItSends) {
  const std::string states =
      "<state id='a'><onentry><send event='go'/></onentry><transition event='go' target='b'/>"
      "</state><state id='b'><transition event='back' target='a'/></state>";
  for (const std::string data : {"", "<datamodel><data id='n' expr='1'/></datamodel>"}) {
    Lines log;
    sceneflow::Loop loop;
    sceneflow::StateMachine<Lines> machine{
        loop, parse_flow(chart(data + states), registry()).value(), log};
    machine.start();
    EXPECT_TRUE(machine.is_in(data.empty() ? "b" : "a"));
    loop.advance(1ns);
    EXPECT_TRUE(machine.is_in("b"));
    machine.send("back");
    EXPECT_TRUE(machine.is_in("b"));
  }
}

TEST(ScxmlData, TheManualsChartCountsHerbs) {
  Lines game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Lines> machine{
      loop, load_flow(fixture("counter.scxml"), registry()).value(), game};
  machine.start();
  for (const char* item : {"herb", "stone", "herb"}) {
    machine.send(sceneflow::Event{"picked", std::string{item}});
  }
  EXPECT_EQ(machine.var<double>("herbs"), 2);
  machine.send(sceneflow::Event{"picked", std::string{"herb"}});
  EXPECT_TRUE(machine.finished());
}

TEST(ScxmlData, ValuesAreNumbersBooleansAndTextsInTheOrderOfTheFile) {
  EXPECT_THAT(played("<state id='a'><state id='b'><datamodel><data id='n' expr='7'/></datamodel>" +
                     on_entry(add("half") + add("flag") + add("words") + add("json")) +
                     "</state></state><datamodel><data id='half' expr='n / 2'/><data id='flag'>true"
                     "</data><data id='words'> it's\n  here </data><data id='json'>\" 1\"</data>"
                     "<data id='out' expr=\"''\"/></datamodel>"),
              ElementsAre("3.5;true;it's here; 1;"));
}

TEST(ScxmlData, AVariableWithoutAValueTakesTheTypeOfWhatIsAssigned) {
  EXPECT_THAT(played(with_data("<data id='n'/>",
                               on_entry("<assign location='n'>2</assign>" + add("n * 2")))),
              ElementsAre("4;"));
}

TEST(ScxmlData, AnEventCarriesItsParametersOrItsContent) {
  const std::string sends =
      "<send event='map' namelist='n' delayexpr=\"'10ms'\"><param name='twice' expr='n * 2'/>"
      "<param name='same' location='n'/></send><assign location='n' expr='5'/>"
      "<send eventexpr=\"'one'\"><content>a  text</content></send>"
      "<send event='one' target='#_internal'><content expr='n + 1'/></send>";
  EXPECT_THAT(
      played(with_data("<data id='n' expr='3'/>",
                       on_entry(sends) + "<transition event='one'>" +
                           add("_event.name + ' ' + _event.data") +
                           "</transition><transition event='map' cond='_event.data.n === 3'>" +
                           add("'' + _event.data.twice + _event.data.same") + "</transition>")),
      ElementsAre("one 6;one a text;63;"));
}

TEST(ScxmlData, ARegisteredGuardHidesAVariableAndMayHaveAHyphen) {
  const auto when = [](const std::string& condition) {
    return "<if cond='" + condition + "'>" + add("1") + "<else/>" + add("0") + "</if>";
  };
  EXPECT_THAT(played(with_data(
                  "<data id='open' expr='false'/><data id='n' expr='1'/>",
                  on_entry(when("open") + when("!door-shut &amp;&amp; n > 0") +
                           when("door-shut || n-1 !== 0") + when("(n > 1) &amp;&amp; In(\"a\")")))),
              ElementsAre("1;1;0;0;"));
}

TEST(ScxmlData, AnInvokeGetsItsParametersAsArgs) {
  EXPECT_THAT(
      played(with_data("<data id='n' expr='3'/>",
                       "<invoke src='Greet' namelist='n'><param name='price' expr=\"'$n'\"/>"
                       "</invoke><invoke src='Greet' xmlns:f='urn:sceneflow:1'>"
                       "<f:args>{old: $n}</f:args></invoke>")),
      testing::UnorderedElementsAre("n=3", "price=$n", "old=$n", ""));
}

TEST(ScxmlData, ATransitionReadsTheNameOfAnInvokesEndAndOfAnError) {
  const std::string note = add("_event.name") + "</transition>";
  EXPECT_THAT(played(with_data("", "<invoke id='i' src='Greet'/><transition event='*'>" + note)),
              ElementsAre("done.invoke.i;"));
  EXPECT_THAT(played(with_data("", on_entry(add("1 / 0")) + "<transition event='error'>" + note)),
              ElementsAre("error.execution;"));
}

TEST(ScxmlData, AMistakeInAListOfGuardsHasItsOwnColumn) {
  EXPECT_THAT(
      problems_of(
          "<scxml xmlns:f='urn:sceneflow:1' f:version='2'><state>\n"
          "<transition cond='(1 &lt; 2) &amp;&amp; g &amp;&amp; (1 = 2)'/></state></scxml>"),
      OnlyProblem("2:57: '=' is no operator"));
}

TEST(ScxmlData, ALogIsEvaluatedOnlyWhereItCanBe) {
  const auto logged = [](const std::string& data) {
    const auto flow = parsed(
        chart(data + "<state>" + on_entry("<log expr='1 + 1'/><log expr='f(n)'/>") + "</state>"));
    NoGame game;
    sceneflow::Loop loop;
    sceneflow::StateMachine<NoGame> machine{loop, flow.value(), game};
    Lines log;
    const sceneflow::Tracer tracer{machine, [&](std::string_view line) {
                                     if (const auto at = line.find("log "); at != line.npos) {
                                       log.emplace_back(line.substr(at + 4));
                                     }
                                   }};
    machine.start();
    return log;
  };
  EXPECT_THAT(logged(""), ElementsAre("1 + 1", "f(n)"));
  EXPECT_THAT(logged("<datamodel><data id='n'/></datamodel>"), ElementsAre("2", "f(n)"));
}

TEST(ScxmlData, WhatIsBeyondTheSubsetIsRefusedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"<assign location='cont' expr='1'/>",
       "4:19: there is no variable 'cont'; did you mean 'count'?"},
      {"<assign location='count'/>", "4:1: <assign> needs the attribute 'expr'"},
      {"<assign location='count' expr='true'/>",
       "4:32: 'count' was declared as a number, so it cannot be set to a boolean"},
      {"<if cond='1 &lt; 2 &amp;&amp; count = 1'/>", "4:37: '=' is no operator"},
      {"<if cond='Math.abs(count) > 1'/>", "4:11: an expression calls no functions"},
      {"<send event='e' delayexpr='count'/>", "4:28: this needs a script engine; 'delayexpr' may"},
      {"<send event='e' eventexpr='\"f\"'/>", "4:28: 'eventexpr' cannot stand beside 'event'"},
      {"<send event='e' idlocation='count'/>",
       "4:17: <send> cannot have the attribute 'idlocation'"},
      {"<send event='e' target='#_parent' delay='1s'/>", "4:1: a chart can only <send> to itself"},
      {"<send event='e'><param name='a'/></send>",
       "4:17: <param> needs either 'expr' or 'location'"},
      {"<send event='e' namelist='count count'/>", "4:27: the parameter 'count' is given twice"},
      {"<send event='e' namelist='count'><content>1</content></send>",
       "4:34: this <send> already has"},
      {"<send event='e'><content>{\"a\": 1}</content></send>", "4:17: this needs a script engine"},
      {"<call xmlns='urn:sceneflow:1' action='a'/>",
       "4:1: <flow:call> is part of version 2 of the format; write flow:version=\"2\" on <scxml>"}};
  for (const auto& [action, expected] : cases) {
    EXPECT_THAT(
        problems_of(chart(with_data("<data id='count' expr='0'/>", on_entry('\n' + action)))),
        OnlyProblem(expected));
  }
  EXPECT_THAT(problems_of(chart(
                  with_data("", "<invoke src='A'>\n<param name='a' expr='1 + 1'/></invoke>"))),
              OnlyProblem("4:23: '1 + 1' is neither a variable nor a plain value"));
  EXPECT_THAT(problems_of("<scxml binding='late'><state><datamodel>\n<data id='n' expr='1'/>"
                          "</datamodel></state></scxml>"),
              OnlyProblem("2:20: with binding=\"late\", only the chart's own <data>"));
}

TEST(ScxmlData, YamlSaysTheSameOrWhatItCannot) {
  EXPECT_EQ(as_yaml(chart("<datamodel><data id='n' expr='1'/></datamodel><state id='a'>"
                          "<transition event='e' cond='n !== 2 || !In(\"a\")'>"
                          "<assign location='n' expr='n / 2'/>"
                          "<send event='f' target='#_parent' namelist='n'/></transition></state>")),
            "sceneflow: 2\nvars: {n: 1.0}\nstates:\n  a:\n    on:\n      e:\n"
            "        if: \"n != 2.0 or not in a\"\n        set: {n: n / 2.0}\n"
            "        send_up: {f: {n: $n}}\n");
  const auto flow = parsed(chart(
      with_data("<data id='n'/>", on_entry("<send event='e'><content expr='1 + 1'/></send>"))));
  EXPECT_THAT(problems_in(sceneflow::detail::write_yaml(flow.value())),
              ElementsAre(HasSubstr("that 'n' has no first value"),
                          HasSubstr("an expression in an event's data")));
}

}  // namespace
}  // namespace data_model_test

#include "files/support.hpp"
#include "files/yaml/writer.hpp"

namespace scxml_test {
namespace {

using namespace files_support;
using namespace std::chrono_literals;

/// Runs a chart, and checks that what our writer makes of it runs the same way.
class Played {
 public:
  explicit Played(const std::string& body) {
    for (const char* name : {"in", "out", "x", "y", "z"}) {
      registry_.action(name, [name](Lines& log) { log.emplace_back(name); });
    }
    registry_.guard("yes", [](Lines&) { return true; });
    registry_.command("Load", [](sceneflow::Context<Lines>& self) -> sceneflow::Task {
      co_await self.wait(1s);
      co_return sceneflow::success();
    });
    registry_.command("Slow", [](sceneflow::Context<Lines>& self) -> sceneflow::Task {
      co_await self.wait(2s);
      co_return sceneflow::success();
    });
    registry_.command("Fail", [](sceneflow::Context<Lines>& self) -> sceneflow::Task {
      co_await self.wait(1s);
      co_return sceneflow::fault("no disk");
    });
    const auto flow = parse_flow(chart(body), registry_).value();
    EXPECT_EQ(to_scxml(parse_flow(to_scxml(flow), registry_).value()), to_scxml(flow));
    machines_.emplace_back(loop_, flow, logs_[0]).start();
    machines_.emplace_back(loop_, parse_flow(to_scxml(flow), registry_).value(), logs_[1]).start();
  }

  std::string active() {
    EXPECT_EQ(active_in(machines_[0]), active_in(machines_[1]));
    return active_in(machines_[0]);
  }

  std::string after(std::chrono::milliseconds time) {
    loop_.advance(time);
    return active();
  }

  /// The actions that run meanwhile.
  Lines wait(std::chrono::milliseconds time) {
    logs_ = {};
    loop_.advance(time);
    EXPECT_EQ(logs_[0], logs_[1]);
    return logs_[0];
  }

  /// The actions that the event runs.
  Lines send(std::string_view event) {
    logs_ = {};
    for (const auto& machine : machines_) machine.send(event);
    EXPECT_EQ(logs_[0], logs_[1]);
    return logs_[0];
  }

  void reload(const std::string& body) {
    const auto flow = parse_flow(chart(body), registry_).value();
    for (auto& machine : machines_) EXPECT_TRUE(machine.reload(flow));
  }

  void save_and_restore() {
    for (auto& machine : machines_) EXPECT_TRUE(machine.restore(machine.snapshot().value()));
  }

  [[nodiscard]] bool finished() const { return machines_[0].finished(); }

 private:
  sceneflow::Registry<Lines> registry_;
  std::array<Lines, 2> logs_;
  sceneflow::Loop loop_;
  std::vector<sceneflow::StateMachine<Lines>> machines_;
};

constexpr const char* in_and_out =
    "<onentry><script>in</script></onentry><onexit><script>out</script></onexit>";

TEST(Scxml, OnlyAnInternalTransitionToADescendantKeepsItsSource) {
  Played chart{std::string{"<state id='p'>"} + in_and_out + R"(
      <transition event='external' target='b'/>
      <transition event='internal' target='a' type='internal'/>
      <transition event='self' target='p' type='internal'/>
      <transition event='targetless'><script>x</script></transition>
      <state id='a'/><state id='b'/></state>)"};
  EXPECT_THAT(chart.send("external"), ElementsAre("out", "in"));
  EXPECT_THAT(chart.send("targetless"), ElementsAre("x"));
  EXPECT_EQ(chart.active(), "b");
  EXPECT_THAT(chart.send("internal"), IsEmpty());
  EXPECT_EQ(chart.active(), "a");
  EXPECT_THAT(chart.send("self"), ElementsAre("out", "in"));
}

TEST(Scxml, AnInternalTransitionFromAParallelStateLeavesIt) {
  Played chart{std::string{"<parallel id='p'>"} + in_and_out + R"(
      <transition event='go' target='b' type='internal'/>
      <state id='left'><state id='a'/><state id='b'/></state><state id='right'/></parallel>)"};
  EXPECT_THAT(chart.send("go"), ElementsAre("out", "in"));
  EXPECT_EQ(chart.active(), "b right");
}

TEST(Scxml, AnUndelayedSendArrivesAfterRaisedEvents) {
  Played chart{R"(<state id='a'>
      <transition event='go'><send event='x'/><raise event='y'/><send event='z' target='#_internal'/></transition>
      <transition event='x'><script>x</script></transition>
      <transition event='y'><script>y</script></transition>
      <transition event='z'><script>z</script></transition></state>)"};
  EXPECT_THAT(chart.send("go"), ElementsAre("y", "z", "x"));
}

TEST(Scxml, ACancelledSendNeverArrives) {
  Played chart{R"(<state id='a'>
      <onentry><send id='first' event='early' delay='1s'/><send event='late' delay='120s'/></onentry>
      <transition event='cancel'><cancel sendid='first'/></transition>
      <transition event='early' target='b'/><transition event='late' target='c'/></state>
      <state id='b'/><state id='c'/>)"};
  chart.send("cancel");
  EXPECT_EQ(chart.after(119'999ms), "a");
  EXPECT_EQ(chart.after(1ms), "c");
}

TEST(Scxml, ADelayTakesEachUnitOfTheStandard) {
  const std::vector<std::pair<std::string, std::chrono::milliseconds>> delays{
      {"20ms", 20ms}, {".5s", 500ms}, {"2S", 2s}, {"1m", 1min}, {"1.5h", 90min}, {"1.5d", 36h}};
  for (const auto& [text, length] : delays) {
    Played chart{"<state id='a'><onentry><send event='go' delay='" + text +
                 "'/></onentry><transition event='go' target='b'/></state><state id='b'/>"};
    EXPECT_EQ(chart.after(length - 1ms), "a") << text;
    EXPECT_EQ(chart.after(1ms), "b") << text;
  }
  EXPECT_THAT(
      problems_of(chart("<final><onexit><send event='x' delay='999999d'/></onexit></final>")),
      OnlyProblem("2:32: '999999d' is not a duration"));
}

TEST(Scxml, AParallelStateIsDoneOnlyWhenAllRegionsAre) {
  Played chart{R"(<parallel id='p'><transition event='done.state.p' target='next'/>
      <state id='l'><state id='a'><transition event='one' target='a2'/></state><final id='a2'/></state>
      <state id='r'><state id='b'><transition event='two' target='b2'/></state><final id='b2'/></state>
      </parallel><state id='next'/>)"};
  chart.send("one");
  EXPECT_EQ(chart.active(), "a2 b");
  chart.send("two");
  EXPECT_EQ(chart.active(), "next");
}

TEST(Scxml, ATopLevelFinalStateHalts) {
  Played chart{R"(<transition event='*' target='a'/>
      <state id='a'><transition event='go' target='end'><raise event='more'/></transition></state>
      <final id='end'/>)"};
  chart.send("go");
  EXPECT_TRUE(chart.finished());
  EXPECT_EQ(chart.active(), "end");
}

TEST(Scxml, IfRunsTheFirstBranchWhoseConditionHolds) {
  Played chart{R"x(<state id='a'><transition event='go.*'>
      <if cond='!yes'><script>x</script><elseif cond="In('a') &amp;&amp; yes"/><script>y</script>
      <else/><script>z</script></if>
      <if cond='false'><script>x</script><else/><log label='l' expr='1'/><script>z</script></if>
      </transition></state>)x"};
  EXPECT_THAT(chart.send("go"), ElementsAre("y", "z"));
}

TEST(Scxml, DefaultTransitionsRunTheirActions) {
  Played chart{
      R"(<state id='a'><transition event='plain' target='p'/><transition event='back' target='h'/></state>
      <state id='p'><transition event='leave' target='a'/>
      <initial><transition target='c'><script>x</script></transition></initial>
      <history id='h'><transition target='b'><script>y</script></transition></history>
      <state id='b'/><state id='c'/></state>)"};
  EXPECT_THAT(chart.send("back"), ElementsAre("y"));
  EXPECT_EQ(chart.active(), "b");
  chart.send("leave");
  EXPECT_THAT(chart.send("plain"), ElementsAre("x"));
  EXPECT_EQ(chart.active(), "c");
}

TEST(Scxml, DoneInvokeIsTheSuccessOfTheCommand) {
  Played chart{R"(<state id='a'><invoke id='load' srcexpr="'Load'"/>
      <transition event='done.invoke.load' target='b'/></state><state id='b'/>)"};
  EXPECT_EQ(chart.after(999ms), "a");
  EXPECT_EQ(chart.after(1ms), "b");
}

/// Charts in which `transition` stands on the invoking state, above it, inside it and beside it.
Lines around_an_invoke(const std::string& command, const std::string& transition) {
  const std::string open = "<state id='a'><invoke id='job' src='" + command + "'/>";
  return {
      open + transition + "</state>", "<state id='p'>" + transition + open + "</state></state>",
      open + "<state id='c'>" + transition + "</state></state>",
      "<parallel id='p'>" + open + "</state><state id='r'>" + transition + "</state></parallel>"};
}

std::string on(const std::string& events, const std::string& action = "x") {
  return "<transition event='" + events + "'><script>" + action + "</script></transition>";
}

TEST(Scxml, EachDescriptorOfDoneInvokeIsTakenOnceFromAnyActiveState) {
  for (const char* events : {"done.*", "done", "done.invoke.*", "quit done.invoke.job", "*"}) {
    for (const std::string& body : around_an_invoke("Load", on(events))) {
      EXPECT_THAT(Played{body}.wait(1s), ElementsAre("x")) << body;
    }
  }
}

TEST(Scxml, EachDescriptorOfErrorExecutionTakesAFailedInvokeFromAnyActiveState) {
  for (const char* events : {"error.execution", "quit error.*", "*"}) {
    for (const std::string& body : around_an_invoke("Fail", on(events))) {
      Played chart{body};
      EXPECT_THAT(chart.wait(1s), ElementsAre("x")) << body;
      EXPECT_FALSE(chart.finished()) << body;
    }
  }
}

TEST(Scxml, AFaultThatNoEnabledTransitionTakesEndsTheFlow) {
  const std::string others =
      "<transition event='error' cond='!yes'/>" + on("error.communication done");
  for (const std::string& body : around_an_invoke("Fail", others)) {
    Played chart{body};
    EXPECT_THAT(chart.wait(1s), IsEmpty()) << body;
    EXPECT_TRUE(chart.finished()) << body;
  }
}

TEST(Scxml, TheInnermostAndThenTheFirstTransitionTakesAnInvokesEvent) {
  for (const std::string command : {"Load", "Fail"}) {
    const std::string open = "<state id='a'><invoke src='" + command + "'/>";
    const std::string own = on("done.* error", "y") + on("done.invoke error.execution", "z");
    EXPECT_THAT(Played{"<state id='p'>" + on("*") + open + own + "</state></state>"}.wait(1s),
                ElementsAre("y"));
    EXPECT_THAT(Played{open + own + "<state id='c'>" + on("*") + "</state></state>"}.wait(1s),
                ElementsAre("x"));
  }
}

TEST(Scxml, AFinalChildIsNotTheEndOfAnInvoke) {
  Played chart{"<state id='p'>" + on("done.invoke.job", "y") +
               "<state id='a'><invoke id='job' src='Load'/>" + on("done.*") +
               "<state><transition event='go' target='f'/></state><final id='f'/></state></state>"};
  EXPECT_THAT(chart.send("go"), ElementsAre("x"));
}

TEST(Scxml, CompleteChildrenAreNotTheEndOfAnInvokeWhichStillComes) {
  const std::string children = "<state><transition event='go' target='f'/></state><final id='f'/>";
  const std::string invoke = "<invoke id='job' src='Load'/>";
  const std::string own = on("done.invoke.job");
  for (const std::string& body :
       Lines{"<state>" + invoke + own + children + "</state>",
             "<parallel>" + invoke + own + "<state>" + children + "</state></parallel>",
             "<state>" + own + "<state>" + invoke + children + "</state></state>"}) {
    Played chart{body};
    EXPECT_THAT(chart.send("go"), IsEmpty()) << body;
    EXPECT_THAT(chart.wait(1s), ElementsAre("x")) << body;
  }
}

TEST(Scxml, TheEndOfAnInvokeCompletesNoRegion) {
  const auto region = [](const std::string& event, const std::string& invoke) {
    return "<state>" + invoke + "<state><transition event='" + event + "' target='" + event +
           "'/></state><final id='" + event + "'/></state>";
  };
  const std::string invoke = "<invoke src='Load'/>";
  for (const std::string& inside : {region("one", "") + region("two", invoke),
                                    invoke + region("one", "") + region("two", "")}) {
    Played chart{"<parallel id='p'>" + on("done.state.p") + inside + "</parallel>"};
    EXPECT_THAT(chart.wait(1s), IsEmpty()) << inside;
    EXPECT_THAT(chart.send("one"), IsEmpty()) << inside;
    EXPECT_THAT(chart.send("two"), ElementsAre("x")) << inside;
  }
}

std::string two_invokes(const std::string& transitions) {
  return "<state id='a'><invoke id='one' src='Slow'/><invoke id='two' src='Load'/>" + transitions +
         "</state>";
}

TEST(Scxml, EachInvokeOfAStateRaisesItsOwnEvent) {
  const std::string both = on("done.invoke.one", "x") + on("done.invoke.two", "y");
  for (const std::string& body :
       {two_invokes(both), "<state>" + both + two_invokes("") + "</state>"}) {
    EXPECT_THAT(parsed(chart(body)).message(), testing::Not(HasSubstr("is not raised")));
    Played chart{body};
    EXPECT_THAT(chart.wait(1s), ElementsAre("y")) << body;
    EXPECT_THAT(chart.wait(1s), ElementsAre("x")) << body;
  }
  for (const char* events : {"done.invoke", "done.*", "*"}) {
    Played chart{two_invokes(on(events))};
    EXPECT_THAT(chart.wait(1s), ElementsAre("x")) << events;
    EXPECT_THAT(chart.wait(1s), ElementsAre("x")) << events;
  }
}

TEST(Scxml, ASecondInvokeRunsOnThroughAReloadAndEndsOnceAcrossARestore) {
  Played chart{two_invokes("")};
  chart.wait(500ms);
  chart.reload(two_invokes(on("done.invoke.two")));
  EXPECT_THAT(chart.wait(500ms), ElementsAre("x"));
  chart.save_and_restore();
  EXPECT_THAT(chart.wait(5s), IsEmpty());
}

TEST(Scxml, ADoneInvokeThatIsNeverRaisedIsWarnedOf) {
  const auto warnings = [](const std::string& id) {
    return parsed(chart("<state id='p'><transition event='done.invoke." + id +
                        "' target='p'/><state><invoke id='job' src='Load'/></state></state>"))
        .message();
  };
  EXPECT_EQ(warnings("job"), "");
  EXPECT_THAT(warnings("jobs"), HasSubstr("2:15: warning: this done.invoke is not raised"));
}

TEST(Scxml, InAFlowFromYamlTheseEventsAreOrdinary) {
  const std::string yaml = "states: {a: {run: Load, on: {error: a, done: a, '*': a}}}";
  EXPECT_EQ(as_yaml(to_scxml(parsed(yaml).value())), as_yaml(yaml));
}

TEST(Scxml, NamespacesGoByTheirAddressNotTheirPrefix) {
  const auto flow = parsed(R"(<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml' xmlns='urn:editor'
      xmlns:my='urn:sceneflow:1' xmlns:flow='urn:editor' datamodel='ecmascript'><s:datamodel/>
      <state id='drawing'/><s:state id='a' flow:x='1'><my:defer event='e'/></s:state><s:final/></s:scxml>)");
  EXPECT_EQ(to_yaml(flow.value()),
            "sceneflow: 1\nstates:\n  a: {defer: e}\n  \"final#1\": {final: true}\n");
}

TEST(ScxmlProblems, YamlCannotPassAnInvokesEventToAnotherState) {
  const auto flow = parsed(chart(around_an_invoke("Load", on("done.invoke.job")).back()));
  EXPECT_THAT(problems_in(sceneflow::detail::write_yaml(flow.value())),
              OnlyProblem("2:25: YAML cannot say that 'done.invoke.job' is raised for another"));
}

TEST(ScxmlProblems, YamlSaysWhatItLosesOfAnInvokesEnd) {
  const auto written = [](const std::string& body) {
    return sceneflow::detail::write_yaml(parsed(chart(body)).value());
  };
  EXPECT_TRUE(written(two_invokes(on("done.invoke.one"))));
  EXPECT_THAT(problems_in(written(two_invokes(on("done.invoke.two")))),
              OnlyProblem("2:8: YAML cannot say that a 'with' command raises 'done.invoke.two'"));
  EXPECT_THAT(
      written("<state id='a'><invoke src='Load'/>" + on("done.invoke") + "<final/></state>")
          .message(),
      HasSubstr("warning: in YAML, this is also taken when the children of 'a' are complete"));
}

}  // namespace
}  // namespace scxml_test

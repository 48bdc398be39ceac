#include <stdexcept>

#include "support/stage.hpp"

namespace flat_flow_test {
namespace {

using namespace stage;
using FlatFlow = Stage;

TEST_F(FlatFlow, ATransitionEndsCommandsThenExitsActsEntersAndStartsCommands) {
  FlowBuilder<Game> flow;
  auto a = flow.state<Actor>("a", "A").with<Actor>("a's music").on_exit(noting("exit a"));
  a.on("go").act(noting("act")).to("b");
  flow.state<Actor>("b", "B").with<Actor>("b's music").on_enter(noting("enter b")).final();
  start(flow);
  EXPECT_THAT(game.news(), ElementsAre("start a's music", "start A"));
  EXPECT_EQ(machine->send("go"), Delivery::handled);
  EXPECT_THAT(game.news(), ElementsAre("A terminated", "a's music terminated", "exit a", "act",
                                       "enter b", "start b's music", "start B"));
  EXPECT_THAT(machine->active(), ElementsAre("b"));
  EXPECT_EQ(machine->previous(), "a");
}

TEST_F(FlatFlow, AFaultTakesTheFirstRouteWhoseGuardHolds) {
  FlowBuilder<Game> flow;
  auto load = flow.state<Actor>("load", "load", 1s, "disk").on_success("play");
  load.on_fault().when([](Game&, const Outcome& why) { return why.reason() == "net"; }).to("play");
  load.on_fault("over");
  flow.state("play").final();
  flow.state("over").final();
  start(flow);
  loop->advance(1s);
  EXPECT_THAT(machine->active(), ElementsAre("over"));
  EXPECT_EQ(machine->status(), RunStatus::succeeded);
}

TEST_F(FlatFlow, ASuccessWithoutARouteStaysAndAFaultWithoutOneEndsTheMachine) {
  FlowBuilder<Game> flow;
  flow.state<Actor>("a", "own", 1s).with<Actor>("fine", 1s).with<Actor>("bad", 2s, "boom");
  start(flow);
  loop->advance(1s);
  EXPECT_EQ(machine->status(), RunStatus::running);
  EXPECT_EQ(machine->outcome(), nullptr);
  loop->advance(1s);
  EXPECT_EQ(machine->status(), RunStatus::faulted);
  EXPECT_EQ(machine->outcome()->reason(), "boom");
  EXPECT_TRUE(machine->finished() && machine->is_in("a"));
  EXPECT_EQ(machine->send("late"), Delivery::refused);
}

TEST_F(FlatFlow, ATopLevelFinalStateTakesNoTransitionAndGivesItsOutcome) {
  FlowBuilder<Game> flow;
  flow.on("restart").to("over");
  flow.on_fault("over");
  flow.state<Actor>("over", "over", 1s, "no disk").final();
  start(flow);
  EXPECT_EQ(machine->send("restart"), Delivery::ignored);
  loop->advance(1s);
  EXPECT_THAT(game.log, ElementsAre("start over", "over faulted"));
  EXPECT_EQ(machine->outcome()->reason(), "no disk");
}

TEST_F(FlatFlow, GuardsAndActionsSeeTheEventAndStayLeavesNothing) {
  FlowBuilder<Game> flow;
  auto play = flow.state<Actor>("play", "play");
  play.on<Hit>().when([](Game&, const Hit& hit) { return hit.damage > 9; }).to("lost");
  play.on("player").act([](Game& g, const Event& e) { g.note(std::string{e.name()}); }).stay();
  flow.state("lost").final();
  start(flow);
  EXPECT_EQ(machine->send(Hit{1}), Delivery::handled);
  EXPECT_EQ(machine->send("players"), Delivery::ignored);
  machine->send(Hit{10});
  EXPECT_THAT(game.log, ElementsAre("start play", "player.hit", "play terminated"));
}

TEST_F(FlatFlow, EachAfterIsTriedOnceCountingFromTheEntry) {
  FlowBuilder<Game> flow;
  auto a = flow.state("a").on("again").to("a");
  a.after(3s).to("b");
  a.after(1s).act(noting("hurry")).stay();
  a.after(2s).when([](Game&) { return false; }).to("b");
  flow.state("b").final();
  start(flow);
  loop->advance(2500ms);
  machine->send("again");
  loop->advance(2999ms);
  EXPECT_THAT(game.log, ElementsAre("hurry", "hurry"));
  EXPECT_FALSE(machine->finished());
  loop->advance(1ms);
  EXPECT_TRUE(machine->finished());
}

TEST_F(FlatFlow, CommandsSeeAnEventFirstAndAnOutcomeIsDroppedWithItsState) {
  FlowBuilder<Game> flow;
  flow.state("a",
             [](Self& self) -> Task {
               co_await self.next<Ping>();
               self.controller().note("heard");
               co_return success();
             })
      .on_success("by outcome")
      .on<Ping>()
      .to("by event");
  flow.state("by outcome").final();
  flow.state("by event").on_success().when([](Game&) { return false; }).to("by outcome");
  start(flow);
  machine->send(Ping{});
  EXPECT_THAT(game.log, ElementsAre("heard"));
  EXPECT_THAT(machine->active(), ElementsAre("by event"));
}

TEST_F(FlatFlow, OutcomesComeBeforeSentEventsAndThoseInOrderWithCalls) {
  FlowBuilder<Game> flow;
  flow.state("a",
             [](Self& self) -> Task {
               self.controller().count = self.send("first") == Delivery::queued ? 1 : 0;
               self.machine().apply_state("c");
               self.send("second");
               co_return success();
             })
      .then("b");
  flow.state("b").on("first").act(noting("first in b")).stay();
  flow.state("c").on("second").act(noting("second in c")).stay();
  start(flow);
  EXPECT_EQ(game.count, 1);
  EXPECT_THAT(game.log, ElementsAre("first in b", "second in c"));
}

TEST_F(FlatFlow, AnExceptionFromAGuardOrAnActionIsAFault) {
  const auto throwing = [](const char* what) {
    return [what](Game&) -> bool { throw std::runtime_error(what); };
  };
  for (const char* place : {"guard", "action", "exit", "entry"}) {
    FlowBuilder<Game> flow;
    auto a = flow.state("a");
    a.on("guard").when(throwing("guard")).to("b");
    a.on("action").act(throwing("action")).to("b");
    a.on("exit").to("c").on("entry").to("d");
    flow.state("b").on("back").to("a");
    flow.state("c").on_exit(throwing("exit")).then("b");
    flow.state("d").on_enter(throwing("entry"));
    flow.on_fault().act([](Game& g, const Outcome& why) { g.note(why.reason()); }).stay();
    start(flow);
    machine->send(place);
    EXPECT_THAT(game.news(), ElementsAre(place));
  }
}

TEST_F(FlatFlow, StatesThatSucceedIntoEachOtherEndInAFaultThatNamesTheCycle) {
  FlowBuilder<Game> flow;
  const auto instant = [](Self& /*self*/) -> Task { co_return success(); };
  flow.state("a", instant).then("b");
  flow.state("b", instant).then("a");
  start(flow);
  EXPECT_EQ(machine->outcome()->code(), Errc::limit);
  EXPECT_EQ(
      machine->outcome()->reason(),
      "one stimulus caused more than the limit of 10000 transitions, in the cycle a -> b -> a");
}

TEST_F(FlatFlow, AnEventThatSendsItselfEndsInAFault) {
  FlowBuilder<Game> flow;
  flow.state("a", [](Self& self) -> Task {
    self.listen<Ping>([&] { self.send(Ping{}); });
    co_await self.until_stopped();
    co_return success();
  });
  start(flow, {.limits = {.transitions = 10, .queued_events = 10}});
  machine->send(Ping{});
  EXPECT_THAT(machine->outcome()->reason(), HasSubstr("more than 20 events and calls"));
}

TEST_F(FlatFlow, AFullQueueRefusesAndEachHeldEventIsAStimulusOfItsOwn) {
  FlowBuilder<Game> flow;
  flow.state("a").on<Ping>().act([](Game& g) { ++g.count; }).to("a");
  start(flow, {.limits = {.transitions = 2, .queued_events = 5}});
  PauseToken pause = machine->pause();
  const Mailbox mailbox = machine->mailbox();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(machine->send(Ping{}), Delivery::queued);
  EXPECT_EQ(machine->send(Ping{}), Delivery::refused);
  for (int i = 0; i < 5; ++i) EXPECT_TRUE(mailbox.post(Ping{}));
  loop->advance(0s);
  EXPECT_FALSE(mailbox.post(Ping{}));
  pause = {};
  EXPECT_EQ(game.count, 10);
  EXPECT_TRUE(mailbox.post(Ping{}));
  machine.reset();
  EXPECT_FALSE(mailbox.post(Ping{}));
}

}  // namespace
}  // namespace flat_flow_test

#include <sceneflow/screens.hpp>

#include "support/stage.hpp"

// A state takes over the node of the sibling that it follows, and must find nothing in it.

namespace next_state_test {
namespace {

using namespace stage;
using NextState = Stage;

/// Notes why it was started, and what it finds.
Task report(Self& self) {
  const Cause cause = self.cause();
  std::string text = "from " + std::string{cause.from()};
  if (cause.event() != nullptr) text += " on " + std::string{cause.event()->name()};
  if (cause.outcome() != nullptr) {
    text += cause.outcome()->ok() ? " ok" : " " + cause.outcome()->reason();
  }
  if (cause.take<Ping>()) text += ", taken";
  if (self.cause().take<Ping>()) text += " twice";
  if (self.find<Witness>() != nullptr) text += ", with a prop";
  self.controller().note(text);
  self.provide<Witness>(self.controller(), "prop");
  const Event end = co_await self.next("end");
  co_return end.name() == "end.well" ? success() : fault("badly");
}

FlowBuilder<Game> make_ring() {
  FlowBuilder<Game> flow;
  for (const auto& [name, next] : {std::pair{"a", "b"}, std::pair{"b", "a"}}) {
    auto state = flow.state(name, report).on_exit(noting("exit")).then(next).on_fault(next);
    state.on<Ping>().act(noting("act")).to(next);
    state.after(1s).act(noting("half")).stay();
    state.after(2s).to(next);
  }
  return flow;
}

TEST_F(NextState, HasOnlyItsOwnCauseAndResources) {
  start(make_ring());
  game.news();
  for (const std::string from : {"a", "b"}) {
    machine->send(Ping{});
    EXPECT_THAT(game.news(),
                ElementsAre("exit", "free prop", "act", "from " + from + " on ping, taken"));
  }
  machine->send("end.badly");
  EXPECT_THAT(game.news(), ElementsAre("exit", "free prop", "from a badly"));
  machine->send("end.well");
  EXPECT_THAT(game.news(), ElementsAre("exit", "free prop", "from b ok"));
  loop->advance(2s);
  EXPECT_THAT(game.news(), ElementsAre("half", "exit", "free prop", "from a"));
}

TEST_F(NextState, CountsItsDelaysFromItsOwnEntry) {
  start(make_ring());
  loop->advance(1500ms);
  machine->send(Ping{});
  game.news();
  loop->advance(999ms);
  EXPECT_THAT(game.news(), IsEmpty());
  loop->advance(1ms);
  EXPECT_THAT(game.news(), ElementsAre("half"));
}

TEST_F(NextState, FindsWhatAStateAroundItHasGotMeanwhile) {
  struct Fade : Command<Game> {
    void on_start() override { provide<Witness>(controller(), "prop"); }
  };
  FlowBuilder<Game> flow;
  flow.state("title").on("play").overlap<Fade>().to("level");
  auto level = flow.state("level");
  level.state<Actor>("a", "A").on("go").to("b");
  level.state("b", report);
  start(flow);
  machine->send("play");
  machine->send("go");
  EXPECT_THAT(game.news(), ElementsAre("start A", "A terminated", "from a on go, with a prop"));
}

struct Token {
  static constexpr auto event_name = "token";
  Token() = default;
  Token(Token&&) = default;
};

TEST_F(NextState, TakesEachEmptyEventThatCannotBeCopied) {
  FlowBuilder<Game> flow;
  const auto takes = [](Self& self) {
    self.controller().count += self.cause().take<Token>() ? 1 : 0;
    return Task{};
  };
  flow.state("a", takes).on<Token>().to("b");
  flow.state("b", takes).on<Token>().to("a");
  start(flow);
  for (int i = 0; i < 3; ++i) machine->send(Token{});
  EXPECT_EQ(game.count, 3);
}

TEST_F(NextState, IsNotEnteredIfTheMachineIsDestroyedOnTheWay) {
  struct Fuse {
    explicit Fuse(std::function<void()> blow) : action(std::move(blow)) {}
    Fuse(const Fuse&) = delete;
    Fuse& operator=(const Fuse&) = delete;
    ~Fuse() { action(); }
    std::function<void()> action;
  };
  for (const bool by_resource : {true, false}) {
    const auto destroy_if = [this](bool now) {
      if (now) machine.reset();
    };
    FlowBuilder<Game> flow;
    auto a = flow.state("a", [&](Self& self) {
      self.provide<Fuse>([&] { destroy_if(by_resource); });
      return Task{};
    });
    a.on_exit(noting("exit a")).on("go").act([&](Game&) { destroy_if(!by_resource); }).to("b");
    flow.state<Actor>("b", "B").on_enter(noting("enter b"));
    start(flow);
    machine->send("go");
    EXPECT_EQ(machine, nullptr);
    EXPECT_THAT(game.news(), ElementsAre("exit a"));
  }
}

}  // namespace
}  // namespace next_state_test

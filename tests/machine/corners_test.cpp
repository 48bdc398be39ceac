#include <stdexcept>

#include "support/stage.hpp"

namespace corners_test {
namespace {

using namespace stage;
using Corners = Stage;

TEST_F(Corners, ALongerFreezeExtendsAShorterOne) {
  machine->freeze(1s);
  machine->freeze(3s);
  loop->advance(4s);
  EXPECT_EQ(machine->now(), 1s);
}

TEST_F(Corners, ACrowdChangesInTheOrderOfItsDeadlines) {
  std::vector<StateMachine<Game>> crowd;
  std::vector<std::string> expected;
  for (int i = 100; i > 0; --i) {
    FlowBuilder<Game> flow;
    flow.state("waiting").after(i * 1ms).to("busy");
    flow.state<Actor>("busy", "busy", 1s).on_exit(noting(std::to_string(i))).final();
    crowd.emplace_back(*loop, flow.build().value(), game).start();
    expected.insert(expected.begin(), {"busy succeeded", std::to_string(i)});
  }
  loop->advance(500ms);
  game.news();
  loop->advance(1s);
  EXPECT_EQ(game.log, expected);
}

TEST_F(Corners, AnUnobservedFaultOfAnExecutedCommandTakesThePlaceOfTheStatesSuccess) {
  FlowBuilder<Game> flow;
  flow.state<Actor>("a", "a", 1s).on_success("fine").on_fault("broken");
  flow.state("fine").final();
  flow.state("broken").final();
  start(flow);
  const Handle kept = machine->execute<Actor>("extra", 0s, "boom");
  loop->advance(1s);
  EXPECT_THAT(machine->active(), ElementsAre("broken"));
}

struct Messy : Command<Game> {
  void on_stop(RunStatus /*status*/) override { throw std::runtime_error("mess"); }
};

TEST_F(Corners, AnExceptionInTheCleanUpOfAStateThatIsLeftIsRoutedAfterwards) {
  FlowBuilder<Game> flow;
  flow.on_fault("broken");
  flow.state<Messy>("a").on("go").to("b");
  flow.state("b").on_enter(noting("enter b"));
  flow.state("broken").final();
  start(flow);
  machine->send("go");
  EXPECT_THAT(game.log, ElementsAre("enter b"));
  EXPECT_THAT(machine->active(), ElementsAre("broken"));
}

struct FullPool {
  template <class F>
  void execute(const F& /*work*/) const {
    throw std::runtime_error("the pool is full");
  }
};

struct Fragile {
  Fragile() { throw std::runtime_error("no texture"); }
};

TEST_F(Corners, AnExecutorOrAResourceThatThrowsIsAFault) {
  run([](Self& self) -> Task {
    const FullPool pool;
    const auto work = [] {};
    co_await self.offload(pool, work);
    co_return success();
  });
  run([](Self& self) -> Task {
    self.provide<Fragile>();
    co_return success();
  });
  EXPECT_THAT(game.log, ElementsAre("fault: the pool is full", "fault: no texture"));
}

Async<int> without_a_context(int value) { co_return value + 1; }

TEST_F(Corners, AHelperNeedsNoContext) {
  run([](Self& self) -> Task {
    const int value = co_await without_a_context(1);
    self.controller().count = value;
    co_return success();
  });
  EXPECT_EQ(game.count, 2);
}

TEST_F(Corners, ACallbackMayBeAttachedWhileItsCommandWaitsForAPauseToEnd) {
  PauseToken pause = machine->pause();
  machine->execute<Actor>("job", 1s).on_success([this] { game.note("called"); });
  pause = {};
  loop->advance(1s);
  EXPECT_THAT(game.log, ElementsAre("start job", "job succeeded", "called"));
}

}  // namespace
}  // namespace corners_test

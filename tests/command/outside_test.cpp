#include <future>
#include <stdexcept>
#include <thread>

#include <boost/asio/thread_pool.hpp>
#include <boost/signals2/signal.hpp>

#include <sceneflow/asio.hpp>

#include "support/stage.hpp"

// Completions, signals and offloads: what reaches a command from outside.

namespace outside_test {
namespace {

using namespace stage;
using Completions = Stage;
using Signals = Stage;
using Offloads = Stage;
using ThreadsOutside = Stage;

/// An executor whose work runs when the test says so.
struct ByHand {
  void execute(std::function<void()> work) const { queue->push_back(std::move(work)); }
  std::vector<std::function<void()>>* queue;
};

TEST_F(Completions, ALateLoadFindsNobodyAtHome) {
  std::function<void(std::string)> engine_callback;
  FlowBuilder<Game> flow;
  flow.state("load",
             [&](Self& self) -> Task {
               const auto done = self.completion<std::string>();
               engine_callback = done;
               const std::string data = co_await done;
               self.controller().note(data);
               co_return success();
             })
      .on_exit(noting("exit"))
      .final();
  start(flow);
  loop->advance(1s);
  for (int i = 0; i < 3; ++i) machine->stop();
  loop->advance(1s);
  engine_callback("loaded");
  loop->advance(1s);
  EXPECT_THAT(game.log, ElementsAre("exit"));

  machine->start();
  engine_callback("already queued");
  machine.reset();
  loop->advance(1s);
  loop.reset();
  engine_callback("after the loop");
  EXPECT_THAT(game.log, ElementsAre("exit", "exit"));
}

TEST_F(Completions, TheFirstCallCountsEvenBeforeTheAwaitAndAfterALostRace) {
  run([](Self& self) -> Task {
    const auto done = self.completion<std::unique_ptr<int>>();
    co_await self.any(done, self.wait(1s));
    done(std::make_unique<int>(1));
    done(std::make_unique<int>(2));
    const std::unique_ptr<int> value = co_await done;
    stamp(self, std::to_string(*value));
    co_await done;
    co_return success();
  });
  loop->advance(1s);
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("1 at 1000", "fault: a completion was awaited twice"));
}

TEST_F(Completions, TheAwaitedObjectMayBeDestroyedMeanwhile) {
  std::vector<Completion<int>> pending;
  run([&](Self& self) -> Task {
    pending.push_back(self.completion<int>());
    game.count = co_await pending.back();
    co_return success();
  });
  pending.back()(5);
  pending = std::vector<Completion<int>>{};
  loop->advance(0s);
  EXPECT_EQ(game.count, 5);
}

TEST_F(Offloads, ATimeoutIsOnTimeForAnAsioOperationThatCannotBeCancelled) {
  std::shared_ptr<void> in_flight;
  run([&](Self& self) -> Task {
    const auto hang = [&](auto handler) {
      in_flight = std::make_shared<decltype(handler)>(std::move(handler));
    };
    auto operation = boost::asio::async_initiate<decltype(use_command), void()>(hang, use_command);
    const Outcome outcome = co_await self.with_timeout(1s, operation);
    stamp(self, text(outcome));
    co_return success();
  });
  loop->advance(2s);
  EXPECT_THAT(game.log, ElementsAre("fault: timed out after 1s at 1000"));
}

TEST_F(Signals, ArgumentsAreCopiedAndQueuedNeverRunInline) {
  boost::signals2::signal<void(const std::string&, int)> scored;
  boost::signals2::signal<void(std::string_view)> said;
  const Handle listener = run([&](Self& self) -> Task {
    self.listen(said, [&](const std::string& words) { game.note(words); });
    const auto [who, points] = co_await self.next(scored);
    game.note(who + std::to_string(points));
    co_await self.until_stopped();
    co_return success();
  });
  run([&](Self& /*self*/) -> Task {
    said(std::string(30, 'a'));
    scored("b", 2);
    said("c");
    game.note("emitted");
    co_return success();
  });
  loop->advance(0s);
  EXPECT_THAT(game.news(), ElementsAre("emitted", std::string(30, 'a'), "b2", "c"));

  said("queued");
  listener.terminate();
  loop->advance(0s);
  EXPECT_THAT(game.log, IsEmpty());
  EXPECT_TRUE(said.empty() && scored.empty());
}

TEST_F(Signals, APauseHoldsEventsSignalsAndResultsInOrder) {
  boost::signals2::signal<void()> rang;
  std::function<void()> loaded;
  run([&](Self& self) -> Task {
    self.listen(rang, [&] { game.note("signal"); });
    self.listen<Hit>([&](const Hit& hit) { game.note(std::to_string(hit.damage)); });
    const auto done = self.completion();
    loaded = done;
    co_await done;
    game.note("result");
    co_await self.until_stopped();
    co_return success();
  });
  PauseToken pause = machine->pause();
  rang();
  EXPECT_EQ(machine->send(Hit{1}), Delivery::queued);
  loaded();
  machine->mailbox().post(Hit{2});
  machine->send(Hit{3});
  rang();
  loop->advance(1s);
  EXPECT_THAT(game.log, IsEmpty());
  pause = {};
  EXPECT_THAT(game.log, ElementsAre("signal", "1", "result", "2", "3", "signal"));
}

TEST_F(Offloads, TheResultOrTheExceptionComesBack) {
  std::vector<std::function<void()>> queue;
  const ByHand executor{&queue};
  run([&](Self& self) -> Task {
    const auto answer = [] { return 42; };
    const auto fail = [] { throw std::runtime_error("corrupt"); };
    game.count = co_await self.offload(executor, answer);
    co_await self.offload(executor, fail);
    co_return success();
  });
  for (std::size_t i = 0; i < 2; ++i) {
    queue.at(i)();
    loop->advance(0s);
  }
  EXPECT_EQ(game.count, 42);
  EXPECT_THAT(game.log, ElementsAre("fault: corrupt"));
}

TEST_F(Offloads, WorkThatItsExecutorDropsIsAFaultAndCancelledWorkNeverStarts) {
  std::vector<std::function<void()>> queue;
  const ByHand executor{&queue};
  const auto offloading = [&](Self& self) -> Task {
    const auto work = [&] { ++game.count; };
    co_await self.offload(executor, work);
    co_return success();
  };
  run(offloading).terminate();
  run(offloading);
  queue.front()();
  queue.clear();
  loop->advance(0s);
  EXPECT_EQ(game.count, 0);
  EXPECT_THAT(game.log, ElementsAre(HasSubstr("dropped the work")));
}

#if SCENEFLOW_DETAIL_THREADS  // these start threads
/// Work on a real thread that stays in flight until the test lets it go.
struct Gate {
  boost::asio::thread_pool pool{1};
  std::promise<void> entered;
  std::promise<void> open;
  bool saw_stop = false;
};

struct Decode : Actor {
  Decode(Gate& shared, std::vector<int>& lent) : Actor("decode"), gate(shared), pixels(lent) {}
  Task run() override {
    std::vector<int> local(100);
    const auto work = [&](const StopToken& token) {
      gate.entered.set_value();
      gate.open.get_future().wait();
      gate.saw_stop = token.stop_requested();
      local.back() = pixels.back() = 1;
    };
    co_await offload(gate.pool.get_executor(), work);
    controller().note("resumed");
    co_return success();
  }
  Gate& gate;
  std::vector<int>& pixels;
};

struct Loader : Command<Game> {
  Loader(Game& game, Gate& shared) : member(game, "loader"), gate(shared) {}
  Task run() override {
    provide<Witness>(controller(), "resource");
    co_return co_await with_timeout(1s, spawn<Decode>(gate, pixels));
  }
  Witness member;
  Gate& gate;
  std::vector<int> pixels = std::vector<int>(100);
};

TEST_F(ThreadsOutside, AnOffloadStopsOnTimeAndIsFreedOnlyWhenItLetsGo) {
  Gate gate;
  machine->apply_state<Loader>(game, gate);
  async_wait(*machine, [&](const Outcome& outcome) { game.note(text(outcome)); });
  gate.entered.get_future().wait();
  loop->advance(1s);
  EXPECT_TRUE(machine->finished());
  machine.reset();
  loop->advance(1s);
  EXPECT_THAT(game.news(), ElementsAre("start decode", "decode terminated"));

  gate.open.set_value();
  loop->run();
  EXPECT_THAT(game.news(),
              ElementsAre("free loader", "free resource", "fault: timed out after 1s"));
  EXPECT_TRUE(gate.saw_stop);
}

TEST_F(ThreadsOutside, AnOffloadMayOutliveTheLoopWhileHandlesAreStillInUse) {
  Gate gate;
  Handle handle = machine->execute<Loader>(game, gate);
  gate.entered.get_future().wait();
  loop.reset();
  EXPECT_THAT(game.news(), ElementsAre("start decode", "decode terminated"));
  gate.open.set_value();
  handle = Handle{handle};
  handle = {};
  machine.reset();
  gate.pool.join();
  EXPECT_THAT(game.news(), ElementsAre("free loader", "free resource"));
}

TEST_F(ThreadsOutside, ASignalMayBeEmittedWhileItsListenerEnds) {
  boost::signals2::signal<void(int)> ticked;
  std::thread emitter{[&] {
    for (int i = 0; i < 2000; ++i) ticked(i);
  }};
  const std::thread::id home = std::this_thread::get_id();
  for (int round = 0; round < 200; ++round) {
    const Handle listener = run([&](Self& self) -> Task {
      self.listen(ticked, [&](int) { game.count += std::this_thread::get_id() == home ? 0 : 1; });
      co_await self.until_stopped();
      co_return success();
    });
    loop->advance(0s);
    listener.terminate();
  }
  emitter.join();
  EXPECT_EQ(game.count, 0);
  EXPECT_TRUE(ticked.empty());
}
#endif

}  // namespace
}  // namespace outside_test

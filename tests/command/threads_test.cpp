#include <future>
#include <memory_resource>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/io_context_strand.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/system_executor.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/signals2/signal.hpp>

#include <sceneflow/asio.hpp>

#include "support/stage.hpp"

// Offloads, signals and I/O on real threads.

#if SCENEFLOW_DETAIL_THREADS

namespace threads_test {
namespace {

using namespace stage;
namespace asio = boost::asio;
using ThreadsAndLoops = Stage;

/// Offloads work that writes to a member once it has been told to stop.
struct Loading : Command<Game> {
  Loading(Game& game, std::promise<void>& began) : member(game, "loading"), started(began) {}

  Task load_on(asio::thread_pool& pool) {
    const auto work = [this](const StopToken& token) {
      started.set_value();
      while (!token.stop_requested()) std::this_thread::yield();
      ++progress;
    };
    co_await offload(pool.get_executor(), work);
    co_return success();
  }

  Witness member;
  std::promise<void>& started;
  int progress = 0;
};

struct WithPool : Loading {
  using Loading::Loading;
  Task run() override { return load_on(pool); }
  asio::thread_pool pool{1};
};

struct WithPointer : Loading {
  WithPointer(Game& game, std::promise<void>& began, std::shared_ptr<asio::thread_pool> threads)
      : Loading(game, began), pool(std::move(threads)) {}
  Task run() override { return load_on(*pool); }
  std::shared_ptr<asio::thread_pool> pool;
};

TEST_F(ThreadsAndLoops, ALoopThatWasGivenMemoryWaitsForARunningOffloadAndDropsAQueuedOne) {
  const auto pool = std::make_shared<asio::thread_pool>(1);
  std::promise<void> running;
  std::promise<void> queued;
  {
    std::pmr::monotonic_buffer_resource arena;
    Loop own{&arena};
    StateMachine<Game> scene{own, game};
    scene.execute<WithPointer>(game, running, pool);
    running.get_future().wait();
    scene.execute<WithPointer>(game, queued, pool);
  }
  EXPECT_THAT(game.log, ElementsAre("free loading", "free loading"));
  pool->join();
  EXPECT_EQ(queued.get_future().wait_for(0s), std::future_status::timeout);
}

TEST_F(ThreadsAndLoops, ACommandMayOwnThePoolOfItsOffload) {
  std::promise<void> first;
  const Handle loading = machine->execute<WithPool>(game, first);
  first.get_future().wait();
  loading.terminate();
  loop->run();
  EXPECT_THAT(game.news(), ElementsAre("free loading"));

  std::promise<void> second;
  machine->execute<WithPool>(game, second);
  second.get_future().wait();
  loop.reset();
  EXPECT_THAT(game.news(), ElementsAre("free loading"));
}

TEST_F(ThreadsAndLoops, ItMayOwnThePoolThroughAPointerAndOutliveTheLoop) {
  std::promise<void> began;
  const auto joined = std::make_shared<std::promise<void>>();
  const auto join = [joined](asio::thread_pool* pool) {
    delete pool;
    joined->set_value();
  };
  std::promise<void> loop_gone;
  std::shared_ptr<asio::thread_pool> pool{new asio::thread_pool{1}, join};
  run([&began, &loop_gone, pool = std::move(pool)](Self& self) -> Task {
    const auto work = [&] { began.set_value(), loop_gone.get_future().wait(); };
    co_await self.offload(pool->get_executor(), work);
    co_return success();
  });
  began.get_future().wait();
  machine.reset();
  loop.reset();
  loop_gone.set_value();
  EXPECT_EQ(joined->get_future().wait_for(1min), std::future_status::ready);
}

TEST(ThreadsAndExecutors, AnOffloadNeverRunsInsideItsCommand) {
  asio::thread_pool pool{1};
  asio::io_context io;
  Game game;
  Loop loop{io.get_executor()};
  StateMachine<Game> machine{loop, game};
  thread_local bool is_in_command = false;
  const auto offload_on = [&](auto executor) {
    is_in_command = true;
    machine.execute([&game, executor](Self& self) -> Task {
      const auto look = [] { return is_in_command; };
      const bool ran_inline = co_await self.offload(executor, look);
      game.note(ran_inline ? "inline" : "later");
      co_return success();
    });
    is_in_command = false;
  };
  asio::post(io, [&] {
    offload_on(io.get_executor());
    offload_on(pool.get_executor());
    offload_on(asio::make_strand(io));
    offload_on(asio::io_context::strand{io});
    offload_on(asio::any_io_executor{io.get_executor()});
    offload_on(loop.executor());
    offload_on(asio::system_executor{});
  });
  io.run();
  EXPECT_EQ(game.log, std::vector<std::string>(7, "later"));
}

TEST(ThreadsAndExecutors, ASteppedLoopKeepsItsCommandsOffTheThreadThatRunsItsContext) {
  asio::io_context io;
  Game game;
  Loop loop{io.get_executor(), stepped};
  StateMachine<Game> machine{loop, game};
  auto work = asio::prefer(io.get_executor(), asio::execution::outstanding_work_t::tracked);
  std::thread network{[&] { io.run(); }};
  const std::thread::id home = std::this_thread::get_id();
  const Handle pinging = machine.execute([&](Self& /*self*/) -> Task {
    for (int i = 0; i < 20; ++i) {
      co_await asio::post(io, use_command);
      game.count += std::this_thread::get_id() == home ? 1 : 0;
    }
    co_return success();
  });
  while (pinging.status() == RunStatus::running) loop.advance(1ms), std::this_thread::yield();
  io.stop();
  network.join();
  EXPECT_EQ(game.count, 20);
}

TEST_F(ThreadsAndLoops, ASignalFromAnotherThreadIsJudgedWhenItIsEmitted) {
  boost::signals2::signal<void(int)> coins;
  FlowBuilder<Game> flow;
  auto play = flow.state("play", [&](Self& self) {
    self.listen(coins, [this](int worth) { game.count += worth; });
    return Task{};
  });
  play.on("menu").push("menu");
  flow.state("menu").on("menu").pop();
  start(flow);
  for (const int worth : {1, 10, 100}) {
    std::thread{[&] { coins(worth); }}.join();
    machine->send("menu");
  }
  machine->send("menu");
  loop->advance(0s);
  EXPECT_EQ(game.count, 101);
}

}  // namespace
}  // namespace threads_test

#endif

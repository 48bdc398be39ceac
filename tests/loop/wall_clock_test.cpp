#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/strand.hpp>

#include <sceneflow/asio.hpp>

#include "support/stage.hpp"

// These follow the real clock for a few milliseconds. They assert order, and never speed.

namespace wall_clock_test {
namespace {

using namespace stage;
namespace asio = boost::asio;
using WallClock = Stage;

Task two_waits(Self& self) {
  co_await self.wait(1ms);
  const Duration first = self.now();
  co_await self.wait(2ms);
  self.controller().note("apart by " + std::to_string((self.now() - first).count()));
  co_await self.next_frame();
  self.controller().note("frame");
  co_return success();
}

TEST_F(WallClock, RunReturnsWhenNothingIsOutstandingAndDeadlinesStayExact) {
  loop->set_frame_length(1ms);
  run(two_waits);
  loop->run();
  EXPECT_THAT(game.log, ElementsAre("apart by 2000000", "frame"));
  const Duration end = loop->now();
  loop->advance(1s);
  EXPECT_EQ(loop->now(), end + 1s);
}

TEST_F(WallClock, ATimerThatWasCancelledDoesNotKeepRunGoing) {
  const Handle sleeper = machine->execute<Actor>("sleeper", 24h);
  loop->advance(0s);
  asio::post(loop->executor(), [&] { asio::post(loop->executor(), [&] { sleeper.terminate(); }); });
  loop->run();
  EXPECT_THAT(game.log, ElementsAre("start sleeper", "sleeper terminated"));
}

TEST_F(WallClock, TheLoopMayBeDestroyedFromInsideRun) {
  machine->execute<Actor>("sleeper", 24h);
  run([this](Self& self) -> Task {
    co_await self.wait(1ms);
    loop.reset();
    co_return success();
  });
  loop->run();
  EXPECT_THAT(game.log, ElementsAre("start sleeper", "sleeper terminated"));
}

TEST_F(WallClock, AHandlerThatPostsItselfDoesNotHoldAFrame) {
  const std::function<void()> again = [&] {
    ++game.count;
    asio::post(loop->executor(), again);
  };
  again();
  machine->execute<Actor>("timer", 1ms);
  loop->advance(1ms);
  EXPECT_THAT(game.log, ElementsAre("start timer", "timer succeeded"));
  EXPECT_GT(game.count, 1);
}

TEST(OnTheGamesExecutor, ItFollowsTheWallClockAndRefusesToBeDriven) {
  asio::io_context context;
  Game game;
  Loop loop{context.get_executor()};
  StateMachine<Game> machine{loop, game};
  machine.execute(two_waits);
  EXPECT_THAT([&] { loop.advance(1s); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("stepped")));
  EXPECT_THAT([&] { loop.run(); }, Throws<std::invalid_argument>());
  context.run();
  EXPECT_THAT(game.log, ElementsAre("apart by 2000000", "frame"));
}

TEST(OnTheGamesExecutor, ASteppedLoopLeavesTimeToAdvance) {
  asio::io_context context;
  Game game;
  Loop loop{context.get_executor(), stepped};
  StateMachine<Game> machine{loop, game};
  machine.execute([](Self& self) -> Task {
    co_await asio::post(use_command);
    stamp(self, "posted");
    co_await self.wait(1h);
    stamp(self, "waited");
    co_return success();
  });
  context.run();
  loop.advance(1h);
  EXPECT_THAT(game.log, ElementsAre("posted at 0", "waited at 3600000"));
}

TEST(OnTheGamesExecutor, TheContextMayDieBeforeTheLoop) {
  auto context = std::make_unique<asio::io_context>();
  Game game;
  Loop loop{asio::make_strand(*context)};
  StateMachine<Game> machine{loop, game};
  machine.execute<Actor>("sleeper", 24h);
  context.reset();
  EXPECT_THAT(game.log, ElementsAre("start sleeper", "sleeper terminated"));
  EXPECT_EQ(machine.send("late"), Delivery::refused);
}

#if SCENEFLOW_DETAIL_THREADS  // these start threads
using ThreadsOnTheWallClock = Stage;

TEST_F(ThreadsOnTheWallClock, StopFromAnotherThreadEndsRun) {
  const Handle sleeper = machine->execute<Actor>("sleeper", 24h);
  std::thread other{[this] { loop->stop(); }};
  loop->run();
  other.join();
  EXPECT_EQ(sleeper.status(), RunStatus::running);
}

struct Numbered {
  static constexpr auto event_name = "numbered";
  std::size_t sender;
  int number;
};

TEST_F(ThreadsOnTheWallClock, PostsArriveOnceAndInTheirSendersOrder) {
  std::array<std::vector<int>, 4> received;
  FlowBuilder<Game> flow;
  flow.state("counting")
      .on<Numbered>()
      .act([&](Game&, const Numbered& event) { received.at(event.sender).push_back(event.number); })
      .stay();
  start(flow);
  std::vector<std::thread> senders;
  senders.reserve(received.size());
  for (std::size_t sender = 0; sender < received.size(); ++sender) {
    senders.emplace_back([sender, mailbox = machine->mailbox()] {
      for (int i = 0; i < 10'000; ++i) EXPECT_TRUE(mailbox.post(Numbered{sender, i}));
    });
  }
  loop->run();  // until the last mailbox is gone
  for (std::thread& sender : senders) sender.join();

  std::vector<int> expected(10'000);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<int>(i);
  EXPECT_THAT(received, ::testing::Each(expected));
  EXPECT_EQ(machine->status(), RunStatus::running);
}

TEST(ThreadsOnAStrand, CommandsRunOnTheStrandWhicheverThreadAnswers) {
  asio::io_context context;
  const auto strand = asio::make_strand(context);
  Game game;
  Loop loop{strand};
  StateMachine<Game> machine{loop, game};
  machine.execute([&](Self& self) -> Task {
    for (int i = 0; i < 100; ++i) {
      const auto done = self.completion<int>();
      asio::post(context, [done] { done(1); });
      const int one = co_await done;
      if (strand.running_in_this_thread()) game.count += one;
    }
    co_return success();
  });
  std::thread second{[&] { context.run(); }};
  context.run();
  second.join();
  EXPECT_EQ(game.count, 100);
}
#else
TEST_F(WallClock, WithoutThreadsRunRefusesAWaitThatOnlyAThreadCouldEnd) {
  const Mailbox mailbox = machine->mailbox();
  run([](Self& self) -> Task {
    co_await self.wait(1ms);
    self.controller().note("waited");
    co_await self.next("mail");
    self.controller().note("mail");
    co_return success();
  });
  EXPECT_THAT([&] { loop->run(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("-pthread")));
  EXPECT_TRUE(mailbox.post("mail"));
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("waited", "mail"));
}

TEST_F(WallClock, WithoutThreadsAStopEndsSuchAWaitQuietly) {
  const Mailbox mailbox = machine->mailbox();
  loop->stop();
  EXPECT_NO_THROW(loop->run());
}

TEST_F(WallClock, WithoutThreadsAnOffloadRunsOnTheLoopsOwnExecutor) {
  run([](Self& self) -> Task {
    self.controller().count = co_await self.offload(executor(self), [] { return 7; });
    co_return success();
  });
  EXPECT_EQ(game.count, 0);
  loop->run();
  EXPECT_EQ(game.count, 7);
}
#endif

}  // namespace
}  // namespace wall_clock_test

#include <boost/asio/steady_timer.hpp>

#include <sceneflow/asio.hpp>
#include <sceneflow/assert.hpp>

#include "core/hints.hpp"
#include "support/stage.hpp"

// How an operation is cancelled, and what a command hears while the operation lets go.

namespace cancellation_test {
namespace {

using namespace stage;
namespace asio = boost::asio;
using Kind = asio::cancellation_type;

class Cancellations : public Stage {
 protected:
  ~Cancellations() override { machine.reset(); }

  /// An operation that notes each request, and ends at the first of a kind that it `takes`.
  auto operation(Kind takes = Kind::all) {
    const auto start = [this, takes](auto handler) {
      auto slot = asio::get_associated_cancellation_slot(handler);
      auto kept = std::make_shared<decltype(handler)>(std::move(handler));
      in_flight.push_back(kept);
      slot.assign([this, takes, waiting = kept.get()](Kind asked) mutable {
        requests.push_back(asked == Kind::terminal ? "terminal" : "mild");
        if (waiting == nullptr || (asked & takes) == Kind::none) return;
        asio::post(std::move(*std::exchange(waiting, nullptr)));
      });
    };
    return asio::async_initiate<decltype(use_command), void()>(start, use_command);
  }

  void hit(std::initializer_list<int> damages) {
    for (const int damage : damages) EXPECT_NE(machine->send(Hit{damage}), Delivery::ignored);
  }

  /// Notes the hit that ends a race against an operation.
  Task hear_one(Self& self) {
    const Winner first = co_await self.any(self.next<Hit>(), operation());
    game.note(std::to_string(first.outcome.value<Hit>()->damage));
    co_return success();
  }

  std::vector<std::shared_ptr<void>> in_flight;
  std::vector<std::string> requests;
};

TEST_F(Cancellations, ALostRaceAsksForTheMildestThatTheOperationTakes) {
  run([this](Self& self) -> Task {
    for (const Kind takes : {Kind::total, Kind::partial, Kind::terminal}) {
      co_await self.with_timeout(1s, operation(takes));
      requests.push_back("resumed at " + ms(self.now()));
    }
    co_return success();
  });
  loop->advance(3s);
  EXPECT_THAT(requests, ElementsAre("mild", "resumed at 1000", "mild", "resumed at 2000", "mild",
                                    "terminal", "resumed at 3000"));
}

TEST_F(Cancellations, TheEndOfACommandIsTerminalEvenAfterAMildRequest) {
  const auto race = [this](Self& self) -> Task {
    co_await self.any(self.next<Hit>(), operation(Kind::terminal));
    co_return success();
  };
  run(race).terminate();
  EXPECT_THAT(std::exchange(requests, {}), ElementsAre("terminal"));
  const Handle racing = run(race);
  hit({1});
  racing.terminate();
  EXPECT_THAT(requests, ElementsAre("mild", "terminal"));
}

TEST_F(Cancellations, EventsThatComeWhileALoserLetsGoAreHeardInOrder) {
  run([this](Self& self) -> Task {
    while (true) co_await hear_one(self);
  });
  hit({1, 2, 3});
  loop->advance(0s);
  hit({4, 5});
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("1", "2", "3", "4", "5"));
}

TEST_F(Cancellations, ExplainSaysSo) {
  run([this](Self& self) -> Task {
    while (true) co_await hear_one(self);
  });
  hit({1});
  EXPECT_THAT(machine->explain("other"),
              testing::AllOf(testing::StartsWith("'other' would be queued\n"),
                             testing::EndsWith("once the loser of its race has let go")));
  EXPECT_EQ(machine->send("other"), Delivery::queued);
}

TEST_F(Cancellations, SoAreThoseInNestedRaces) {
  run([this](Self& self) -> Task {
    while (true) co_await self.with_timeout(1h, self.any(hear_one(self), operation()));
  });
  hit({1, 2, 3, 4});
  loop->advance(32ms, 16ms);
  EXPECT_THAT(game.log, ElementsAre("1", "2", "3", "4"));
}

TEST_F(Cancellations, SoAreThoseForTheNextSubcommand) {
  const auto hear = [this](Self& self) { return hear_one(self); };
  run([&](Self& self) -> Task {
    while (true) co_await self.spawn(hear);
  });
  hit({1, 2, 3});
  loop->advance(32ms, 16ms);
  EXPECT_THAT(game.log, ElementsAre("1", "2", "3"));
}

TEST_F(Cancellations, AListenerHearsThemOnlyOnce) {
  run([this](Self& self) -> Task {
    self.listen<Hit>([this](const Hit& each) { game.count += each.damage; });
    while (true) co_await hear_one(self);
  });
  hit({1, 10, 100});
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("1", "10", "100"));
  EXPECT_EQ(game.count, 111);
}

TEST_F(Cancellations, IfTheCommandThenEndsTheNextStateGetsThem) {
  FlowBuilder<Game> flow;
  flow.state("first", [this](Self& self) { return hear_one(self); }).then("second");
  const auto add = [](Game& played, const Hit& each) { played.count += each.damage; };
  flow.state("second").on<Hit>().act(add).stay();
  start(flow);
  hit({1, 10, 100});
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("1"));
  EXPECT_EQ(game.count, 110);
}

TEST_F(Cancellations, APushHoldsThoseThatCameBeforeIt) {
  FlowBuilder<Game> flow;
  auto play = flow.state("play", [this](Self& self) -> Task {
    while (true) co_await hear_one(self);
  });
  play.on("menu").push("menu");
  flow.state("menu").on("menu").pop();
  start(flow);
  hit({1, 2});
  machine->send("menu");
  loop->advance(1s);
  EXPECT_EQ(machine->send(Hit{3}), Delivery::ignored);
  EXPECT_THAT(game.log, IsEmpty());
  machine->send("menu");
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("1", "2"));
}

#ifdef SCENEFLOW_ASAN
using CancellationsDeathTest = Stage;

TEST_F(CancellationsDeathTest, ADebugBuildNamesATimerThatDiedUnderItsCommand) {
  if (!SCENEFLOW_DETAIL_ASSERTS) GTEST_SKIP();
  auto timer = std::make_unique<asio::steady_timer>(loop->executor(), 24h);
  run([&](Self& /*self*/) -> Task {
    co_await timer->async_wait(use_command);
    co_return success();
  });
  EXPECT_DEATH((timer.reset(), machine->stop()), "was destroyed while a command awaited it");
  machine->stop();
}
#endif

}  // namespace
}  // namespace cancellation_test

#include <cmath>

#include "support/stage.hpp"

namespace game_time_test {
namespace {

using namespace stage;
using GameTime = Stage;
using Seconds = std::chrono::duration<double>;

struct Updater : Command<Game> {
  void on_update(Duration elapsed) override { controller().note("update " + ms(elapsed)); }
  void on_pause() override { controller().note("pause"); }
  void on_resume(const Cause& /*cause*/) override { controller().note("resume"); }
};

struct Stamp : Command<Game> {
  Task run() override {
    stamp(*this, "enter");
    co_await wait(100ms);
    co_return success();
  }
};

auto ticking(std::string name, Duration period) {
  return [name = std::move(name), period](Self& self) -> Task {
    self.every(period, [&] { stamp(self, name); });
    co_await self.until_stopped();
    co_return success();
  };
}

TEST_F(GameTime, ChainedStatesDoNotDriftWhateverTheStep) {
  for (const Duration step : {350ms, 7ms}) {
    FlowBuilder<Game> flow;
    flow.state<Stamp>("a").then("b");
    flow.state<Stamp>("b").then("c");
    flow.state<Stamp>("c").then("a");
    start(flow);
    loop->advance(350ms, step);
    EXPECT_THAT(game.news(),
                ElementsAre("enter at 0", "enter at 100", "enter at 200", "enter at 300"));
  }
}

TEST_F(GameTime, TiesFireInTheOrderOfCreation) {
  run(ticking("slow", 20ms));
  run(ticking("fast", 10ms));
  loop->advance(40ms);
  EXPECT_THAT(game.log, ElementsAre("fast at 10", "slow at 20", "fast at 20", "fast at 30",
                                    "slow at 40", "fast at 40"));
  EXPECT_EQ(loop->next_deadline(), 50ms);
}

TEST_F(GameTime, AWaitOfZeroOrLessResumesOnTheNextFrameAndNotInThisOne) {
  run([](Self& self) -> Task {
    co_await self.wait(0s);
    stamp(self, "zero");
    co_await self.wait(-1s);
    stamp(self, "negative");
    co_await self.next_frame();
    stamp(self, "frame");
    co_return success();
  });
  loop->advance(25ms, 10ms);
  EXPECT_THAT(game.log, ElementsAre("zero at 10", "negative at 20", "frame at 25"));
  EXPECT_EQ(loop->next_deadline(), std::nullopt);
}

TEST_F(GameTime, AFrameIsTimersAndThenFrameWork) {
  machine->execute<Updater>();
  run(ticking("timer", 10ms));
  loop->advance(Seconds{0.016});
  EXPECT_THAT(game.log, ElementsAre("timer at 10", "update 16"));
}

TEST_F(GameTime, UntilAsksNowAndThenOnceAFrame) {
  run([](Self& self) -> Task {
    co_await self.until([](Game& state) { return ++state.count == 3; });
    stamp(self, "true");
    co_return success();
  });
  loop->advance(50ms, 10ms);
  EXPECT_THAT(game.log, ElementsAre("true at 20"));
}

TEST_F(GameTime, ABadStepIsRefusedAndNoTimePasses) {
  EXPECT_THAT([&] { loop->advance(-1ms); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("-1ms")));
  EXPECT_THAT([&] { loop->advance(Seconds{NAN}); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("NaN")));
  EXPECT_THAT([&] { loop->advance(1s, 0s); }, Throws<std::invalid_argument>());
  EXPECT_THAT([&] { machine->set_time_scale(-1); }, Throws<std::invalid_argument>());
  EXPECT_THAT([&] { machine->freeze(-1s); }, Throws<std::invalid_argument>());
  EXPECT_EQ(loop->now(), 0s);
}

TEST_F(GameTime, BadWaitsAreFaults) {
  run(ticking("never", 0s));
  run([](Self& self) -> Task {
    co_await self.wait(Seconds{NAN});
    co_return success();
  });
  run([this](Self& /*self*/) -> Task {
    loop->advance(1s);
    co_return success();
  });
  EXPECT_THAT(game.log, ElementsAre(HasSubstr("every() needs a positive period"), HasSubstr("NaN"),
                                    HasSubstr("from inside the same loop")));
}

TEST_F(GameTime, TheScaleStretchesWaitsThatAreUnderWay) {
  run(ticking("tick", 1s));
  loop->advance(500ms);
  machine->set_time_scale(0.5);
  EXPECT_EQ(loop->next_deadline(), 1500ms);
  loop->advance(1s);
  EXPECT_THAT(game.log, ElementsAre("tick at 1000"));
}

TEST_F(GameTime, AnUnevenScaleDoesNotDrift) {
  machine->set_time_scale(1.5);
  run([](Self& self) -> Task {
    self.every(1s, [&] { ++self.controller().count; });
    co_await self.until_stopped();
    co_return success();
  });
  loop->advance(2000s);
  EXPECT_EQ(game.count, 3000);
  EXPECT_EQ(machine->now(), 3000s);
}

TEST_F(GameTime, AnUnscaledWaitRunsAtScaleZero) {
  run(ticking("scaled", 1s));
  run([](Self& self) -> Task {
    self.machine().set_time_scale(0);
    co_await self.wait(2s, unscaled);
    self.machine().set_time_scale(1);
    stamp(self, "unscaled");
    co_return success();
  });
  loop->advance(3s);
  EXPECT_THAT(game.log, ElementsAre("unscaled at 0", "scaled at 1000"));
}

TEST_F(GameTime, TheMachineRunsAgainWhenAllTokensAreGone) {
  machine->execute<Updater>();
  run(ticking("tick", 30ms));
  loop->advance(20ms);
  PauseToken first = machine->pause();
  PauseToken second = machine->pause();
  loop->advance(1s);
  first = {};
  loop->advance(1s);
  EXPECT_THAT(game.news(), ElementsAre("update 20", "pause"));
  EXPECT_TRUE(machine->paused());
  second = {};
  loop->advance(10ms);
  EXPECT_THAT(game.news(), ElementsAre("resume", "tick at 30", "update 10"));
}

TEST_F(GameTime, AFreezeEndsByItselfInLoopTimeAndTheLongestCounts) {
  run(ticking("tick", 1s));
  machine->set_time_scale(2);
  machine->freeze(2s);
  machine->freeze(1s);
  loop->advance(2499ms);
  EXPECT_THAT(game.log, IsEmpty());
  loop->advance(1ms);
  EXPECT_THAT(game.log, ElementsAre("tick at 1000"));
}

TEST_F(GameTime, EachMachineHasItsOwnClock) {
  loop->advance(5s);
  const StateMachine<Game> late{*loop, game};
  const PauseToken pause = machine->pause();
  loop->advance(1s);
  EXPECT_EQ(machine->now(), 5s);
  EXPECT_EQ(late.now(), 1s);
}

}  // namespace
}  // namespace game_time_test

// The examples of docs/time.md that stay on one thread.

#include <vector>

#include <gmock/gmock.h>

#include <sceneflow/sceneflow.hpp>

namespace time_page {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using ::testing::ElementsAre;

struct Game {
  std::vector<Duration> beats;
};

// [drum]
struct Drum : Command<Game> {
  Task run() override {
    while (true) {
      co_await wait(100ms);
      controller().beats.push_back(now());
    }
  }
};
// [/drum]

struct TimePage : ::testing::Test {
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, game};
};

TEST_F(TimePage, OneLongStepHitsEachDeadline) {
  // [leap]
  machine.apply_state<Drum>();
  loop.advance(350ms);
  EXPECT_THAT(game.beats, ElementsAre(100ms, 200ms, 300ms));
  // [/leap]
}

TEST_F(TimePage, FiftyShortStepsHitTheSameDeadlines) {
  machine.apply_state<Drum>();
  loop.advance(350ms, 7ms);
  EXPECT_THAT(game.beats, ElementsAre(100ms, 200ms, 300ms));
}

TEST_F(TimePage, AFrameMayBeInFloatingSeconds) {
  const float delta_seconds = 0.25F;
  // [frame]
  loop.advance(std::chrono::duration<float>{delta_seconds});
  // [/frame]
  EXPECT_EQ(loop.now(), 250ms);
}

// [slow]
struct BulletTime : Command<Game> {
  Task run() override {
    machine().set_time_scale(0.25);
    co_await wait(2s, unscaled);  // two seconds for the player, half a second for the machine
    co_return success();
  }

  void on_stop(RunStatus) override { machine().set_time_scale(1); }
};
// [/slow]

TEST_F(TimePage, AnUnscaledWaitEndsTheSlowMotion) {
  machine.execute<BulletTime>();
  loop.advance(2s);
  EXPECT_EQ(machine.now(), 500ms);
  EXPECT_EQ(machine.time_scale(), 1);
}

TEST_F(TimePage, AMachineRunsOnceAllItsPausesAreOver) {
  // [pause]
  PauseToken menu = machine.pause();
  PauseToken lost_focus = machine.pause();
  menu = {};
  EXPECT_TRUE(machine.paused());
  lost_focus = {};
  EXPECT_FALSE(machine.paused());

  machine.freeze(2s);
  loop.advance(3s);
  EXPECT_EQ(machine.now(), 1s);
  // [/pause]
}

}  // namespace
}  // namespace time_page

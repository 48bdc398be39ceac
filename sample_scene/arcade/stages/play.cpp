#include "stages/play.hpp"

namespace arcade {

struct UpdateScore : Command {
  Task run() override {
    while (true) {
      co_await wait(1s);
      ++controller().world.score;
    }
  }
};

struct DropCoins : Command {
  Task run() override {
    World& world = controller().world;
    while (true) {
      if (count(world, Kind::coin) < 5) add(world, Kind::coin, random());
      co_await wait(900ms);
    }
  }
};

struct SendEnemies : Command {
  Task run() override {
    for (const Wave& wave : controller().assets.waves) {
      co_await wait(wave.delay);
      add(controller().world, wave.kind, random(), wave.speed);
    }
    co_return success();
  }
};

/// Slows the machine's clock, and with it every timer and update. However this command ends, and
/// while the pause menu is up, the clock runs as it did before.
class SlowMotion : public Command {
 public:
  Task run() override {
    normal_scale_ = machine().time_scale();
    slow_down(true);
    co_await wait(4s, sceneflow::unscaled);
    co_return success();
  }

  void on_pause() override { slow_down(false); }
  void on_resume(const Cause& /*cause*/) override { slow_down(true); }
  void on_stop(RunStatus /*status*/) override { slow_down(false); }

 private:
  void slow_down(bool slow) {
    controller().world.slow = slow;
    machine().set_time_scale(slow ? normal_scale_ * slow_scale : normal_scale_);
  }

  double normal_scale_ = 1;
};

struct OfferClocks : Command {
  Task run() override {
    World& world = controller().world;
    while (true) {
      co_await wait(12s);
      if (count(world, Kind::clock) == 0) add(world, Kind::clock, random());
      co_await next<ClockTaken>();
      co_await spawn<SlowMotion>();
    }
  }
};

Task Countdown::run() {
  Game& game = controller();
  if (const auto& tips = game.assets.tips; !tips.empty()) game.tip = tips[random()() % tips.size()];
  for (game.countdown = 3; game.countdown > 0; --game.countdown) co_await wait(700ms);
  co_return success();
}

Task Play::run() {
  spawn<UpdateScore>();
  spawn<DropCoins>();
  spawn<SendEnemies>();
  spawn<OfferClocks>();

  World& world = controller().world;
  while (true) {
    co_await next<ShipHit>();
    lose_life(world);
    if (world.lives == 0) co_return success();
    machine().freeze(120ms);  // lets the blow be felt
  }
}

void Play::on_update(Duration elapsed) {
  const Contacts contacts = step(controller().world, controller().steering, in_seconds(elapsed));
  if (contacts.clock) send(ClockTaken{});
  if (contacts.enemy) send(ShipHit{});
}

Task Outro::run() {
  co_await wait(1500ms);
  co_return success();
}

void Outro::on_update(Duration elapsed) { step_effects(controller().world, in_seconds(elapsed)); }

}  // namespace arcade

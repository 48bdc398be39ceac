#include "screens/round.hpp"

#include "screens/enemy.hpp"
#include "view/arena.hpp"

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
      if (count(world, Kind::coin) < 5) world.pickups.push_back(place(world, Kind::coin, random()));
      co_await wait(900ms);
    }
  }
};

// [spawn]
struct SendEnemies : Command {
  Task run() override {
    World& world = controller().world;
    for (const Wave& wave : find<Arena>()->level.waves) {
      co_await wait(wave.delay);
      const Body body = place(world, wave.kind, random(), wave.speed);
      sceneflow::spawn_flow(*this, enemy_flow(), Enemy{body, world});
    }
    co_await until_stopped();  // the enemies would end with this command
    co_return success();
  }
};
// [/spawn]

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
      if (count(world, Kind::clock) == 0) {
        world.pickups.push_back(place(world, Kind::clock, random()));
      }
      co_await next<ClockTaken>();
      co_await spawn<SlowMotion>();
    }
  }
};

void Arena::draw(const Canvas& canvas) const {
  const Canvas inside = canvas.from(arena_corner);
  draw_floor(inside, game.world);
  if (game.settings.galaxy) draw_galaxy(inside, level.galaxy);
  draw_world(inside, game.world);
  draw_status(inside, game.world, full_lives + game.story.spare_lives, game.best);
}

// [take]
Task OpenArena::run() {
  const Game& game = controller();
  Outcome loaded = success();
  std::optional<Level> level = cause().take<Level>();
  if (!level) {  // the round was entered by the inspector or a test, and not from "loading"
    loaded = load_level({game.asset_folder, game.galaxy_stars, random()()});
    level = loaded.take<Level>();
  }
  provide<Arena>(game, level ? std::move(*level) : Level{});  // empty until a fault is routed
  co_return loaded;
}
// [/take]

Task Countdown::run() {
  const auto& tips = find<Arena>()->level.tips;
  if (!tips.empty()) tip = tips[random()() % tips.size()];
  for (; count > 0; --count) co_await wait(700ms);
  co_return success();
}

void Countdown::draw(const Canvas& canvas) const {
  draw_heading(canvas, std::to_string(count), 230, 12, colour::white);
  canvas.text(tip, {middle, 460}, 2, colour::gold);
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
    if (controller().settings.hit_stop) machine().freeze(120ms);  // lets the blow be felt
  }
}

void Play::on_update(Duration elapsed) {
  Game& game = controller();
  if (step(game.world, game.steering, in_seconds(elapsed)).clock) send(ClockTaken{});
}

Task Outro::run() {
  co_await wait(1500ms);
  co_return success();
}

void Outro::on_update(Duration elapsed) { step_effects(controller().world, in_seconds(elapsed)); }

void Outro::draw(const Canvas& canvas) const {
  const World& world = controller().world;
  if (world.lives > 0) {
    draw_notice(canvas, "YOU MADE IT", colour::green,
                "Life bonus +" + std::to_string(world.lives * life_points));
  } else if (world.sparks.empty()) {
    draw_notice(canvas, "WRECKED", colour::red, "That was your last life.");
  }
}

}  // namespace arcade

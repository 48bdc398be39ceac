#include "screens/enemy.hpp"

#include <sceneflow/flow_builder.hpp>

#include "view/arena.hpp"

namespace arcade {
namespace {

/// A stage of an enemy's life.
struct EnemyStage : sceneflow::Command<Enemy>, Screen, Hazard {
  using roles = sceneflow::Roles<Screen, Hazard>;

  [[nodiscard]] Body& body() const override { return controller().body; }
  void on_update(Duration elapsed) override { body().age += in_seconds(elapsed); }
};

/// It stands still and is harmless, inside a ring that closes.
struct Arrive : EnemyStage {
  void draw(const Canvas& canvas) const override {
    draw_arrival(canvas.from(arena_corner), body(), body().age / in_seconds(warning_time));
  }
};

/// Succeeds when it has hit the ship.
struct Drift : EnemyStage {
  void on_update(Duration elapsed) override {
    EnemyStage::on_update(elapsed);
    bounce_along(body(), in_seconds(elapsed));
    if (hits_ship(controller().world, body())) {
      sceneflow::send_up(*this, ShipHit{});
      finish(success());
    }
  }

  void draw(const Canvas& canvas) const override { draw_flyer(canvas.from(arena_corner), body()); }
};

struct Hunt : Drift {
  void on_update(Duration elapsed) override {
    turn_toward(body(), controller().world.ship.at, in_seconds(elapsed));
    Drift::on_update(elapsed);
  }
};

struct BurnOut : Hunt {
  void draw(const Canvas& canvas) const override { Hunt::draw(canvas.faded(flicker(body().age))); }
};

sceneflow::Flow<Enemy> make_enemy_flow() {
  const auto is_hunter = [](const Enemy& enemy) { return enemy.body.kind == Kind::hunter; };
  const auto explode = [](Enemy& enemy) { burst(enemy.world, enemy.body, 12); };

  // [flow]
  sceneflow::FlowBuilder<Enemy> enemy{"enemy"};
  auto alive = enemy.state("alive").on_exit(explode);
  auto arriving = alive.state<Arrive>("arriving");
  arriving.after(warning_time).when(is_hunter).to("hunting");
  arriving.after(warning_time).to("drifting");
  alive.state<Drift>("drifting").on_success("gone");
  alive.state<Hunt>("hunting").on_success("gone").after(7s).to("burning out");
  alive.state<BurnOut>("burning out").on_success("gone").after(1s).to("gone");
  enemy.state("gone").final();
  // [/flow]
  return enemy.build().value();
}

}  // namespace

const sceneflow::Flow<Enemy>& enemy_flow() {
  static const sceneflow::Flow<Enemy> flow = make_enemy_flow();
  return flow;
}

}  // namespace arcade

// A platformer character. Her body and her gun are parallel regions, the ground states share a
// parent, and firing is pushed over whatever she is doing.

#include "heroine.hpp"

#include <sceneflow/sceneflow.hpp>

namespace heroine {
namespace {

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task, sceneflow::named, sceneflow::success;

constexpr int full_charge = 4;
constexpr int jump_height = 3;

/// Charges a shockwave. What she has gathered is lost when she gets up.
struct Duck : Command<Heroine> {
  Task run() override {
    Heroine& she = controller();
    while (true) {
      co_await wait(250ms);
      if (++she.charge == full_charge) {
        she.attacks.emplace_back("shockwave");
        she.charge = 0;
      }
    }
  }

  void on_stop(sceneflow::RunStatus /*status*/) override { controller().charge = 0; }
};

struct Fall : Command<Heroine> {
  explicit Fall(sceneflow::Duration time_per_unit) : pace(time_per_unit) {}

  Task run() override {
    for (int& height = controller().height; height > 0; --height) co_await wait(pace);
    co_return success();
  }

  sceneflow::Duration pace;
};

struct Jump : Command<Heroine> {
  Task run() override {
    for (int& height = controller().height; height < jump_height; ++height) co_await wait(100ms);
    co_return co_await spawn<Fall>(200ms);
  }
};

struct Fire : Command<Heroine> {
  Task run() override {
    --controller().bullets;
    controller().attacks.emplace_back("shot");
    co_await wait(300ms);  // the recoil
    co_return success();
  }
};

bool has_bullets(const Heroine& she) { return she.bullets > 0; }
void kick(Heroine& she) { she.attacks.emplace_back("kick"); }

}  // namespace

sceneflow::Flow<Heroine> make_flow() {
  sceneflow::FlowBuilder<Heroine> flow;
  auto she = flow.parallel("heroine");

  // The gun is declared first, so an attack that it consumes never reaches the body.
  auto gun = she.state("gun");
  gun.state("holstered").on("press.gun").to("drawn");
  auto drawn = gun.state("drawn");
  drawn.on("press.gun").to("holstered");
  drawn.on("press.attack").when(named("has_bullets", has_bullets)).consume().push("firing");

  // Only the ground takes press.jump, so she cannot jump in the air.
  auto body = she.state("body");
  auto ground = body.state("ground");
  ground.on("press.jump").to("jumping");
  ground.on("press.attack").act(named("kick", kick)).stay();
  ground.state("standing").on("press.down").to("ducking");
  ground.state<Duck>("ducking").on("release.down").to("standing");

  body.state<Jump>("jumping").on_success("ground").on("press.down").to("diving");
  body.state<Fall>("diving", 50ms).on_success("ground");

  // A suspended state hears nothing. Without the defer, she would go on ducking with the key up.
  body.state<Fire>("firing").defer("release.down").on_success().pop();

  return flow.build().value();
}

}  // namespace heroine

// Steps, tweens and skips.

#include <deque>

#include <sceneflow/scripts.hpp>

#include "harness/game.hpp"

namespace bench {
namespace {

/// A script that has passed twenty other steps takes a batch of them at each event.
void step(Meter& meter) {
  Builder flow;
  flow.state("quest", [](Context& self) -> Task {
    Game& game = self.controller();
    for (int i = 0; i < 20; ++i) co_await sceneflow::step(self, "line " + std::to_string(i), [] {});
    while (true) {
      co_await self.next<Next>();
      for (int i = 0; i < batch; ++i) {
        co_await sceneflow::step(self, "reward", [&] { ++game.count; });
      }
    }
  });
  Scene scene{flow};
  meter.rounds(batch, scene.game.count, 1, [&] { scene.machine.send(Next{}); });
}

Builder pan(Duration length) {
  Builder flow;
  const auto script = [length](Context& self) -> Task {
    Game& game = self.controller();
    const auto move = [&game](double share) { game.count += share > 0 ? 1 : 0; };
    co_await sceneflow::step(self, "pan", [&] { return sceneflow::tween(self, length, move); });
    co_return success();
  };
  flow.state("pan", script).then("pan");
  return flow;
}

void tween(Meter& meter) {
  Game game;
  Loop loop;
  const Flow flow = pan(std::chrono::years{1}).build().value();
  std::deque<Machine> machines;
  for (int i = 0; i < squad_size; ++i) machines.emplace_back(loop, flow, game).start();
  meter.frames(game.count, 1, [&] { loop.advance(16ms); });
}

/// Its 3,599 frames and its deadline.
void skip_minute(Meter& meter) {
  Scene scene{pan(1min)};
  meter.rounds(1, scene.game.count, 3'600, [&] { scene.machine.skip("pan"); });
}

const Suite suite{"sceneflow", {{"step", step}, {"tween", tween}, {"skip_minute", skip_minute}}};

}  // namespace
}  // namespace bench

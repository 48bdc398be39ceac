// Steps, tweens and skips.

#include <deque>

#include <sceneflow/scripts.hpp>

#include "harness/game.hpp"
#include "persist/save.hpp"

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

/// The entries in the save of a script that has taken `count` steps without results.
std::size_t entries_after(int count) {
  Builder flow;
  flow.state("quest", [count](Context& self) -> Task {
    for (int i = 0; i < count; ++i) co_await sceneflow::step(self, "coin", [] {});
    co_await self.until_stopped();
    co_return success();
  });
  const Scene scene{flow};
  const sceneflow::Snapshot snapshot = scene.machine.snapshot().value();
  const auto& command = sceneflow::detail::save_of(snapshot).states.back().command;
  return command ? command->progress.size() : 0;
}

/// The unit is one step.
void million_steps(Meter& meter) {
  constexpr int count = 1'000'000;
  require(entries_after(10) == 1, "ten steps are not saved as one entry");
  meter.measure(count, [] { require(entries_after(count) == 1, "the save has grown"); });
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

const Suite suite{"sceneflow",
                  {{"step", step},
                   {"million_steps", million_steps},
                   {"tween", tween},
                   {"skip_minute", skip_minute}}};

}  // namespace
}  // namespace bench

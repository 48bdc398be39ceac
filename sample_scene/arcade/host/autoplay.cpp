#include <chrono>
#include <future>
#include <iostream>
#include <memory>

#include <sceneflow/inspector.hpp>
#include <sceneflow/sceneflow.hpp>
#include <sceneflow/tracer.hpp>

#include "flow.hpp"
#include "host/display.hpp"
#include "host/host.hpp"
#include "host/layout.hpp"
#include "host/pilot.hpp"
#include "screens/round.hpp"
#include "screens/stack.hpp"

namespace arcade {
namespace {

/// Game time outruns a real thread here, and would use up the timeouts. So each job still runs on
/// the pool, but the frame waits for it.
Workers in_step(Workers workers) {
  return {[workers](std::function<void()> job) {
    const auto task = std::make_shared<std::packaged_task<void()>>(std::move(job));
    const std::future<void> done = task->get_future();
    workers.execute([task] { (*task)(); });
    done.wait();
  }};
}

bool worth_a_picture(const Game& game, const sceneflow::MachineRef& machine) {
  const World& world = game.world;
  const bool busy = world.slow && !world.prizes.empty() && world.prizes.back().age > 0.15F;
  return topmost<Play>(machine) != nullptr &&
         (world.time > (busy ? 30.F : 55.F) || world.lives == 1);
}

void take_picture(const Game& game, const sceneflow::MachineRef& machine,
                  sceneflow::Inspector& inspector, const std::filesystem::path& file) {
  Display display{Display::Target::memory, window_size};
  for (int frame = 0; frame < 3; ++frame) {  // ImGui takes two to settle its layout
    draw_game(game, machine, draw_docked(inspector, display.begin_frame(0)));
    display.end_frame();
  }
  display.save_png(file);
}

}  // namespace

sceneflow::Outcome autoplay(Game& game, std::uint64_t seed,
                            const std::filesystem::path& screenshot) {
  game.workers = in_step(game.workers);
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game, {.seed = seed}};
  const sceneflow::Tracer tracer{machine, [](std::string_view line) { std::cout << line << '\n'; }};
  sceneflow::Inspector inspector{machine};
  Pilot pilot;
  bool wants_picture = !screenshot.empty();

  machine.start();
  while (!machine.finished()) {
    pilot.fly(game, machine);
    loop.advance(Pilot::frame_length);
    if (wants_picture && worth_a_picture(game, machine)) {
      take_picture(game, machine, inspector, screenshot);
      wants_picture = false;
    }
  }

  if (!game.problem.empty()) return sceneflow::fault(game.problem);
  std::cout << "\nThe pilot scored " << game.world.score << ". Its best is " << game.best
            << ", kept in " << game.best_file.string() << '\n';
  return *machine.outcome();
}

}  // namespace arcade

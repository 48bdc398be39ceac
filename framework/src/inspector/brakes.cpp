#include "inspector/brakes.hpp"

#include <utility>

namespace sceneflow::detail {

Brakes::~Brakes() {
  states_.clear();  // so that the held work cannot pause it again
  resume();
}

void Brakes::pause() {
  cancel_step();
  if (!on()) token_ = machine().pause();
}

void Brakes::resume() {
  cancel_step();
  hit_.clear();
  // Held work runs as the old token dies, and may reach a breakpoint that makes a new one.
  const std::optional<PauseToken> old = std::exchange(token_, std::nullopt);
}

void Brakes::step() {
  resume();
  Scheduler& scheduler = chart().scheduler;
  if (on() || scheduler.dead()) return;
  const Scheduler::Step work{scheduler};  // wakes a loop on the wall clock
  scheduler.loop.ring_next_frame(*this);  // behind the machine's own frame work
  stepping_ = true;
}

void Brakes::ring() {
  stepping_ = false;
  pause();
}

void Brakes::cancel_step() {
  if (std::exchange(stepping_, false)) unlink();
}

void Brakes::toggle_breakpoint(std::string_view state) {
  if (const auto [found, added] = states_.emplace(state); !added) states_.erase(found);
}

void Brakes::on_state(const Chart& flow, const Row& state, Moment moment) {
  if (moment != Moment::enter || &flow != &chart() || !breaks_on(state.name)) return;
  hit_ = state.name;
  pause();
}

}  // namespace sceneflow::detail

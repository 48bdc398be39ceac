#include "explorer/test_driver.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "script/known_names.hpp"

namespace sceneflow::detail {

TestDriver::TestDriver(Loop& stepped_loop, MachineBase& driven)
    : Probe(driven),
      loop_(stepped_loop),
      player_(stepped_loop, driven, {.checkpoint = [&driven] { return checkpoint(driven); }}) {
  run_offloads_inline(loop_, Duration::zero());
}

void TestDriver::require_state(const char* call, std::string_view state) const {
  if (inner_states_.contains(state)) return;
  const std::string unknown = unknown_state(machine(), state);
  if (!unknown.empty()) refuse(call + (": " + unknown));
}

void TestDriver::stub(std::string_view state, CommandSpec command) {
  require_state("stub", state);
  if (const auto inner = inner_states_.find(state);
      inner != inner_states_.end() && !inner->second) {
    KnownNames own;
    own.add(running_definition(machine()));
    if (std::ranges::count(own.states, state) == 0) {
      refuse("stub: " + in_quotes(state) + " is a state of a spawned flow; use stub_command there");
    }
  }
  stub_state(machine(), std::string{state}, std::move(command));
}

void TestDriver::delay_offloads(Duration delay) {
  if (delay < Duration::zero()) refuse("delay_offloads: the delay must be zero or more");
  run_offloads_inline(loop_, delay);
}

void TestDriver::use_samples(std::span<const Event> events) {
  // The newest come first, so that each replay's own samples win.
  const std::vector<Sample> more = samples_of(events);
  samples_.insert(samples_.begin(), more.begin(), more.end());
  for (const Event& event : events) {
    if (const EventKind* kind = Access::impl(event).kind) player_.add_event_kind(*kind);
  }
}

Result<void> TestDriver::apply(const Step& step) {
  const auto sample = std::ranges::find(samples_, step, &Sample::step);
  if (sample == samples_.end()) return player_.apply(step);
  machine().send(sample->event);
  return {};
}

Duration TestDriver::next_deadline() const {
  const std::optional<Duration> deadline = loop_.next_deadline();
  return deadline ? *deadline - loop_.now() : never;
}

void TestDriver::on_state(const Chart& flow, const CompiledState& state, Moment moment) {
  if (moment != Moment::enter || state.parent == nullptr || !is_inner(flow)) return;
  auto found = inner_states_.find(state.name);
  if (found == inner_states_.end()) found = inner_states_.emplace(state.name, false).first;
  found->second = found->second || !lies_in_spawned_flow(flow);
}

}  // namespace sceneflow::detail

#include "machine/instrumentation.hpp"

#include <algorithm>

#include "machine/inner_flows.hpp"
#include "machine/polling.hpp"

namespace sceneflow::detail {

void Instrumentation::attach(Monitor& monitor) {
  SCENEFLOW_ASSERT(std::ranges::count(monitors_, &monitor) == 0, "a monitor is attached once");
  if (!chart_.scheduler.in_step()) std::erase(monitors_, nullptr);
  monitors_.push_back(&monitor);
  update_charts();
}

void Instrumentation::detach(Monitor& monitor) noexcept {
  std::ranges::replace(monitors_, &monitor, nullptr);
  update_charts();
}

void Instrumentation::fix_value(std::string name, double value) {
  const Scheduler::Step step{chart_.scheduler};
  fixed_[std::move(name)] = value;
  update_charts();
  for_each_chart(chart_, [](Chart& chart) { Polling::ask_afresh(chart); });
}

const double* Instrumentation::fixed_value(std::string_view name) const noexcept {
  const auto found = fixed_.find(name);
  return found != fixed_.end() ? &found->second : nullptr;
}

void Instrumentation::consult(Oracle* oracle) noexcept {
  oracle_ = oracle;
  update_charts();
}

void Instrumentation::stub(std::string state, CommandSpec command) {
  stubs_.emplace(std::move(state), std::move(command));
  update_charts();
}

void Instrumentation::substitute(Chart& chart, CommandNode* command,
                                 const CompiledState* state) noexcept {
  substitute_ = command;
  substituted_ = state;
  chart.set_interests(interests());
}

CommandNode* Instrumentation::take_substitute(const Chart& chart,
                                              const CompiledState& state) noexcept {
  const bool fits =
      substitute_ != nullptr && &state == substituted_ && &substitute_->host() == &chart;
  return fits ? std::exchange(substitute_, nullptr) : nullptr;
}

const CommandSpec* Instrumentation::stub_for(const CompiledState& state) const noexcept {
  const auto [first, end] = stubs_.equal_range(state.name);
  return first != end ? &std::prev(end)->second : nullptr;
}

unsigned Instrumentation::interests() const noexcept {
  unsigned all = fixed_.empty() && stubs_.empty() && substituted_ == nullptr && oracle_ == nullptr
                     ? 0
                     : Interest::overrides;
  for_each_monitor(Interest::all, [&](const Monitor& monitor) { all |= monitor.interests; });
  return all;
}

void Instrumentation::update_charts() noexcept {
  const unsigned all = interests();
  for_each_chart(chart_, [all](Chart& chart) { chart.set_interests(all); });
}

}  // namespace sceneflow::detail

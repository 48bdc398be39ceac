#include "machine/instrumentation.hpp"

#include <algorithm>

#include "command/command_node.hpp"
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

void Instrumentation::stub_type(const TypeId& type, std::function<Task(CommandNode&)> run) {
  stubbed_types_.emplace(stubbed_types_.begin(), &type, std::move(run));  // the newest counts
  update_charts();
}

bool Instrumentation::replace_if_stubbed(CommandNode& command) const {
  for (const auto& [type, run] : stubbed_types_) {
    if (*type != command.type()->id) continue;
    command.replace_with_stub(run(command));
    return true;
  }
  return false;
}

void Instrumentation::substitute(Chart& chart, CommandNode* command,
                                 const CompiledState* state) noexcept {
  substitute_ = command;
  substituted_ = state;
  update_charts(chart);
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
  if (!stubbed_types_.empty()) all |= Interest::overrides | Interest::commands;
  for_each_monitor(Interest::all, [&](const Monitor& monitor) { all |= monitor.interests; });
  return all;
}

void Instrumentation::update_charts(Chart& top) const noexcept {
  for_each_chart(top, [all = interests()](Chart& chart) {
    unsigned wanted = all;
    for_each_local_monitor(chart, [&](const Monitor& monitor) { wanted |= monitor.interests; });
    chart.set_interests(wanted);
  });
}

void tell_each_in_inner_flow(Chart& chart, unsigned interest,
                             FunctionRef<void(Monitor&)> message) noexcept {
  chart.outermost().parts.find<Instrumentation>()->for_each_monitor(
      interest, [&](Monitor& monitor) { tell(chart, monitor, message); });
  for_each_local_monitor(chart, [&](Monitor& monitor) {
    if ((monitor.interests & interest) != 0) tell(chart, monitor, message);
  });
}

bool lies_in_spawned_flow(const Chart& chart) noexcept {
  const Node* owner = chart.owner();
  return chart.is_spawned() || (owner != nullptr && lies_in_spawned_flow(chart_of(*owner)));
}

}  // namespace sceneflow::detail

#include "machine/variable_delays.hpp"

#include <algorithm>

#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

/// By name, since in the middle of a reload the chart still has the flow from before.
Duration delay_of(const Rule& rule, const Chart& chart, std::span<const SavedVariable> known) {
  const std::optional<VariableReference>& variable = rule.transition->delay_variable;
  if (!variable) return rule.delay;
  const auto saved = std::ranges::find(known, variable->name, &SavedVariable::name);
  const VariableId id = chart.definition()->model.find_variable(variable->name);
  const Value* value = saved != known.end() ? &saved->value
                       : id != no_variable  ? &read_variable(chart, id)
                                            : nullptr;
  if (value == nullptr || value->type != ValueType::duration) return rule.delay;
  return std::max(Duration{value->whole}, Duration::zero());
}

}  // namespace

void VariableDelays::read(const Chart& chart, const CompiledState& state,
                          std::span<const SavedVariable> known) {
  std::vector<Timer> timers;
  for (const Rule& rule : state.rules(Topic::after)) {
    if (!timers.empty() && timer_key(timers.back().rules.front()) == timer_key(rule)) {
      timers.back().rules = {timers.back().rules.data(), &rule + 1};
    } else {
      timers.push_back({delay_of(rule, chart, known), {&rule, 1}});
    }
  }
  std::ranges::sort(timers, {}, [](const Timer& timer) {
    return std::pair{timer.delay, timer.rules.front().transition->number};
  });
  timers_ = std::move(timers);
}

std::vector<SavedVariable> VariableDelays::save() const {
  std::vector<SavedVariable> saved;
  for (const Timer& timer : timers_) {
    if (const auto& variable = timer.rules.front().transition->delay_variable) {
      saved.push_back({variable->name, Value::of_duration(timer.delay)});
    }
  }
  return saved;
}

}  // namespace sceneflow::detail

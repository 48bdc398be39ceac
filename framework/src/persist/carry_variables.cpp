#include "persist/carry_variables.hpp"

#include "core/names.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {

std::vector<SavedVariable> save_variables(const Chart& chart) {
  std::vector<SavedVariable> saved;
  const std::span<const Value> values = variables_of(chart);
  for (std::size_t id = 0; id < values.size(); ++id) {
    if (values[id].type == ValueType::none) continue;
    saved.push_back({chart.definition()->model.variables[id].name, values[id]});
  }
  return saved;
}

void check_variables(const Model& flow, std::span<const SavedVariable> saved, Findings& findings) {
  for (const auto& [name, value] : saved) {
    const VariableId id = flow.find_variable(name);
    if (id == no_variable) {
      findings.warn({}, "the flow no longer has the saved variable " + in_quotes(name));
    } else if (const ValueType type = flow.variables[id].type; !can_take(type, value.type)) {
      findings.warn({}, in_quotes(name) + " was saved as " + with_article(value.type) +
                            " and is now " + with_article(type) + ", so it gets its first value");
    }
  }
}

void restore_variables(Chart& chart, std::span<const SavedVariable> saved) {
  chart.parts.remove<Variables>(chart.pool());
  const Model& flow = chart.definition()->model;
  for (const auto& [name, value] : saved) {
    const VariableId id = flow.find_variable(name);
    if (id != no_variable && can_take(flow.variables[id].type, value.type)) {
      set_variable(chart, id, value);
    }
  }
}

CarriedVariables::CarriedVariables(const Chart& chart, const Model& next)
    : old_(chart.definition()->model), next_(next) {
  if (!chart.parts.has_any<Variables>()) return;
  values_ = next.first_values;
  for (std::size_t id = 0; id < old_.variables.size(); ++id) {
    const VariableId kept = successor(old_.variables[id]);
    if (kept != no_variable) values_[kept] = variables_of(chart)[id];
  }
}

VariableId CarriedVariables::successor(const Variable& old) const {
  const VariableId id = next_.find_variable(old.name);
  if (id == no_variable) return id;
  const Variable& next = next_.variables[id];
  return next.type == old.type && next.first == old.first ? id : no_variable;
}

void CarriedVariables::note_timers(Activation& state, const CompiledState& next) {
  if (!state.compiled->has_variable_delays && !next.has_variable_delays) return;
  if (next.rules(Topic::after).empty()) return;
  Timers timers{state.node, state.node->longest_delay_passed(), state.node->variable_delays()};
  std::erase_if(timers.delays, [this](const SavedVariable& delay) {
    return successor(old_.variables[old_.find_variable(delay.name)]) == no_variable;
  });
  timers_.push_back(std::move(timers));
}

void CarriedVariables::put_back(Chart& chart) noexcept {
  if (auto* variables = chart.parts.find<Variables>()) variables->values = std::move(values_);
}

void CarriedVariables::restart_timers() const {
  for (const Timers& each : timers_) {
    each.node->resume_timers(each.node->age(), each.passed, each.delays);
  }
}

}  // namespace sceneflow::detail

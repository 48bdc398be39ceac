#pragma once

#include <optional>
#include <span>
#include <vector>

#include "machine/guards.hpp"

// A chart's variables, and all that reads them.

namespace sceneflow::detail {

/// A chart has this once a variable has been set. Until then it reads the flow's first values.
struct Variables final : Part<Variables, PartId::variables> {
  explicit Variables(const Chart& chart) : values(chart.definition()->model.first_values) {}

  std::vector<Value> values;  // by VariableId
};

/// For saves and tools. The flow itself reads them only by the calls below, which tell the oracle.
inline std::span<const Value> variables_of(const Chart& chart) noexcept {
  const Variables* own = chart.parts.find<Variables>();
  return own != nullptr ? own->values : chart.definition()->model.first_values;
}

SCENEFLOW_API const Value& read_variable(const Chart& chart, VariableId id);

/// The variable can take the value.
SCENEFLOW_API void set_variable(Chart& chart, VariableId id, Value value);

/// The same for the game, in a step or outside one. Monitors hear of it, and rules without an event
/// are asked again.
SCENEFLOW_API void set_variable_now(Chart& chart, VariableId id, Value value);

/// As `ask_guard`, for an expression.
SCENEFLOW_API Enabled ask_expression(Chart& chart, const Cause& cause, GuardMode mode,
                                     const Expression& condition, Activation& state) noexcept;

/// As `evaluate`, for an expression under `best`.
SCENEFLOW_API std::optional<double> evaluate(Chart& chart, const Cause& cause, GuardMode mode,
                                             const Expression& score, Activation& state) noexcept;

/// For an action. Nothing after a fault, which is reported as a guard's exception is.
SCENEFLOW_API std::optional<Value> value_of(Chart& chart, const Cause& cause, GuardMode mode,
                                            const Expression& expression, Activation& state);

/// Calls a guard or action with a file's args. Nothing after a fault in those, as for `value_of`.
SCENEFLOW_API std::optional<double> call_with_args(Chart& chart, const Cause& cause, GuardMode mode,
                                                   const Callback& callback, const Args& args,
                                                   Activation& state);

/// The text that a `log` gives: its expression's value, or else what was written.
SCENEFLOW_API std::string logged_text(Chart& chart, const Cause& cause, const Action& log,
                                      Activation& state);

/// The args with values in place of `$name`, if the flow's version has that. Nothing if that is
/// too long, and then `expansion_fault` says so.
SCENEFLOW_API std::optional<Args> with_values(const Chart& chart, const Args& args);
SCENEFLOW_API Outcome expansion_fault();

}  // namespace sceneflow::detail

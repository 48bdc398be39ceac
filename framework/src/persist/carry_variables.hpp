#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/place.hpp"
#include "machine/saved_parts.hpp"
#include "machine/state_node.hpp"

// How variables pass through a save and a reload.

namespace sceneflow::detail {

/// Those that have a value.
SCENEFLOW_API std::vector<SavedVariable> save_variables(const Chart& chart);

/// Warns of each that `restore_variables` would leave out.
void check_variables(const Model& flow, std::span<const SavedVariable> saved, Findings& findings);

/// Any that the save lacks gets its first value.
void restore_variables(Chart& chart, std::span<const SavedVariable> saved);

/// Takes from a chart what a reload keeps: the variables whose name, type and first value stay, and
/// the delays that were read from those.
class CarriedVariables {
 public:
  CarriedVariables(const Chart& chart, const Model& next);

  /// For a chart whose states stay.
  void note_timers(Activation& state, const CompiledState& next);

  /// The chart has the next flow now. The variables need no memory.
  void put_back(Chart& chart) noexcept;
  void restart_timers() const;

 private:
  struct Timers {
    StateNode* node;
    std::optional<Duration> passed;
    std::vector<SavedVariable> delays;
  };

  [[nodiscard]] VariableId successor(const Variable& old) const;

  const Model& old_;
  const Model& next_;
  std::vector<Value> values_;
  std::vector<Timers> timers_;
};

}  // namespace sceneflow::detail

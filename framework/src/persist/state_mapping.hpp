#pragma once

#include <span>
#include <vector>

#include "flow/renames.hpp"
#include "machine/chart.hpp"

namespace sceneflow::detail {

/// Whether a running command can stand for both. An inner flow may differ, since it is reloaded in
/// its turn.
[[nodiscard]] bool is_same(const CommandSpec& a, const CommandSpec& b);

/// What each state of an old flow has become in a new one. States and ids go in as the old flow's,
/// and come out as the new one's.
class StateMapping {
 public:
  StateMapping(SharedDefinition from, SharedDefinition to)
      : old_flow(std::move(from)), new_flow(std::move(to)), renames(*new_flow) {}

  /// The state that has its name, or once had. Null if there is none.
  [[nodiscard]] const CompiledState* successor(const CompiledState& compiled) const;

  /// The successor, if that is under the same parent.
  [[nodiscard]] const CompiledState* counterpart(const CompiledState& compiled) const;

  /// Whether it has a counterpart of the same kind that runs the same commands.
  [[nodiscard]] bool is_unchanged(const CompiledState& compiled) const;

  [[nodiscard]] StateId way_back(const Activation& state) const;

  /// The transition at the same place in the successor of its source, or null.
  [[nodiscard]] const Transition* successor(const Transition& transition) const;

  const SharedDefinition old_flow;
  const SharedDefinition new_flow;
  const Renames renames;

 private:
  [[nodiscard]] const CompiledState* claimant(const CompiledState& next) const;
};

/// Points a chart at the new flow. If it is running, all its states must be unchanged there.
/// Nothing of the game's runs in here, except the clean-up of graceful exits that are void.
void rebind_flow(Chart& chart, const StateMapping& flows);

}  // namespace sceneflow::detail

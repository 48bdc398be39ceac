#pragma once

#include <optional>
#include <span>
#include <vector>

#include "machine/chart.hpp"
#include "machine/saved_parts.hpp"

namespace sceneflow::detail {

/// The timers of one visit to a state that has an `after` with a variable. The table cannot know
/// their order, so the state's node keeps this.
class VariableDelays {
 public:
  /// Rules that are asked together.
  struct Timer {
    Duration delay;
    std::span<const Rule> rules;
  };

  /// Reads each variable from `known` if it is there, and else from the chart.
  void read(const Chart& chart, const CompiledState& state, std::span<const SavedVariable> known);

  /// What `read` has found.
  [[nodiscard]] std::vector<SavedVariable> save() const;

  /// By delay.
  [[nodiscard]] std::span<const Timer> timers() const noexcept { return timers_; }

 private:
  std::vector<Timer> timers_;
};

}  // namespace sceneflow::detail

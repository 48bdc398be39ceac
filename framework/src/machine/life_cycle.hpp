#pragma once

#include <span>

#include "command/command_node.hpp"
#include "machine/chart.hpp"

// Starting and ending a chart. All of it happens inside a step.

namespace sceneflow::detail {

[[nodiscard]] inline bool can_start(const Chart& chart) noexcept {
  return !chart.scheduler.dead() && (chart.phase == Chart::Phase::idle ||
                                     (chart.phase == Chart::Phase::over && !chart.is_inner));
}

/// Makes a chart that is not running run, with nothing entered yet. False if it cannot, since
/// reporting the faults of its last run has destroyed the machine.
[[nodiscard]] SCENEFLOW_API bool reset(Chart& chart, bool keeps_variables = false) noexcept;

/// Enters the initial states, or those on the way to `targets`.
SCENEFLOW_API void start(Chart& chart, std::span<const StateId> targets = {},
                         bool keeps_variables = false);

/// Whether the stimulus that has started a flow with `rests_after_start` is still being handled.
[[nodiscard]] bool must_rest_first(Chart& chart) noexcept;

/// Goes to a state, starting if need be. The innermost active state around the target stays.
/// `substitute` runs in place of the target's own command.
void go_to(Chart& chart, const CompiledState& target, CommandNode* substitute = nullptr);

/// Leaves every state and ends. Null stands for being terminated.
SCENEFLOW_API void end_chart(Chart& chart, const Outcome* outcome) noexcept;

/// Leaves every state and lets `rebuild` start over. A fault of the exits is raised after that.
SCENEFLOW_API void start_over(Chart& chart, FunctionRef<void()> rebuild);

}  // namespace sceneflow::detail

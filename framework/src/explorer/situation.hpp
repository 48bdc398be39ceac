#pragma once

#include <string>
#include <vector>

#include "explorer/flow_index.hpp"
#include "explorer/test_driver.hpp"
#include "introspect/machine_view.hpp"

// What the explorer reads from the view of a machine at rest. What is suspended offers nothing,
// but the commands of a covered state, a modal and an `exit_via` go on.

namespace sceneflow::detail::exploring {

/// Equal for two machines that offer the same things to do.
std::string signature_of(const TestDriver& driver, const FlowView& view, const FlowIndex& flows);

struct ActiveFlow {
  const Definition* definition;
  std::vector<StateId> states;  // parents first, the root too
  bool is_deaf;                 // it is spawned, or lies in a covered state
};

/// The machine's own flow, and then each inner one that runs.
std::vector<ActiveFlow> active_flows(const FlowView& view);

/// The innermost states that are active or have a modal open, without those of spawned flows. One
/// of an inner flow has a path, as in "game/shop".
std::vector<std::string> innermost_states(const FlowView& view);

/// The events that commands wait for, and would hear now.
std::vector<EventPattern> events_of_commands(const FlowView& view);

/// The time left on each timer that is not yet due.
std::vector<Duration> timers_of(const FlowView& view);

/// A command that a step can end.
struct RunningCommand {
  std::string name;                          // as the step names it
  std::vector<const CompiledState*> states;  // that it runs in, one in each flow
  bool has_fault_route;
  bool runs_a_flow;  // or a script

  /// Whether it runs in that state or below it.
  [[nodiscard]] bool lies_within(const CompiledState& ancestor) const;
};

std::vector<RunningCommand> running_commands(const FlowView& view);

/// Whether the flow is in a top-level final state, or has ended in one.
bool is_in_final_state(const StateView& root);

/// The same for one that has a script, whose `fail` is an ending like any other.
bool ends_by_script(const StateView& root);

}  // namespace sceneflow::detail::exploring

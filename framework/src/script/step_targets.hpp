#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "introspect/machine_view.hpp"

namespace sceneflow::detail {

/// A command that `succeed` or `fail` can end. It points into the view.
struct StepTarget {
  const CommandView* command;
  std::string name;                          // the shortest way to name it in a step
  std::string full_name;                     // such as "Download#2"
  std::vector<const CompiledState*> states;  // that it runs in: one in each flow, outermost first
};

/// The commands that go on, outermost first.
SCENEFLOW_API std::vector<StepTarget> step_targets(const FlowView& flow);

/// Ends what a step means by that name: an active state's command, or else a running command. False
/// if there is neither.
SCENEFLOW_API bool end_target(const MachineRef& machine, const std::string& name,
                              const Outcome& outcome);

/// The `script` that a step means by a state's name. Nothing if that state runs none now.
SCENEFLOW_API std::optional<StepTarget> script_of_state(const FlowView& flow,
                                                        const std::string& name);

/// The running command that a step means by that name. Without one, the handle is empty.
SCENEFLOW_API Handle skip_target(const MachineRef& machine, const std::string& name);

}  // namespace sceneflow::detail

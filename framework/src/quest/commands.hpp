#pragma once

#include <functional>
#include <vector>

#include <sceneflow/detail/command_spec.hpp>

#include "flow/model.hpp"

// The commands that a flow with variables has beyond the game's own. A reader makes them with these
// functions, and `compile` checks them.

namespace sceneflow::detail {

/// The command of a `script`. It is named "script", and `CommandSpec::script` has the lines.
SCENEFLOW_API CommandSpec script_command(std::vector<Line> lines);

[[nodiscard]] SCENEFLOW_API bool is_script(const CommandType& type) noexcept;

/// `command`, such that each start gets its `args` with the variables' values in place of `$name`.
/// `make` gives the same command for other args. If they have no `$`, nothing changes.
SCENEFLOW_API CommandSpec with_variables(CommandSpec command,
                                         std::function<CommandSpec(const Args&)> make);

/// `run_flow`, such that `args`, which may have `$name`, set the inner flow's variables.
SCENEFLOW_API CommandSpec with_first_values(CommandSpec run_flow, Args args);

}  // namespace sceneflow::detail

#pragma once

#include <functional>

#include <sceneflow/detail/skip.hpp>

#include "command/command_node.hpp"

namespace sceneflow::detail {

inline constexpr Duration longest_skip = std::chrono::minutes{10};

/// Runs a command ahead of the machine's clock: now, or else when the machine can take the call and
/// the command is not suspended.
SCENEFLOW_API Skip skip_command(CommandNode& command);

/// The same for the command that `find` gives when the time has come. That may be null.
SCENEFLOW_API Skip skip_command(Scheduler& scheduler, std::function<CommandNode*()> find);

}  // namespace sceneflow::detail

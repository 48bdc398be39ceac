#pragma once

#include "command/command_node.hpp"

namespace sceneflow::detail {

/// Whether time alone moves `command` on: something that it awaits waits for a deadline or a frame,
/// and nothing needs an event, a signal, I/O or a command outside of it.
[[nodiscard]] SCENEFLOW_API bool needs_only_time(CommandNode& command);

}  // namespace sceneflow::detail

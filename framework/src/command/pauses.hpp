#pragma once

#include <sceneflow/cause.hpp>

#include "command/scheduler.hpp"

// Pausing a machine and suspending a state are one thing to the nodes concerned.

namespace sceneflow::detail {

/// Stops the timers and frames of a node and all below it, and then calls `on_pause`, children
/// first.
SCENEFLOW_API void pause_nodes(Node& top) noexcept;
/// The same for all nodes of a machine.
void pause_nodes(Scheduler& scheduler) noexcept;

/// Undoes one `pause_nodes`, and then calls `on_resume`, parents first.
SCENEFLOW_API void resume_nodes(Node& top, const Cause& cause) noexcept;
void resume_nodes(Scheduler& scheduler) noexcept;

/// The same two for the nodes that `for_each` visits, parents before children.
using NodeSelection = FunctionRef<void(NodeVisitor)>;
void pause_nodes(Scheduler& scheduler, NodeSelection for_each) noexcept;
void resume_nodes(Scheduler& scheduler, NodeSelection for_each, const Cause& cause) noexcept;

}  // namespace sceneflow::detail

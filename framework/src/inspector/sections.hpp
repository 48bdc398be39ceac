#pragma once

#include "inspector/breakpoints.hpp"
#include "inspector/widgets.hpp"
#include "introspect/machine_view.hpp"

namespace sceneflow::detail {

/// Every state of the flow, with its present status, and buttons to go there or break there.
void draw_state_tree(const MachineRef& machine, const StateView& root, Breakpoints& breakpoints,
                     widgets::Request& request);

/// What runs, with its age, what it waits for, and buttons to end it.
void draw_command_tree(const MachineRef& machine, const StateView& root, widgets::Request& request);

/// A button for each event, with what it would do and why. Gives the height that it has taken.
float draw_event_list(const MachineRef& machine, const FlowView& flow, widgets::Request& request);

}  // namespace sceneflow::detail

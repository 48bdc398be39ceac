#pragma once

#include <string>
#include <vector>

#include "introspect/machine_view.hpp"

// A trap is a state that only a pop can leave, while nothing lies under it. Unlike being stuck, it
// can be seen at once, and in a flow without an end too.

namespace sceneflow::detail::exploring {

class FlowIndex;

/// The states of a flow that are traps unless they have been pushed, in ascending order.
std::vector<StateId> possible_traps(const Table& table);

/// Describes the first active state that is a trap now. Empty if there is none.
std::string find_trap(const FlowView& view, const FlowIndex& flows);

}  // namespace sceneflow::detail::exploring

#pragma once

#include <vector>

#include "explorer/walk.hpp"

// Being stuck cannot be proved, since the controller cannot be seen. A place counts as stuck when
// many long walks from it, without injected faults, pauses or stops, have all failed to end, and no
// earlier run is known to have passed through it on its way to the end.

namespace sceneflow::detail::exploring {

/// Whether it has a top-level final state.
bool has_an_end(const AnyFlow& flow);

/// Tries for a while to end the walk's run. False if it is still going.
bool try_to_end(Walk& walk, std::size_t steps);

/// Each of the candidates that is stuck, once, with its schedule shrunk.
std::vector<FailingRun> find_stuck(Search& search, std::vector<StartingPoint> candidates);

}  // namespace sceneflow::detail::exploring

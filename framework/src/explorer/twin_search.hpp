#pragma once

#include <span>
#include <vector>

#include "explorer/walk.hpp"

namespace sceneflow::detail::exploring {

/// Does `check_saves` and `check_skips` on walks from these places, of which the first is the
/// start. Gives one difference for each check and place of a save, with its schedule shrunk.
std::vector<FailingRun> find_differences(Search& search, std::span<const StartingPoint> points);

}  // namespace sceneflow::detail::exploring

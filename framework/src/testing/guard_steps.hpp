#pragma once

#include <span>
#include <vector>

#include "flow/model.hpp"
#include "script/step.hpp"

namespace sceneflow::detail::exploring {

/// Each named guard and score of the transition, set to 0 and to 1.
Script every_value_of(const Transition& transition);

/// The `set` steps that let this transition win while those states are active: one script, or one
/// for each target that it may choose by score.
std::vector<Script> ways_to_enable(const Transition& transition, const Model& model,
                                   std::span<const StateId> active);

}  // namespace sceneflow::detail::exploring

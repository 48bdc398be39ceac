#pragma once

#include <vector>

#include "files/common/read_context.hpp"

namespace sceneflow::detail {

/// Adds to `transitions` what stands under one of the keys `success`, `fault`, `then`, `after`,
/// `when` and `on`. Any other entry is left alone.
void read_yaml_transitions(const Args& entry, ReadContext& context,
                           std::vector<Transition>& transitions);

/// Once all states are read: explains a target that is no state but a move, such as `pop`.
void explain_yaml_moves(ReadContext& context);

}  // namespace sceneflow::detail

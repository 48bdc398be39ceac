#pragma once

#include "prover/stepper.hpp"

namespace sceneflow::detail::proving {

/// Fills in the script that leads to what the search has found, and the situation there.
void add_witness(Proof& proof, const std::vector<Turn>& turns, Stepper& stepper);

}  // namespace sceneflow::detail::proving

#pragma once

#include "prover/search.hpp"

namespace sceneflow::detail::proving {

/// Fills in the script that leads to what the search has found, and the situation there.
void add_witness(Proof& proof, Search& search, const Flow<NoGame>& flow, const Survey& survey);

}  // namespace sceneflow::detail::proving

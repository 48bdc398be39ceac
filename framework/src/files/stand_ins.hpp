#pragma once

#include <sceneflow/registry.hpp>

namespace sceneflow::detail {

/// The controller of a flow that runs without its game.
struct NoGame {};

/// A registry that accepts every name, for `load_flow` and `parse_flow`. A command waits for ever
/// and a `via` command succeeds at once. Guards and scores give 0, and actions do nothing.
Registry<NoGame> stand_in_registry();

}  // namespace sceneflow::detail

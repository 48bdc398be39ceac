#pragma once

#include <sceneflow/registry.hpp>

namespace sceneflow::detail {

/// The controller of a flow that runs without its game.
struct NoGame {};

/// Whether the stand-in for a `via`, `exit_via` or `overlap` succeeds at once, or waits as any
/// other.
enum class Exits : bool { instant, slow };

/// A registry that accepts every name, for `load_flow` and `parse_flow`. A command waits for ever.
/// Guards and scores give 0, and actions do nothing.
Registry<NoGame> stand_in_registry(Exits exits = Exits::instant);

/// Those that it was started with. Null for any other command.
const Args* args_of_stand_in(const CommandNode& command) noexcept;

}  // namespace sceneflow::detail

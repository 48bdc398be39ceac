#pragma once

#include <vector>

#include "core/place.hpp"
#include "flow/definition.hpp"
#include "flow/table.hpp"

// The checks of `compile`, in the order in which they run.

namespace sceneflow::detail {

/// Gives every reference its id. Refuses names that are unknown, taken twice or not printable.
void resolve_names(Model& model, Findings& findings);

/// Declares the variables, and checks all that names one. It gives each expression its term.
void compile_expressions(Model& model, const GameNames& game, Findings& findings);

/// Gives each line of a script its key. Refuses an id that is taken.
void give_lines_their_keys(Model& model, Findings& findings);

/// Refuses states and transitions that cannot work. It passes over unresolved references.
void check_structure(const Model& model, Findings& findings);

/// Refuses cycles that never rest. Warns of unreachable states, dead ends and shadowed transitions.
void check_paths(const Table& table, Findings& findings);

/// Warns of transitions that cannot do what they seem to.
void check_transitions(const Table& table, Findings& findings);

/// Refuses a `pop_to` a state that is never suspended. Warns of pops that can never be taken.
void check_stacks(const Table& table, Findings& findings);

/// For each state, whether it has a pop and no other way out, so that it needs a state under it.
[[nodiscard]] SCENEFLOW_API std::vector<bool> left_only_by_pops(const Table& table);

}  // namespace sceneflow::detail

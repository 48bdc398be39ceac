#pragma once

#include <sceneflow/detail/function_ref.hpp>

#include "machine/activation.hpp"

namespace sceneflow::detail {

/// A transition that has been chosen, with all that depends on the moment worked out.
struct Plan {
  const Rule* rule;  // null for `apply_state`
  const Route* route;
  Activation* source;
  Activation* domain;         // the innermost state that stays; null if nothing moves
  const CompiledState* from;  // the innermost state that it comes from
  Move move;

  // These two are set as it is taken.
  StateId back;             // for the state that it enters
  const CompiledState* to;  // for monitors: the first target, or the state that a pop resumes
};

/// The state that a `pop_to` resumes.
[[nodiscard]] inline const CompiledState& popped_to(const Plan& plan) noexcept {
  return plan.source->compiled->beside(plan.rule->transition->targets.front().state.id);
}

/// The child of `state`, active or not, that is `descendant` or has it below. Null if there is
/// none.
[[nodiscard]] inline Activation* child_toward(const Activation& state,
                                              const CompiledState& descendant) noexcept {
  const CompiledState& wanted = state.compiled->child_toward(descendant.id);
  Activation* child = state.child;
  while (child != nullptr && child->compiled != &wanted) child = child->next;
  return child;
}

/// Visits the states that a plan would leave now, in the order in which it would.
SCENEFLOW_API void for_each_left(const Plan& plan, FunctionRef<void(Activation&)> visit);

}  // namespace sceneflow::detail

#include "machine/plan.hpp"

namespace sceneflow::detail {
namespace {

void visit_from_inside(Activation& state, FunctionRef<void(Activation&)> visit) {
  for_each_child_in_exit_order(state, [&](Activation& child) { visit_from_inside(child, visit); });
  visit(state);
}

}  // namespace

void for_each_left(const Plan& plan, FunctionRef<void(Activation&)> visit) {
  if (plan.domain == nullptr || plan.move == Move::push) return;
  if (plan.move == Move::pop || plan.move == Move::replace) {
    return visit_from_inside(*plan.domain->child, visit);
  }
  if (plan.move != Move::pop_to) {
    return for_each_child_in_exit_order(*plan.domain, [&](Activation& child) {
      if (plan.route->reach.covers(child.compiled->id)) visit_from_inside(child, visit);
    });
  }
  const CompiledState& target = popped_to(plan);
  for (const Activation* state = plan.domain; state->compiled != &target;) {
    const Activation* stays = child_toward(*state, target);
    for (Activation* over = state->child; over != stays && !state->has_regions();
         over = over->next) {
      visit_from_inside(*over, visit);
    }
    state = stays;
  }
}

}  // namespace sceneflow::detail

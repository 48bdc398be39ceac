#include "testing/visit_log.hpp"

#include "introspect/machine_view.hpp"

namespace sceneflow::detail {

VisitLog::VisitLog(const MachineRef& watched)
    : Probe(watched), coverage_(Access::make<AnyFlow>(chart().definition())) {}

bool VisitLog::is_covered(const Chart& flow) const {
  return !is_inner(flow) &&
         &running_definition(flow) == definition_of(Access::impl(coverage_).flow).get();
}

void VisitLog::on_state(const Chart& flow, const CompiledState& state, Moment moment) {
  if (moment != Moment::enter || state.parent == nullptr || is_inner(flow)) return;
  visits_.push_back({std::string{state.name}, state.shape != CompiledState::Shape::leaf});
  if (is_covered(flow)) ++Access::impl(coverage_).states[state.id];
}

void VisitLog::before_transition(const Chart& flow, const Plan& plan, const Cause& /*cause*/) {
  if (plan.rule == nullptr || !is_covered(flow)) return;
  ++Access::impl(coverage_).transitions[plan.rule->transition->number];
}

}  // namespace sceneflow::detail

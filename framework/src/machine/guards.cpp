#include "machine/guards.hpp"

#include <cmath>

#include "expression/decision.hpp"
#include "machine/instrumentation.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {

void report_guard_exception(Chart& chart, GuardMode mode, Activation& state,
                            Outcome&& fault) noexcept {
  if (mode.routed_fault != nullptr) {
    const Outcome displaced = std::exchange(*mode.routed_fault, std::move(fault));
    if (!displaced.ok()) chart.scheduler.loop.report_unobserved(displaced);
  } else if (!mode.only_asking) {
    chart.queue_outcome(state, std::move(fault), true);
  }
}

std::optional<double> evaluate(Chart& chart, const Cause& cause, GuardMode mode,
                               const Callback& callback, Activation& state,
                               const Args* args) noexcept {
  if (chart.is_watched_for(Interest::overrides)) {
    const auto* instrumentation = chart.outermost().parts.find<Instrumentation>();
    if (Oracle* oracle = instrumentation->oracle()) return oracle->answer(chart, callback, args);
    if (const double* fixed = instrumentation->fixed_value(callback.name)) return *fixed;
  }
  std::optional<double> value;
  attempt(
      [&] {
        value = args != nullptr ? call_with_args(chart, cause, mode, callback, *args, state)
                                : callback.invoke(callback.address(), chart.controller, cause);
      },
      [&](Outcome&& fault) { report_guard_exception(chart, mode, state, std::move(fault)); });
  return value;
}

Enabled ask_guard(Chart& chart, const Cause& cause, GuardMode mode, const Guard& guard,
                  Activation& state) noexcept {
  std::optional<double> value = 1;
  if (guard.kind == Guard::Kind::call) {
    const bool was_running = chart.running();  // SCXML's `if` also runs in the last exits
    value =
        evaluate(chart, cause, mode, guard.callback, state, guard.args ? &*guard.args : nullptr);
    if (!value || was_running != chart.running()) return Enabled::failed;
  } else if (guard.kind == Guard::Kind::in_state) {
    if (Oracle* oracle = oracle_of(chart)) oracle->on_read_state(chart, guard.state.id);
    value = chart.find(chart.table()[guard.state.id]) != nullptr ? 1 : 0;
  } else if (guard.expression) {
    return ask_expression(chart, cause, mode, *guard.expression, state);
  }
  const bool holds = std::isnan(*value) ? mode.only_asking : (*value != 0) != guard.negated;
  return holds ? Enabled::yes : Enabled::no;
}

Enabled ask_guards(Chart& chart, const Cause& cause, GuardMode mode, Run<CompiledGuard> guards,
                   Activation& state) noexcept {
  for (const CompiledGuard& each : guards) {
    const Enabled answer = ask_guard(chart, cause, mode, *each.guard, state);
    if (answer != Enabled::yes) return answer;
  }
  return Enabled::yes;
}

SCENEFLOW_NOINLINE Enabled decide(const Chart& chart, const Rule& rule) noexcept {
  const auto& decision = *static_cast<const Decision*>(rule.guards.first->function);
  return decision.holds(variables_of(chart).data()) ? Enabled::yes : Enabled::no;
}

}  // namespace sceneflow::detail

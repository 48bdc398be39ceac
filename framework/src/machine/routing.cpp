#include "machine/routing.hpp"

#include "machine/completion.hpp"
#include "machine/life_cycle.hpp"
#include "machine/spare_event.hpp"
#include "machine/transitions.hpp"

namespace sceneflow::detail {
namespace {

/// A fault climbs until a state has a route for it, and else ends the chart.
void route_fault(Chart& chart, Activation& first, Outcome& fault) {
  Microstep step{chart, &fault};
  for (Activation* state = &first; state != nullptr && chart.phase == Chart::Phase::running;
       state = state->parent) {
    const Selector<Topic::fault> selector{chart, step.cause(), {.routed_fault = &fault}};
    const std::span<const Rule> rules = state->compiled->rules(Topic::fault);
    if (selector.pick(*state, first.first_leaf(), rules, step.taker(chart)) == Verdict::chosen) {
      return;
    }
  }
  chart.running() ? end_chart(chart, &fault) : chart.scheduler.loop.report_unobserved(fault);
}

/// Tells whether the success goes on to the parent, as it does unless a transition moves.
SCENEFLOW_INLINE bool try_success_rules(Chart& chart, Activation& state, const Outcome& outcome,
                                        bool is_its_own) {
  Microstep step{chart, &outcome};
  Selector<Topic::success> selector{chart, step.cause()};
  for (const Rule& rule : state.compiled->rules(Topic::success)) {
    if (!is_its_own && rule.transition->own_success_only) continue;
    const Verdict verdict = selector.pick(state, state.first_leaf(), {&rule, 1}, step.taker(chart));
    if (verdict == Verdict::none) continue;
    return verdict == Verdict::chosen && rule.move == Move::stay && chart.running();
  }
  return true;
}

/// A success that is the state's own lasts. That of its regions lasts while they stay complete.
void handle_success(Chart& chart, Activation& first, Outcome& outcome, bool is_its_own) {
  for (Activation* state = &first;; state = state->parent, is_its_own = false) {
    if (state->node != nullptr && state->node->youngest_child() != nullptr) {
      if (std::optional<Outcome> fault = CommandNode::claim_unobserved_fault(*state->node)) {
        return route_fault(chart, *state, *fault);
      }
    }
    if (state == &chart.root) return end_chart(chart, &outcome);
    if (is_its_own) {
      first.succeeded = true;
      if (first.compiled->final && !first.compiled->succeeds_at_once) {
        raise_done_events(chart, first);
      }
    }
    if (chart.phase == Chart::Phase::running &&
        !try_success_rules(chart, *state, outcome, is_its_own)) {
      return;
    }
    if (!completes_parent(*state, false)) return;
    if (state->parent->has_regions()) outcome = success();
  }
}

SCENEFLOW_NOINLINE void route_completion(Chart& chart, Activation& state, Outcome& outcome) {
  state.completing = false;
  if (!is_complete(state)) return;  // a region has moved on meanwhile
  raise_done_events(chart, *state.child);
  handle_success(chart, state, outcome, false);
}

/// A command for which a graceful exit waited has succeeded. Unless there is another to wait for,
/// its transition fires if it still can.
SCENEFLOW_NOINLINE void complete_graceful_exit(Chart& chart, Activation& state) {
  GracefulExits& exits = *chart.parts.find<GracefulExits>();
  GracefulExit exit = exits.take(state);
  if (chart.phase != Chart::Phase::running) return;
  Microstep step{chart, exit.cause()};
  exit.plan.from = state.first_leaf().compiled;
  if (resolve_route(chart, step.cause(), {}, exit.plan) != Enabled::yes ||
      exits.absorbs(exit.plan)) {
    return;
  }
  if (exit.plan.rule->may_wait && exits.delay(exit.plan, step.cause())) return;
  std::optional<SpareEvent> spare;
  if (exit.event) spare.emplace(chart, *exit.event);
  step.fire_and_tell({&exit.plan, 1});
}

}  // namespace

void handle_outcome(Chart& chart, InternalEvent& event) {
  SCENEFLOW_ASSERT(event.state != nullptr && !event.state->left && !event.state->is_dormant(),
                   "only an active state's outcome is routed");
  if (event.kind == InternalEvent::Kind::graceful_exit) {
    complete_graceful_exit(chart, *event.state);
  } else if (event.kind == InternalEvent::Kind::completion) {
    route_completion(chart, *event.state, event.outcome);
  } else if (event.outcome.ok()) {
    handle_success(chart, *event.state, event.outcome, true);
  } else {
    route_fault(chart, *event.state, event.outcome);
  }
}

void route_timeout(Chart& chart, Activation& state, std::span<const Rule> rules) {
  SCENEFLOW_ASSERT(!state.left && !state.is_dormant(), "only an active state's timers run");
  if (chart.phase != Chart::Phase::running) return;
  const OwnerExecution execution{chart};
  Microstep step{chart};
  Selector<Topic::after>{chart, step.cause()}.pick(state, state.first_leaf(), rules,
                                                   step.taker(chart));
}

bool take_eventless(Chart& chart) {
  if (chart.phase != Chart::Phase::running) return false;
  return take_transitions<Topic::eventless>(chart, nullptr) == Verdict::chosen || !chart.running();
}

}  // namespace sceneflow::detail

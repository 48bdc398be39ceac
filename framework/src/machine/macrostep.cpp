#include "machine/macrostep.hpp"

#include "machine/dispatch.hpp"
#include "machine/inner_flows.hpp"
#include "machine/instrumentation.hpp"
#include "machine/microstep.hpp"
#include "machine/modal.hpp"
#include "machine/routing.hpp"

namespace sceneflow::detail {
namespace {

/// An inner flow leaves the line only once it has nothing to do.
bool advance_inner_flows(InnerFlows& flows) {
  while (Chart* inner = flows.next_with_work()) {
    const Retained<Chart> alive{*inner};
    if (!must_wait_for(*inner) && do_next_work(*inner)) return true;
    flows.rest(*inner);
  }
  return false;
}

SCENEFLOW_NOINLINE void dispatch_raised(Chart& chart, const InternalEvent& event) {
  const auto* whole = event.outcome.value<Event>();
  whole != nullptr ? dispatch(chart, *whole) : dispatch(chart, Event{event.name.view()});
}

SCENEFLOW_NOINLINE bool take_internal_event(Chart& chart) {
  InternalEvent* event = chart.internal_events.take([](const InternalEvent& each) {
    return each.state == nullptr || !each.state->is_dormant() ||
           each.kind == InternalEvent::Kind::modal;
  });
  if (event == nullptr) return false;
  const Rollback destroy{[&chart, event] { chart.pool().destroy(*event); }};
  if (event->kind == InternalEvent::Kind::raised) {
    dispatch_raised(chart, *event);
  } else if (event->kind == InternalEvent::Kind::modal) {
    Modal::review(chart, *event);
  } else {
    handle_outcome(chart, *event);
  }
  return true;
}

/// As SCXML has it, a state that is left in the step that entered it never starts its commands.
SCENEFLOW_COLD void start_late_commands(Chart& chart) {
  chart.has_late_commands = false;
  for_each_activation(chart.root, [&](Activation& state) {
    if (!chart.running() || state.node == nullptr || !state.node->awaits_commands) return;
    state.node->awaits_commands = false;
    start_state_commands(chart, state, command_for(chart, *state.compiled));
  });
}

SCENEFLOW_NOINLINE bool do_work_of_parts(Chart& chart) {
  if (auto* exits = chart.parts.find<GracefulExits>(); exits && exits->reconsider()) return true;
  return chart.parts.has_any<DeferredEvents>() && release_deferred_event(chart);
}

SCENEFLOW_NOINLINE bool look_for_work(Chart& chart) {
  if (auto* flows = chart.parts.find<InnerFlows>(); flows && advance_inner_flows(*flows)) {
    return true;
  }
  if (!chart.running()) return true;
  const OwnerExecution execution{chart};
  if (chart.has_eventless) {
    if (take_eventless(chart)) return true;
    // A guard that does not hold may still have given an inner flow work.
    auto* flows = chart.parts.find<InnerFlows>();
    if ((flows && advance_inner_flows(*flows)) || !chart.running()) return true;
  }
  if (take_internal_event(chart)) return true;
  if (chart.has_late_commands) {
    start_late_commands(chart);
    return true;
  }
  if (chart.parts.has_any<GracefulExits, DeferredEvents>() && do_work_of_parts(chart)) return true;
  if (chart.has_eventless) chart.parts.find<Polling>()->update();
  return false;
}

}  // namespace

bool do_next_work(Chart& chart) {
  if (chart.has_eventless || chart.has_late_commands ||
      chart.parts.has_any<InnerFlows, GracefulExits, DeferredEvents>()) {
    return chart.running() && look_for_work(chart);
  }
  if (chart.internal_events.empty() || !chart.running()) return false;
  return chart.is_inner ? look_for_work(chart) : take_internal_event(chart);
}

}  // namespace sceneflow::detail

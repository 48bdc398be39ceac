#pragma once

#include "machine/chart.hpp"

// The way of an event: through the queue if need be, to the commands, and to the table.

namespace sceneflow::detail {

/// Takes an event from the game or from the machine's own code.
Delivery send_event(Chart& chart, const Event& event);

/// The same for one whose payload may be taken over.
Delivery give_event(Chart& chart, Event&& event);

/// The same by way of the queue, even if the machine is at rest.
SCENEFLOW_NOINLINE Delivery send_later(Chart& chart, const Event& event);

/// Offers an event now. It must be this chart's turn.
Delivery dispatch(Chart& chart, const Event& event);

/// The same for one whose payload may be taken over.
Delivery dispatch_own(Chart& chart, Event& event);

/// Offers the oldest deferred event that is free, and tells whether there was one.
bool release_deferred_event(Chart& chart);

/// What has to be queued for the event to be dispatched in its turn.
SCENEFLOW_API QueuedCall& make_queued_event(Chart& chart, Event event);

/// Whether the chart is an inner flow that is suspended or paused, so that its work has to wait.
[[nodiscard]] inline bool must_wait_for(const Chart& chart) noexcept {
  const Node* owner = chart.owner();
  return owner != nullptr && owner->paused();
}

}  // namespace sceneflow::detail

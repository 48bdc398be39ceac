#pragma once

#include "machine/dispatch.hpp"
#include "machine/life_cycle.hpp"
#include "machine/selector.hpp"

// What decides an event's `Delivery`, for `send` and for `explain`.

namespace sceneflow::detail {

/// Whether an event that is sent now has its turn at once.
[[nodiscard]] SCENEFLOW_INLINE bool takes_events_now(const Chart& chart) noexcept {
  return chart.running() && chart.scheduler.accepts_now() &&
         (!chart.is_inner || (chart.is_spawned() && !must_wait_for(chart)));
}

/// Whether any other is queued, and not refused.
[[nodiscard]] SCENEFLOW_INLINE bool can_queue_event(const Chart& chart) noexcept {
  const CallQueue* queue = chart.scheduler.queue();
  const bool may_start = can_start(chart) && queue != nullptr && !queue->empty();
  const bool is_suspended = chart.owner() != nullptr && chart.owner()->suspended();
  const std::size_t waiting = !queue         ? 0
                              : is_suspended ? queue->sent_and_set_aside()
                                             : queue->sent();
  return (chart.running() || may_start) && waiting < chart.scheduler.limits().queued_events;
}

/// What the commands and the table have made of an event.
struct Reception {
  bool is_heard = false;   // by a command
  bool is_missed = false;  // a command will get to hear it later
  Verdict verdict = Verdict::none;

  [[nodiscard]] bool is_deferred() const noexcept {
    return !is_heard && (verdict == Verdict::deferred || verdict == Verdict::deferred_by_suspended);
  }
  [[nodiscard]] bool is_taken() const noexcept { return is_heard || verdict != Verdict::none; }
  [[nodiscard]] Delivery delivery() const noexcept {
    if (is_deferred()) return Delivery::queued;
    return is_taken() ? Delivery::handled : is_missed ? Delivery::queued : Delivery::ignored;
  }
};

}  // namespace sceneflow::detail

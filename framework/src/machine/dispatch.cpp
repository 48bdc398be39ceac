#include "machine/dispatch.hpp"

#include "command/missed_events.hpp"
#include "machine/reception.hpp"
#include "machine/spare_event.hpp"
#include "machine/transitions.hpp"

namespace sceneflow::detail {
namespace {

class QueuedEvent final : public QueuedCall {
 public:
  QueuedEvent(Chart& chart, Event&& event) noexcept : chart_(chart), event_(std::move(event)) {}

  void run() override {
    const OwnerExecution execution{*chart_};
    dispatch_own(*chart_, event_);
  }

  void destroy(Pool& pool) noexcept override { pool.destroy(*this); }
  [[nodiscard]] bool must_wait() const noexcept override { return must_wait_for(*chart_); }
  [[nodiscard]] const Node* addressee() const noexcept override { return chart_->owner(); }
  [[nodiscard]] const Event* event_for(const Host& host) const override {
    return &host == &*chart_ ? &event_ : nullptr;
  }

 private:
  Retained<Chart> chart_;
  Event event_;
};

/// The innermost state that the table has to ask, or null. `leaf` is the root's `leaf_or_fork()`.
SCENEFLOW_INLINE Activation* first_concerned(Activation& leaf, const Event& event) noexcept {
  Activation* first = &leaf;
  while (!first->compiled->events.may_concern(event) && leaf.child == nullptr) {
    first = first->parent;
    if (first == nullptr) break;
  }
  return first;
}

SCENEFLOW_NOINLINE Verdict take_from(Chart& chart, const Event& event, Activation& leaf,
                                     Activation& first) {
  return take_transitions<Topic::event>(chart, &event, leaf, first);
}

/// Commands see an event before the table does.
SCENEFLOW_INLINE Reception offer(Chart& chart, const Event& event) {
  SCENEFLOW_ASSERT(chart.running() && chart.scheduler.in_step(), "it is this chart's turn");
  Reception reception;
  if (chart.parts.has_any<Polling>()) Polling::ask_afresh(chart);
  EventListeners* listeners = chart.parts.find<ChartListeners>();
  const std::uint64_t order = chart.scheduler.loop.next_order();
  if (listeners != nullptr) reception.is_heard = listeners->tell(event);
  if (chart.phase == Chart::Phase::running) {
    Activation& leaf = chart.root.leaf_or_fork();
    if (Activation* first = first_concerned(leaf, event)) {
      reception.verdict = take_from(chart, event, leaf, *first);
    }
  }
  if (listeners != nullptr && !listeners->draining.empty() && !reception.is_deferred()) {
    reception.is_missed = MissedEvents::keep(*listeners, SpareEvent::now_at(chart, event), order,
                                             reception.is_taken());
  }
  return reception;
}

void tell_delivered(Chart& chart, const Event& event, Delivery how) noexcept {
  chart.tell_monitors(Interest::events, [&](Monitor& each) {
    each.on_delivered(chart, SpareEvent::now_at(chart, event), how);
  });
}

SCENEFLOW_NOINLINE Delivery conclude(Chart& chart, const Event& event, Reception reception) {
  Delivery delivery = reception.delivery();
  const bool for_suspended = reception.verdict == Verdict::deferred_by_suspended;
  if (reception.is_deferred() && !chart.part<DeferredEvents>().hold(event, for_suspended)) {
    delivery = Delivery::refused;
  }
  tell_delivered(chart, event, delivery);
  return delivery;
}

/// The part of `dispatch` for a chart in which more than the table may want to know of the event.
SCENEFLOW_INLINE Delivery dispatch_to_all(Chart& chart, const Event& event) {
  if (!chart.running()) {
    tell_delivered(chart, event, Delivery::refused);
    return Delivery::refused;
  }
  const Reception reception = offer(chart, event);
  const bool is_handled = reception.is_heard || reception.verdict == Verdict::chosen;
  if (is_handled && !chart.is_watched_for(Interest::events)) return Delivery::handled;
  return conclude(chart, event, reception);
}

[[nodiscard]] bool concerns_only_the_table(const Chart& chart) noexcept {
  return chart.phase == Chart::Phase::running &&
         !chart.parts.has_any<ChartListeners, Polling>(Interest::events);
}

SCENEFLOW_INLINE Delivery delivery_for(Verdict verdict, Chart& chart, const Event& event) {
  if (verdict > Verdict::none) [[unlikely]] {
    return conclude(chart, event, {.verdict = verdict});
  }
  return verdict == Verdict::chosen ? Delivery::handled : Delivery::ignored;
}

SCENEFLOW_NOINLINE Delivery send_to_all(Chart& chart, const Event& event) {
  if (!takes_events_now(chart)) return send_later(chart, event);
  Delivery delivery = Delivery::refused;
  chart.scheduler.run_step([&] {
    const OwnerExecution execution{chart};
    chart.tell_monitors(Interest::events, [&](Monitor& each) { each.on_sent(chart, event, true); });
    delivery = dispatch_to_all(chart, event);
  });
  return delivery;
}

SCENEFLOW_NOINLINE Delivery send_to_table(Chart& chart, const Event& event, Activation& leaf,
                                          Activation& first) {
  Delivery delivery = Delivery::refused;
  chart.scheduler.run_step([&] {
    delivery =
        delivery_for(take_transitions<Topic::event>(chart, &event, leaf, first), chart, event);
  });
  return delivery;
}

}  // namespace

QueuedCall& make_queued_event(Chart& chart, Event event) {
  return chart.pool().make<QueuedEvent>(chart, std::move(event));
}

Delivery send_later(Chart& chart, const Event& event) {
  Scheduler& scheduler = chart.scheduler;
  if (!can_queue_event(chart)) return Delivery::refused;
  SpareEvent* spare = SpareEvent::find(chart, event);
  auto& call =
      chart.pool().make<QueuedEvent>(chart, spare != nullptr ? spare->release() : Event{event});
  call.counts_as_sent = true;
  if (chart.is_watched_for(Interest::events)) {
    const bool from_outside = !scheduler.in_step();
    const Scheduler::Step step{scheduler};
    chart.tell_monitors(Interest::events, [&](Monitor& each) {
      each.on_sent(chart, *call.event_for(chart), from_outside);
    });
  }
  scheduler.enqueue(call);
  return Delivery::queued;
}

Delivery send_event(Chart& chart, const Event& event) {
  if (!concerns_only_the_table(chart) || chart.is_inner || !chart.scheduler.accepts_now()) {
    return send_to_all(chart, event);
  }
  // An event that concerns no active state needs no step.
  Activation& leaf = chart.root.leaf_or_fork();
  Activation* first = first_concerned(leaf, event);
  return first != nullptr ? send_to_table(chart, event, leaf, *first) : Delivery::ignored;
}

Delivery dispatch(Chart& chart, const Event& event) {
  if (!concerns_only_the_table(chart)) return dispatch_to_all(chart, event);
  return delivery_for(take_transitions<Topic::event>(chart, &event), chart, event);
}

Delivery give_event(Chart& chart, Event&& event) {
  const SpareEvent spare{chart, event};
  return send_event(chart, event);
}

Delivery dispatch_own(Chart& chart, Event& event) {
  if (!Access::impl(event).payload.is_worth_moving()) return dispatch(chart, event);
  const SpareEvent spare{chart, event};
  return dispatch(chart, event);
}

bool release_deferred_event(Chart& chart) {
  DeferredEvents& deferred = *chart.parts.find<DeferredEvents>();
  DeferredEvents::Events::node_type taken = deferred.take_free();
  if (taken.empty()) return false;
  DeferredEvents::Held& held = taken.mapped();
  if (held.stimulus != chart.scheduler.stimulus()) chart.scheduler.renew_limits();
  const SpareEvent spare{chart, held.event};
  const Reception reception = offer(chart, held.event);
  tell_delivered(chart, held.event, reception.delivery());
  if (reception.is_deferred() && chart.running()) {
    held.for_suspended = reception.verdict == Verdict::deferred_by_suspended;
    deferred.put_back(std::move(taken));
  }
  return true;
}

}  // namespace sceneflow::detail

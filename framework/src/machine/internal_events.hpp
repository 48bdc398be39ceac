#pragma once

#include <limits>

#include <sceneflow/event.hpp>
#include <sceneflow/outcome.hpp>

#include "loop/list.hpp"
#include "machine/activation.hpp"

namespace sceneflow::detail {

/// Something that has happened inside a chart, and waits for its turn.
struct InternalEvent {
  enum class Kind : unsigned char {
    outcome,
    completion,     // a reload has completed the regions of a parallel state
    graceful_exit,  // a command for which one waits has succeeded
    modal,          // one is to open, or has closed; it does not wait for the state to be resumed
    raised,
  };

  InternalEvent(Kind of_kind, Activation* about, Outcome&& result) noexcept
      : state(about), outcome(std::move(result)), kind(of_kind) {}

  InternalEvent* next = nullptr;
  Activation* state;  // null for a raised event
  Outcome outcome;    // for a raised event with a payload, its value is the `Event`
  EventName name;     // of a raised event
  Kind kind;
  bool outlives_state = false;  // an exception, which passes to the parent if the state is left
};

/// First in, first out. Whoever takes an event destroys it.
class InternalEvents {
 public:
  [[nodiscard]] bool empty() const noexcept { return queue_.empty(); }

  void push(InternalEvent& event) noexcept {
    queue_.push(event);
    if (event.state == nullptr) return;
    event.state->needs_leaving = true;
    if (event.state->internal_events < some) ++event.state->internal_events;
  }

  /// The first that satisfies `wanted`, or null.
  template <class Predicate>
  InternalEvent* take(const Predicate& wanted) noexcept {
    InternalEvent* event = queue_.take(wanted);
    if (event != nullptr && event->state != nullptr && event->state->internal_events < some) {
      --event->state->internal_events;
    }
    return event;
  }

  /// The first for that state, or null.
  InternalEvent* take_for(const Activation& state) noexcept {
    if (state.internal_events == 0) return nullptr;
    return take([&](const InternalEvent& event) { return event.state == &state; });
  }

  /// The first outcome of that state, a fault before a success. Null if none waits.
  [[nodiscard]] const Outcome* outcome_of(const Activation& state) const noexcept {
    const Outcome* found = nullptr;
    if (state.internal_events == 0) return nullptr;
    queue_.for_each([&](const InternalEvent& event) {
      if (event.state != &state || event.kind != InternalEvent::Kind::outcome) return;
      if (found == nullptr || (found->ok() && !event.outcome.ok())) found = &event.outcome;
    });
    return found;
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    queue_.for_each(visit);
  }

 private:
  static constexpr auto some = std::numeric_limits<decltype(Activation::internal_events)>::max();

  Queue<InternalEvent> queue_;
};

}  // namespace sceneflow::detail

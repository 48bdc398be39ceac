#include "machine/saved_payloads.hpp"

#include "core/event_data.hpp"
#include "core/names.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::string_view event_prefix = "event:";
constexpr std::string_view outcome_prefix = "outcome:";

/// Empty if it has no text form, or if its `to_text` throws.
template <class T>
std::string text_after(std::string_view prefix, const EventKinds& kinds, const T& value) {
  std::string text{prefix};
  bool is_written = false;
  attempt([&] { is_written = write_result(kinds, text, value); }, [](const Outcome& /*fault*/) {});
  if (!is_written) text.clear();
  return text;
}

bool has_text_form(const Event& event) noexcept {
  return Access::impl(event).kind != nullptr || event.payload<std::string>() != nullptr ||
         event.payload<Args>() != nullptr || event.payload<PayloadText>() != nullptr;
}

}  // namespace

SavedEvent* save_event(const EventKinds& kinds, const Event& event, SavedEvent::Kind kind,
                       std::vector<SavedEvent>& saved, Findings& findings) {
  SavedEvent held{kind, std::string{event.name()}, {}, {}, 0};
  if (has_data(event)) {
    const std::string text = has_text_form(event) ? text_after({}, kinds, event) : "";
    std::string_view payload = text;
    if (!take_field(payload)) {
      findings.warn({}, "the held event " + in_quotes(event.name()) +
                            " has a payload, so the snapshot leaves it out");
      return nullptr;
    }
    held.payload = payload;
  }
  return &saved.emplace_back(std::move(held));
}

std::optional<Event> read_event(const EventKinds& kinds, const SavedEvent& saved) {
  if (saved.payload.empty()) return Event{saved.name};
  std::string text;
  write_field(text, saved.name);
  std::optional<Event> event;
  read_result(kinds, text + saved.payload, event);
  return event;
}

/// A `from_text` may change its mind, and the event then has only its name.
Event restored_event(const Chart& chart, const SavedEvent& saved) {
  std::optional<Event> event = read_event(*chart.definition(), saved);
  return event ? std::move(*event) : Event{saved.name};
}

std::string cause_as_text(const EventKinds& kinds, const Cause& cause) {
  if (cause.event() != nullptr) return text_after(event_prefix, kinds, *cause.event());
  return cause.outcome() != nullptr ? text_after(outcome_prefix, kinds, *cause.outcome()) : "";
}

RestoredCause::RestoredCause(const EventKinds& kinds, std::string_view text) {
  if (text.starts_with(event_prefix)) {
    read_result(kinds, text.substr(event_prefix.size()), event_);
  } else if (text.starts_with(outcome_prefix)) {
    read_result(kinds, text.substr(outcome_prefix.size()), outcome_);
  }
}

Cause RestoredCause::view() const noexcept {
  Cause cause;
  if (event_) Access::impl(cause).event = &*event_;
  if (outcome_) Access::impl(cause).outcome = &*outcome_;
  return cause;
}

}  // namespace sceneflow::detail

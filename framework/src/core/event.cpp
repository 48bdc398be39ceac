#include <algorithm>

#include <sceneflow/event.hpp>

#include "core/attempt.hpp"
#include "core/event_data.hpp"

namespace sceneflow::detail {

void EventName::take(EventName& other) noexcept {
  size_ = std::exchange(other.size_, 0);
  if (size_ > capacity) {
    long_ = other.long_;
  } else {
    std::copy_n(other.short_, size_, short_);
  }
}

bool EventPattern::matches_by_name(const Event& event) const noexcept {
  const std::string_view sent = event.name();
  if (kind == nullptr) {
    return (sent.starts_with(name) && (sent.size() == name.size() || sent[name.size()] == '.')) ||
           name == "*";
  }
  if (sent != name) return false;
  const Box& payload = Access::impl(event).payload;
  if (payload.empty()) return kind->empty;
  return payload.type() == kind->type || read_payload_as(*kind, event) != nullptr;
}

const void* read_payload_as(const EventKind& kind, const Event& event) noexcept {
  auto* payload = Access::impl(event).payload.get<PayloadText>();
  if (payload == nullptr || kind.from_text == nullptr || event.name() != kind.name) return nullptr;
  const auto read = [&] {
    std::optional<Event> typed = kind.from_text(payload->text);
    if (typed) payload->read = std::move(Access::impl(*typed).payload);
  };
  if (payload->read.empty()) attempt(read, [](const Outcome& /*fault*/) {});
  const Box& value = payload->read;
  return !value.empty() && value.type() == kind.type ? value.address() : nullptr;
}

bool has_data(const Event& event) noexcept {
  const auto& parts = Access::impl(event);
  return !parts.payload.empty() && (parts.kind == nullptr || !parts.kind->empty);
}

std::optional<std::string> text_form_of(const Event& event) {
  const EventKind* kind = Access::impl(event).kind;
  if (kind != nullptr && kind->to_text != nullptr) return kind->to_text(event);
  if (const auto* text = event.payload<std::string>()) return *text;
  if (const auto* saved = event.payload<PayloadText>()) return saved->text;
  return std::nullopt;
}

}  // namespace sceneflow::detail

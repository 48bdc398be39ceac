#include "machine/spare_event.hpp"

namespace sceneflow::detail {
namespace {

thread_local SpareEvent* newest_spare = nullptr;

}  // namespace

SpareEvent::SpareEvent(const Chart& chart, Event& event) noexcept
    : chart_(chart), event_(event), outer_(std::exchange(newest_spare, this)) {}

SpareEvent::~SpareEvent() { newest_spare = outer_; }

SpareEvent* SpareEvent::find(const Chart& chart, const Event& event) noexcept {
  SpareEvent* spare = Access::impl(event).payload.is_worth_moving() ? newest_spare : nullptr;
  return spare != nullptr && &spare->chart_ == &chart && &spare->event_ == &event ? spare : nullptr;
}

Event SpareEvent::release() {
  Box payload = std::move(Access::impl(event_).payload);
  Event released = event_;
  Access::impl(released).payload = std::move(payload);
  return released;
}

const Event& SpareEvent::now_at(const Chart& chart, const Event& event) noexcept {
  const SpareEvent* spare = newest_spare;
  const bool has_moved = spare != nullptr && &spare->event_ == &event && spare->kept_ != nullptr;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the event is being dispatched
  return has_moved && chart.running() ? *spare->kept_ : event;
}

}  // namespace sceneflow::detail

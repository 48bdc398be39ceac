#include "loop/timer_queue.hpp"

#include <bit>

#include "core/hints.hpp"

namespace sceneflow::detail {

TimerQueue::~TimerQueue() {
  if (wheel_ != nullptr) heap_.get_allocator().delete_object(wheel_);
}

void TimerQueue::stage(Alarm& alarm) {
  if (wheel_ == nullptr) wheel_ = heap_.get_allocator().new_object<Wheel>();
  const std::uint64_t tick = tick_of(alarm.deadline_);
  const auto slot = static_cast<std::size_t>(tick % slot_count);
  wheel_->slots[slot].push_back(alarm);
  wheel_->used[slot / 64] |= std::uint64_t{1} << (slot % 64);
  alarm.position_ = in_wheel;
  if (staged_++ == 0 || tick < first_tick_) first_tick_ = tick;
}

/// Moves an alarm of the first slot into the heap, or else looks for the next slot in use.
void TimerQueue::feed() {
  const auto slot = static_cast<std::size_t>(first_tick_ % slot_count);
  List<Alarm>& alarms = wheel_->slots[slot];
  if (Alarm* alarm = alarms.pop_front()) {
    --staged_;
    push(*alarm);
    alarm->warm_up();
    if (!alarms.empty()) prefetch(&*alarms.begin(), 3 * sizeof(Alarm));
    return;
  }
  std::uint64_t& word = wheel_->used[slot / 64];
  word &= ~(std::uint64_t{1} << (slot % 64));
  const std::uint64_t ahead = word >> (slot % 64);
  first_tick_ += ahead != 0 ? static_cast<unsigned>(std::countr_zero(ahead)) : 64 - slot % 64;
}

void TimerQueue::push(Alarm& alarm) {
  heap_.emplace_back();
  lift(heap_.size() - 1, {alarm.deadline_, alarm.order, &alarm});
}

/// Sinks the hole to a leaf, where the heap's last entry most likely belongs, and lifts that from
/// there.
void TimerQueue::fill_hole(std::size_t hole) noexcept {
  const Entry last = heap_.back();
  heap_.pop_back();
  const std::size_t size = heap_.size();
  for (std::size_t child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
    if (child + 1 < size) child += heap_[child + 1] < heap_[child] ? 1U : 0U;
    put(hole, heap_[child]);
    hole = child;
  }
  lift(hole, last);
}

void TimerQueue::lift(std::size_t hole, const Entry& entry) noexcept {
  while (hole > 0 && entry < heap_[(hole - 1) / 2]) {
    put(hole, heap_[(hole - 1) / 2]);
    hole = (hole - 1) / 2;
  }
  put(hole, entry);
}

void TimerQueue::put(std::size_t position, const Entry& entry) noexcept {
  heap_[position] = entry;
  entry.alarm->position_ = static_cast<std::uint32_t>(position);
}

}  // namespace sceneflow::detail

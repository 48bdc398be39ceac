#include "loop/timer_queue.hpp"

#include <bit>

namespace sceneflow::detail {

TimerQueue::~TimerQueue() {
  if (wheel_ != nullptr) heap_.get_allocator().delete_object(wheel_);
}

void TimerQueue::insert(Alarm& alarm, Duration deadline, Duration now) {
  alarm.deadline_ = deadline;
  const bool crowded = staged_ > 0 || heap_.size() >= small_heap;
  if (crowded && tick_of(deadline) - tick_of(now) < slot_count) {
    stage(alarm);
  } else {
    push(alarm);
  }
}

void TimerQueue::erase(Alarm& alarm) noexcept {
  if (alarm.position_ == in_wheel) {
    alarm.unlink();
    --staged_;
    return;
  }
  if (alarm.position_ + 1 == heap_.size()) {
    heap_.pop_back();
    return;
  }
  const Entry last = heap_.back();
  heap_.pop_back();
  settle(alarm.position_, last);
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

/// Moves slots into the heap until its top is earlier than all that is left in the wheel.
void TimerQueue::unstage() {
  while (staged_ > 0 && (heap_.empty() || first_tick_ <= tick_of(heap_.front().deadline))) {
    const auto slot = static_cast<std::size_t>(first_tick_ % slot_count);
    std::uint64_t& word = wheel_->used[slot / 64];
    const std::uint64_t ahead = word >> (slot % 64);
    if ((ahead & 1U) == 0) {
      first_tick_ += ahead != 0 ? static_cast<unsigned>(std::countr_zero(ahead)) : 64 - slot % 64;
      continue;
    }
    word &= ~(std::uint64_t{1} << (slot % 64));
    for (; Alarm* alarm = wheel_->slots[slot].pop_front(); --staged_) push(*alarm);
    ++first_tick_;
  }
}

void TimerQueue::push(Alarm& alarm) {
  const Entry entry{alarm.deadline_, alarm.order, &alarm};
  heap_.push_back(entry);
  settle(heap_.size() - 1, entry);
}

/// Fills a hole in the heap with `entry`, moving the hole up or down to where that belongs.
void TimerQueue::settle(std::size_t hole, const Entry& entry) noexcept {
  while (hole > 0 && entry < heap_[(hole - 1) / 2]) {
    put(hole, heap_[(hole - 1) / 2]);
    hole = (hole - 1) / 2;
  }
  for (std::size_t child = 2 * hole + 1; child < heap_.size(); child = 2 * hole + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1] < heap_[child]) ++child;
    if (!(heap_[child] < entry)) break;
    put(hole, heap_[child]);
    hole = child;
  }
  put(hole, entry);
}

void TimerQueue::put(std::size_t position, const Entry& entry) noexcept {
  heap_[position] = entry;
  entry.alarm->position_ = static_cast<std::uint32_t>(position);
}

}  // namespace sceneflow::detail

#include "loop/timer_queue.hpp"

#include <bit>

#include "core/attempt.hpp"

namespace sceneflow::detail {

TimerQueue::~TimerQueue() {
  SCENEFLOW_ASSERT(in_heap_ == 0 && in_wheel_ == 0, "alarms are erased before their queue dies");
  if (wheel_ != nullptr) std::pmr::polymorphic_allocator<>{&memory_}.delete_object(wheel_);
}

/// Melds the alarm's children in pairs from the first, and then those pairs from the last.
void TimerQueue::erase_parent(Alarm& alarm) noexcept {
  if (alarm.child_ == &alarm) {
    alarm.unlink();
    if (--in_wheel_ == 0) heap_limit_ = small_heap;
    return;
  }
  cut(alarm);
  Alarm* pairs = nullptr;
  for (Alarm* first = child_of(alarm); first != nullptr;) {
    Alarm* second = next_of(*first);
    Alarm* rest = second != nullptr ? next_of(*second) : nullptr;
    Alarm& pair = second != nullptr ? meld(*first, *second) : *first;
    pair.after_ = pairs;
    pairs = &pair;
    first = rest;
  }
  Alarm* tree = pairs;
  for (Alarm* pair = next_of(*tree); pair != nullptr;) {
    Alarm* rest = next_of(*pair);
    tree = &meld(*tree, *pair);
    pair = rest;
  }
  add_tree(*tree);
  alarm.before_ = alarm.after_ = &alarm;
  --in_heap_;
}

void TimerQueue::insert_in_crowd(Alarm& alarm, Duration now) noexcept {
  if (!stage(alarm, now)) push(alarm);
}

/// False if the alarm is too far ahead for the wheel, or there is no wheel.
bool TimerQueue::stage(Alarm& alarm, Duration now) noexcept {
  const std::uint64_t tick = tick_of(alarm.when_);
  if (tick - tick_of(now.count()) >= slot_count) return false;
  const auto make_wheel = [this] {
    wheel_ = std::pmr::polymorphic_allocator<>{&memory_}.new_object<Wheel>();
  };
  if (wheel_ == nullptr && !try_allocating(make_wheel)) {
    heap_limit_ *= 2;
    return false;
  }
  const auto slot = static_cast<std::size_t>(tick % slot_count);
  wheel_->slots[slot].push_back(alarm);
  wheel_->used[slot / 64] |= std::uint64_t{1} << (slot % 64);
  alarm.child_ = &alarm;
  if (in_wheel_++ == 0 || tick < first_tick_) first_tick_ = tick;
  heap_limit_ = 0;
  return true;
}

/// Moves an alarm of the first slot into the heap, or else looks for the next slot in use.
void TimerQueue::feed() noexcept {
  const auto slot = static_cast<std::size_t>(first_tick_ % slot_count);
  List<Alarm>& alarms = wheel_->slots[slot];
  if (Alarm* alarm = alarms.pop_front()) {
    if (--in_wheel_ == 0) heap_limit_ = small_heap;
    push(*alarm);
    alarm->warm_up();
    if (!alarms.empty()) prefetch(alarms.front(), 3 * sizeof(Alarm));
    return;
  }
  std::uint64_t& word = wheel_->used[slot / 64];
  word &= ~(std::uint64_t{1} << (slot % 64));
  const std::uint64_t ahead = word >> (slot % 64);
  first_tick_ += ahead != 0 ? static_cast<unsigned>(std::countr_zero(ahead)) : 64 - slot % 64;
}

std::size_t TimerQueue::validate() const noexcept {
  SCENEFLOW_ASSERT(root_ == nullptr || (root_->before_ == nullptr && root_->after_ == nullptr),
                   "the heap's root has neither a parent nor siblings");
  std::size_t in_heap = 0;
  for (const Alarm* at = root_; at != nullptr; ++in_heap) {
    const Alarm* before = at;
    for (const Alarm* child = child_of(*at); child != nullptr; child = next_of(*child)) {
      SCENEFLOW_ASSERT(!precedes(*child, *at), "no alarm is due before its parent in the heap");
      SCENEFLOW_ASSERT(child->before_ == before, "the heap's links point at each other");
      before = child;
    }
    if (at->child_ != nullptr) {
      at = child_of(*at);
      continue;
    }
    while (at != root_ && at->after_ == nullptr) {  // up to the parent, by way of the siblings
      const Alarm* child = nullptr;
      do {
        child = std::exchange(at, static_cast<const Alarm*>(at->before_));
      } while (at->child_ != child);
    }
    at = next_of(*at);
  }
  SCENEFLOW_ASSERT(in_heap == in_heap_, "the heap holds as many alarms as were counted");
  if (wheel_ == nullptr) return in_heap;

  std::size_t in_wheel = 0;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    for (const Alarm& alarm : wheel_->slots[slot]) {
      const std::uint64_t tick = tick_of(alarm.when_);
      SCENEFLOW_ASSERT(alarm.child_ == &alarm && tick % slot_count == slot && tick >= first_tick_,
                       "an alarm of the wheel is in the slot of its deadline, which lies ahead");
      SCENEFLOW_ASSERT((wheel_->used[slot / 64] >> (slot % 64) & 1U) != 0, "its slot is marked");
      ++in_wheel;
    }
  }
  SCENEFLOW_ASSERT(in_wheel == in_wheel_, "the wheel holds as many alarms as were counted");
  return in_heap + in_wheel + slot_count;
}

}  // namespace sceneflow::detail

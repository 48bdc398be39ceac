#pragma once

#include <array>
#include <cstdint>
#include <memory_resource>

#include <sceneflow/detail/config.hpp>

#include "core/hints.hpp"
#include "loop/alarm.hpp"

namespace sceneflow::detail {

/// Alarms by deadline, and then by order.
///
/// A pairing heap decides the exact order. It is made of the alarms' own links, so no call of the
/// queue can fail. To keep it small when a crowd waits, alarms that are due within about 17 seconds
/// first sit unsorted in a wheel of 1 ms slots, and enter the heap one by one, a little ahead of
/// their turn, which also gives their memory time to reach the cache. The queue does without the
/// wheel if there is no memory for it.
class SCENEFLOW_API TimerQueue {
 public:
  explicit TimerQueue(std::pmr::memory_resource& memory) noexcept : memory_(memory) {}
  TimerQueue(const TimerQueue&) = delete;
  TimerQueue& operator=(const TimerQueue&) = delete;
  ~TimerQueue();

  /// `now` never goes back, and never passes a queued deadline.
  void insert(Alarm& alarm, Duration deadline, Duration now) noexcept {
    SCENEFLOW_ASSERT(!alarm.linked(), "an alarm is queued only once");
    SCENEFLOW_ASSERT(now <= deadline && deadline != never, "a deadline lies ahead");
    alarm.when_ = deadline.count();
    in_heap_ < heap_limit_ ? push(alarm) : insert_in_crowd(alarm, now);
  }

  void erase(Alarm& alarm) noexcept {
    SCENEFLOW_ASSERT(alarm.linked(), "only a queued alarm can be erased");
    if (alarm.child_ != nullptr) return erase_parent(alarm);
    cut(alarm);
    alarm.before_ = alarm.after_ = &alarm;
    --in_heap_;
  }

  /// `never` if the queue is empty.
  [[nodiscard]] Duration earliest() noexcept {
    while (in_wheel_ > 0 && (root_ == nullptr || first_tick_ <= tick_of(root_->when_))) feed();
    return root_ == nullptr ? never : Duration{root_->when_};
  }

  /// Removes the alarm whose deadline `earliest()` has just given.
  Alarm& pop() noexcept {
    SCENEFLOW_ASSERT(root_ != nullptr, "earliest() has found an alarm");
    Alarm& first = *root_;
    erase(first);
    if (in_wheel_ > 0 && in_heap_ < small_heap) feed();
    return first;
  }

  /// Asserts the heap's order and links, and the wheel's bounds. Gives the number of items seen.
  std::size_t validate() const noexcept;

 private:
  static constexpr std::size_t slot_count = 16384;
  static constexpr std::size_t small_heap = 16;  // what is kept loaded ahead
  static constexpr std::size_t crowd = 2048;     // their owners are larger than the wheel

  struct Wheel {
    std::array<List<Alarm>, slot_count> slots;
    std::array<std::uint64_t, slot_count / 64> used{};  // a set bit's slot may have emptied since
  };

  static std::uint64_t tick_of(std::int64_t time) noexcept {
    return static_cast<std::uint64_t>(time) >> 20U;
  }

  // In the heap, `after_` is an alarm's next sibling, and `before_` its previous sibling or else
  // its parent. In the wheel, `child_` is the alarm itself.
  static Alarm& alarm_at(Link<>* link) noexcept { return static_cast<Alarm&>(*link); }
  static Alarm* next_of(const Alarm& alarm) noexcept { return static_cast<Alarm*>(alarm.after_); }
  static Alarm* child_of(const Alarm& alarm) noexcept { return static_cast<Alarm*>(alarm.child_); }

  static bool precedes(const Alarm& a, const Alarm& b) noexcept {
    if (a.when_ != b.when_) [[likely]] {
      return a.when_ < b.when_;
    }
    return a.order < b.order;
  }

  static void adopt(Alarm& parent, Alarm& child) noexcept {
    child.before_ = &parent;
    child.after_ = parent.child_;
    if (parent.child_ != nullptr) alarm_at(parent.child_).before_ = &child;
    parent.child_ = &child;
  }

  /// Makes the later of two roots the first child of the earlier, and gives that.
  static Alarm& meld(Alarm& a, Alarm& b) noexcept {
    const bool swapped = precedes(b, a);
    adopt(swapped ? b : a, swapped ? a : b);
    return swapped ? b : a;
  }

  void add_tree(Alarm& tree) noexcept {
    root_ = root_ != nullptr ? &meld(*root_, tree) : &tree;
    root_->before_ = root_->after_ = nullptr;
  }

  void push(Alarm& alarm) noexcept {
    alarm.child_ = nullptr;
    ++in_heap_;
    if (root_ == nullptr || precedes(alarm, *root_)) {
      return add_tree(alarm);
    }
    adopt(*root_, alarm);
  }

  /// Takes an alarm, with all below it, out of the heap.
  void cut(Alarm& alarm) noexcept {
    Link<>* before = alarm.before_;
    Link<>* next = alarm.after_;
    if (before == nullptr) {
      root_ = nullptr;
    } else if (alarm_at(before).child_ == &alarm) {
      alarm_at(before).child_ = next;
    } else {
      alarm_at(before).after_ = next;
    }
    if (next != nullptr) alarm_at(next).before_ = before;
  }

  SCENEFLOW_NOINLINE void erase_parent(Alarm& alarm) noexcept;
  SCENEFLOW_NOINLINE void insert_in_crowd(Alarm& alarm, Duration now) noexcept;
  bool stage(Alarm& alarm, Duration now) noexcept;
  void feed() noexcept;

  Alarm* root_ = nullptr;
  std::size_t in_heap_ = 0;
  std::size_t heap_limit_ = crowd;  // from this size on, alarms go to the wheel
  std::size_t in_wheel_ = 0;
  std::uint64_t first_tick_ = 0;  // no alarm in the wheel is earlier
  Wheel* wheel_ = nullptr;
  std::pmr::memory_resource& memory_;
};

}  // namespace sceneflow::detail

#pragma once

#include <cstdint>

#include <sceneflow/duration.hpp>

#include "loop/list.hpp"

namespace sceneflow::detail {

inline constexpr Duration never = AnyDuration::never;

/// `time + delay`, or `never` if that is too far to count.
constexpr Duration later(Duration time, Duration delay) noexcept {
  return time > Duration::zero() && delay >= never - time ? never : time + delay;
}

/// Something that the loop calls at a deadline or on the next frame.
class Alarm : public Link {
 public:
  /// By now the alarm has left the timer queue or the frame list.
  virtual void ring() = 0;

  /// It will ring soon, so it may start loading the memory that it needs then.
  virtual void warm_up() const noexcept {}

  std::uint64_t order = 0;  // breaks ties between deadlines

 protected:
  Alarm() = default;
  ~Alarm() = default;

 private:
  friend class TimerQueue;

  Duration deadline_{};
  std::uint32_t position_ = 0;  // in the heap
};

}  // namespace sceneflow::detail

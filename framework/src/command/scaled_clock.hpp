#pragma once

#include <chrono>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/duration.hpp>

namespace sceneflow::detail {

/// A clock that runs at another rate than the loop's, or stands still.
class SCENEFLOW_API ScaledClock {
 public:
  /// Past this time a clock runs no faster than the loop's, so that no scale can overflow it.
  static constexpr Duration horizon = std::chrono::years{50};

  /// From the loop's time `loop_now` on, it counts from `time` at `rate`.
  void set(Duration loop_now, Duration time, double rate) noexcept;

  [[nodiscard]] Duration now(Duration loop_now) const noexcept;

  /// The loop's time at which it will show `time`, or `never`.
  [[nodiscard]] Duration deadline_of(Duration time, Duration loop_now) const noexcept;

  /// A timer for `time` has rung, so that is the time now, whatever the rounding says.
  void note_deadline(Duration time, Duration loop_now) noexcept {
    if (time > exact_.own) exact_ = {loop_now, time};
  }

 private:
  struct Instant {
    Duration loop;
    Duration own;
  };

  Instant base_{};   // when the rate last changed
  Instant exact_{};  // the last at which the time was known without rounding
  double rate_ = 1;
};

}  // namespace sceneflow::detail

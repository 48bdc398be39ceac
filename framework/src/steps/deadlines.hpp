#pragma once

#include <algorithm>
#include <cmath>

#include "command/node.hpp"

// A skip and a restored script bring deadlines nearer by a command's time. An unscaled wait counts
// another time, which is converted at the machine's present scale.

namespace sceneflow::detail {

/// Command's time for each unit of the node's. A clock that stands counts as one that does not.
inline double pace_of(const Node& node) noexcept {
  const double scale = node.wait() == Wait::unscaled_timer ? node.scheduler().time_scale() : 1;
  return scale > 0 ? scale : 1;
}

inline Duration from_nanoseconds(double count) noexcept {
  return AnyDuration{std::chrono::duration<double, std::nano>{count}}.value();
}

/// The node must wait for a timer.
inline Duration time_to_deadline(const Node& node) noexcept {
  const Duration left = std::max(node.time_left(), Duration::zero());
  if (node.wait() == Wait::timer) return left;
  return from_nanoseconds(std::ceil(static_cast<double>(left.count()) * pace_of(node)));
}

/// Tells whether that was all the time that it had left. Its timer has to be rearmed or rung.
inline bool use_up_time(Node& node, Duration time) noexcept {
  const bool is_due = time_to_deadline(node) <= time;
  if (node.wait() == Wait::unscaled_timer) {
    time = from_nanoseconds(std::floor(static_cast<double>(time.count()) / pace_of(node)));
  }
  node.hasten(is_due ? never : time);
  return is_due;
}

}  // namespace sceneflow::detail

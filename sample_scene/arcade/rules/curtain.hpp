#pragma once

#include <algorithm>
#include <chrono>

namespace arcade {

/// The fade between two screens. It is a function of time, so nothing has to run each frame for it.
class Curtain {
 public:
  static constexpr std::chrono::milliseconds travel{300};
  using Time = std::chrono::duration<double>;

  void lower(Time now) { turn(now, true); }
  void raise(Time now) { turn(now, false); }

  [[nodiscard]] bool falling() const { return falling_; }

  /// From 0 to 1.
  [[nodiscard]] float darkness(Time now) const {
    const auto moved = static_cast<float>((now - since_) / travel);
    return std::clamp(from_ + (falling_ ? moved : -moved), 0.F, 1.F);
  }

 private:
  void turn(Time now, bool falling) {
    from_ = darkness(now);
    since_ = now;
    falling_ = falling;
  }

  Time since_{};
  float from_ = 1;
  bool falling_ = false;
};

}  // namespace arcade

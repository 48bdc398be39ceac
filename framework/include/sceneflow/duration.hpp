#pragma once

#include <chrono>
#include <limits>
#include <ratio>
#include <type_traits>

namespace sceneflow {

/// All of the library's clocks count in this. A parameter for a length of time takes any
/// `std::chrono` duration, and rounds it to this.
using Duration = std::chrono::nanoseconds;

namespace detail {

/// A parameter that takes any `std::chrono` duration. It rounds to the nearest nanosecond, and
/// what is too long to count becomes `never`.
class AnyDuration {
 public:
  static constexpr Duration never{(std::numeric_limits<Duration::rep>::max)()};

  template <class Rep, class Period>
  constexpr AnyDuration(std::chrono::duration<Rep, Period> duration) noexcept {
    using Scale = std::ratio_divide<Period, std::nano>;
    const double exact = static_cast<double>(duration.count()) * Scale::num / Scale::den;
    if (exact >= longest) {
      value_ = never;
    } else if (exact <= -longest) {
      value_ = -never;
    } else if constexpr (std::is_integral_v<Rep> && Scale::den == 1) {
      value_ = Duration{static_cast<Duration::rep>(duration.count()) * Scale::num};
    } else if (exact > -longest) {
      value_ = Duration{static_cast<Duration::rep>(exact + (exact < 0 ? -0.5 : 0.5))};
    }
  }

  [[nodiscard]] constexpr bool is_number() const noexcept { return value_ != not_a_number; }

  /// Negative for a NaN.
  [[nodiscard]] constexpr Duration value() const noexcept { return value_; }

 private:
  static constexpr double longest = 9.2e18;
  static constexpr Duration not_a_number{(std::numeric_limits<Duration::rep>::min)()};

  Duration value_ = not_a_number;
};

}  // namespace detail
}  // namespace sceneflow

#pragma once

#include <cstdint>

#include <sceneflow/detail/access.hpp>

namespace sceneflow {

/// SplitMix64. It fits the standard distributions, but those differ between standard libraries;
/// the draws below are the same everywhere.
class Random {
 public:
  /// For the standard distributions.
  using result_type = std::uint64_t;

  /// Any seed will do, zero too. A command has its machine's generator as `random()`.
  explicit Random(std::uint64_t seed = 0) noexcept : impl_(seed) {}

  /// The least that a call gives.
  static constexpr result_type(min)() noexcept { return 0; }

  /// The most that a call gives.
  static constexpr result_type(max)() noexcept { return ~result_type{0}; }

  /// The next 64 bits.
  result_type operator()() noexcept {
    result_type bits = impl_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// From 0 up to, but never, 1.
  double unit() noexcept { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }

  /// From `low` to `high`, both included. It is `low` if the range is empty.
  int between(int low, int high) noexcept {
    if (high < low) return low;
    const auto count = static_cast<result_type>(std::int64_t{high} - low + 1);
    return static_cast<int>(low + static_cast<std::int64_t>((*this)() % count));
  }

 private:
  friend struct detail::Access;
  std::uint64_t impl_;
};

}  // namespace sceneflow

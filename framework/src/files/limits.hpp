#pragma once

#include <cstddef>
#include <string>

#include "core/place.hpp"

namespace sceneflow::detail {

inline constexpr std::size_t largest_file = std::size_t{16} * 1024 * 1024;
inline constexpr std::size_t most_states = 100'000;
inline constexpr std::size_t deepest_include = 64;

/// Thrown where there is no sense in reading on. The loader makes a problem of it.
struct Unreadable {
  Place place;
  std::string message;
};

/// Something of which only so much may be read.
class Allowance {
 public:
  /// `limit` ends the sentence "the flow is past the limit of ...".
  Allowance(std::size_t amount, const char* limit) noexcept : left_(amount), limit_(limit) {}

  void spend(const Place& place, std::size_t amount = 1) {
    if (amount > left_) {
      throw Unreadable{place, std::string{"the flow is past the limit of "} + limit_};
    }
    left_ -= amount;
  }

  [[nodiscard]] bool is_used_up() const noexcept { return left_ == 0; }

 private:
  std::size_t left_;
  const char* limit_;
};

/// What one flow may use, together with the files that it includes.
struct Allowances {
  Allowance bytes{largest_file, "16 MiB"};
  Allowance expanded_bytes{largest_file, "16 MiB, with its aliases written out"};
  Allowance values{2'000'000, "2,000,000 YAML values, with its aliases written out"};
  Allowance states{most_states, "100,000 states"};
  Allowance parts{1'000'000,
                  "1,000,000 transitions, targets, events, guards, actions and commands"};
};

}  // namespace sceneflow::detail

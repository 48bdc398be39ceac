#pragma once

#include <cstddef>
#include <string>

#include "core/place.hpp"

namespace sceneflow::detail {

inline constexpr std::size_t largest_file = std::size_t{16} * 1024 * 1024;
inline constexpr std::size_t most_states = 100'000;
inline constexpr std::size_t deepest_include = 64;
inline constexpr std::size_t deepest_line = 16;  // of a script's lines in one another

/// An error after which a file cannot be read any further. The loader turns it into a `Problem`.
struct Unreadable {
  Place place;
  std::string message;
};

/// How much of a limited quantity is left. Spending more than that throws `Unreadable`.
class Budget {
 public:
  /// `limit` ends the sentence "the flow is past the limit of ...".
  Budget(std::size_t amount, const char* limit) noexcept : left_(amount), limit_(limit) {}

  void spend(const Place& place, std::size_t amount = 1) {
    if (amount > left_) {
      throw Unreadable{place, std::string{"the flow is past the limit of "} + limit_};
    }
    left_ -= amount;
  }

  [[nodiscard]] bool is_spent() const noexcept { return left_ == 0; }

 private:
  std::size_t left_;
  const char* limit_;
};

/// What one flow may use, together with the files that it includes.
struct Budgets {
  Budget bytes{largest_file, "16 MiB"};
  Budget expanded_bytes{largest_file, "16 MiB, with its aliases written out"};
  Budget values{2'000'000, "2,000,000 YAML values, with its aliases written out"};
  Budget states{most_states, "100,000 states"};
  Budget parts{1'000'000, "1,000,000 transitions, targets, events, guards, actions and commands"};
};

}  // namespace sceneflow::detail

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "expression/value.hpp"

namespace sceneflow::detail {

struct Operation;

/// Most conditions only compare counters, flags and durations. Such a one can neither fail nor call
/// the game, so it needs no `Evaluator`: it becomes comparisons that each say which comes next.
class SCENEFLOW_API Decision {
 public:
  Decision() = default;
  /// Empty if the condition is not of that kind.
  explicit Decision(const Operation& condition);

  [[nodiscard]] bool empty() const noexcept { return comparisons_.empty(); }

  [[nodiscard]] bool holds(const Value* variables) const noexcept {
    const Comparison* at = &comparisons_.back();
    while (true) {
      const std::int64_t left = variables[at->left].whole;
      const std::int64_t right = at->right != constant ? variables[at->right].whole : at->value;
      const std::uint16_t next = left < right    ? at->next[0]
                                 : left == right ? at->next[1]
                                                 : at->next[2];
      if (next >= no) return next == yes;
      at = &comparisons_[next];
    }
  }

 private:
  static constexpr std::uint32_t constant = ~std::uint32_t{0};
  static constexpr std::uint16_t no = 0xfffe;
  static constexpr std::uint16_t yes = 0xffff;

  struct Comparison {
    std::uint32_t left;   // a variable
    std::uint32_t right;  // a variable, or `constant` for `value`
    std::int64_t value;
    std::array<std::uint16_t, 3> next;  // if left is less, equal or greater
  };

  bool add(const Operation& condition, std::uint16_t if_true, std::uint16_t if_false);

  std::vector<Comparison> comparisons_;  // the first to make is the last
};

}  // namespace sceneflow::detail

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "expression/decision.hpp"
#include "expression/value.hpp"

namespace sceneflow::detail {

enum class Operator : unsigned char {
  // Without operands.
  literal,
  variable,
  late_variable,  // one that may have no value yet
  unknown,        // a name that only the type check can place; no checked term has it
  guard,
  score,
  in_state,
  event_name,
  payload,
  payload_entry,
  // With one.
  negate,
  logical_not,
  // With two.
  logical_or,
  logical_and,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  add,
  subtract,
  multiply,
  divide,
  remainder,
};

constexpr bool has_operand(Operator op) noexcept { return op >= Operator::negate; }
constexpr bool is_binary(Operator op) noexcept { return op >= Operator::logical_or; }
constexpr bool is_arithmetic(Operator op) noexcept { return op >= Operator::add; }
constexpr bool is_comparison(Operator op) noexcept {
  return op >= Operator::equal && op <= Operator::greater_equal;
}
constexpr bool is_equality(Operator op) noexcept {
  return op == Operator::equal || op == Operator::not_equal;
}
constexpr bool calls_the_game(Operator op) noexcept {
  return op == Operator::guard || op == Operator::score;
}
constexpr bool reads_variable(Operator op) noexcept {
  return op == Operator::variable || op == Operator::late_variable;
}
constexpr bool reads_payload(Operator op) noexcept {
  return op == Operator::payload || op == Operator::payload_entry;
}
constexpr bool reads_event(Operator op) noexcept {
  return reads_payload(op) || op == Operator::event_name;
}

template <class T>
constexpr bool is_true_of(Operator comparison, const T& left, const T& right) noexcept {
  if (is_equality(comparison)) return (left == right) == (comparison == Operator::equal);
  if (comparison == Operator::less) return left < right;
  if (comparison == Operator::greater) return left > right;
  return comparison == Operator::less_equal ? left <= right : left >= right;
}

/// How tightly an operator binds. `not` binds loosely, as in Python, and `!` as tightly as a sign.
enum class Precedence : unsigned char { either, both, negation, comparison, sum, product, sign };

constexpr Precedence precedence_of(Operator op) noexcept {
  if (op == Operator::logical_or) return Precedence::either;
  if (op == Operator::logical_and) return Precedence::both;
  if (is_comparison(op)) return Precedence::comparison;
  if (op == Operator::add || op == Operator::subtract) return Precedence::sum;
  return is_arithmetic(op) ? Precedence::product : Precedence::sign;
}

constexpr Precedence tighter_than(Precedence precedence) noexcept {
  return static_cast<Precedence>(static_cast<int>(precedence) + 1);
}

/// A node of an expression's tree.
struct Operation {
  Operator op = Operator::literal;
  ValueType type = ValueType::none;      // of what it gives
  ValueType compared = ValueType::none;  // a comparison: the type in which it compares
  std::uint16_t offset = 0;              // in the expression's text
  std::uint32_t index = 0;               // of the variable, state, guard or score
  Operation* left = nullptr;             // also the only operand
  Operation* right = nullptr;
  Value value{};  // of a literal; for a name or a payload's key, that is its text
};

/// A parsed expression. Its operations point at one another, so it can be moved but not copied.
struct Term {
  Term() = default;
  Term(Term&&) noexcept = default;
  Term& operator=(Term&&) noexcept = default;
  ~Term() = default;

  [[nodiscard]] const Operation& root() const noexcept { return operations.back(); }

  std::vector<Operation> operations;  // each after its operands
  Decision decision;                  // the same in a quicker form, if there is one
  bool is_guessed = false;            // nothing in it says what type it has, as with a lone payload
};

}  // namespace sceneflow::detail

#include "expression/decision.hpp"

#include <utility>

#include "expression/term.hpp"

namespace sceneflow::detail {

Decision::Decision(const Operation& condition) {
  if (condition.type != ValueType::boolean || !add(condition, yes, no)) comparisons_.clear();
}

/// Adds the comparisons from right to left, so that each can name those that follow it. The last
/// one that it adds is the first to make. False if the condition is of another kind.
bool Decision::add(const Operation& condition, std::uint16_t if_true, std::uint16_t if_false) {
  const Operator op = condition.op;
  if (op == Operator::logical_not) return add(*condition.left, if_false, if_true);
  if (op == Operator::logical_and || op == Operator::logical_or) {
    if (!add(*condition.right, if_true, if_false)) return false;
    const auto right = static_cast<std::uint16_t>(comparisons_.size() - 1);
    return op == Operator::logical_and ? add(*condition.left, right, if_false)
                                       : add(*condition.left, if_true, right);
  }
  if (op == Operator::variable) {
    comparisons_.push_back({condition.index, constant, 0, {if_true, if_false, if_true}});
    return true;
  }
  if (!is_comparison(op) || condition.compared == ValueType::number ||
      condition.compared == ValueType::text) {
    return false;
  }
  const Operation* left = condition.left;
  const Operation* right = condition.right;
  const int side = left->op == Operator::variable ? 1 : -1;
  if (side < 0) std::swap(left, right);
  const bool is_constant = right->op == Operator::literal;
  if (left->op != Operator::variable || (!is_constant && right->op != Operator::variable)) {
    return false;
  }
  const auto next = [&](int order) { return is_true_of(op, order * side, 0) ? if_true : if_false; };
  comparisons_.push_back({left->index,
                          is_constant ? constant : right->index,
                          right->value.whole,
                          {next(-1), next(0), next(1)}});
  return true;
}

}  // namespace sceneflow::detail

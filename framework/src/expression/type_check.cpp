#include "core/names.hpp"
#include "expression/parser.hpp"
#include "expression/spelling.hpp"

namespace sceneflow::detail {
namespace {

constexpr bool is_numeric(ValueType type) noexcept {
  return type == ValueType::integer || type == ValueType::number;
}

/// The type in which two values can be compared, or `none`.
ValueType common_type(ValueType left, ValueType right) noexcept {
  if (left == right) return left;
  return is_numeric(left) && is_numeric(right) ? ValueType::number : ValueType::none;
}

/// `none` if the operator does not take such operands.
ValueType arithmetic_type(Operator op, ValueType left, ValueType right) noexcept {
  using enum ValueType;
  if (op == Operator::add && (left == text || right == text)) return text;
  if (is_numeric(left) && is_numeric(right)) return common_type(left, right);
  if (left == duration && right == duration) {
    if (op == Operator::multiply) return none;
    return op == Operator::divide ? number : duration;
  }
  const bool scales = op == Operator::multiply || op == Operator::divide;
  if (scales && left == duration && is_numeric(right)) return duration;
  return op == Operator::multiply && is_numeric(left) && right == duration ? duration : none;
}

/// An operation is open while only its surroundings can say what type it has, as for a payload.
/// Of two operands, the one that is not open is checked first, and says that for the other.
class TypeCheck {
 public:
  TypeCheck(Term& term, Vocabulary& names) : term_(term), names_(names) {
    for (const Operation& each : term.operations) {
      const bool passes_on = each.op == Operator::negate || is_arithmetic(each.op);
      is_open_.push_back(has_operand(each.op) ? passes_on && is_open(*each.left) &&
                                                    (each.right == nullptr || is_open(*each.right))
                                              : each.type == ValueType::none);
    }
  }

  std::optional<Mistake> run(ValueType wanted) {
    term_.is_guessed = is_open_.back();
    check(term_.operations.back(), wanted);
    if (!mistake_) term_.decision = Decision{term_.root()};
    return std::move(mistake_);
  }

 private:
  [[nodiscard]] bool is_open(const Operation& operation) const {
    return is_open_[static_cast<std::size_t>(&operation - term_.operations.data())];
  }

  ValueType check(Operation& operation, ValueType wanted) {
    if (!has_operand(operation.op)) {
      if (is_open(operation)) settle(operation, wanted);
    } else if (operation.op == Operator::negate) {
      check_sign(operation, wanted);
    } else if (is_comparison(operation.op)) {
      check_comparison(operation);
    } else if (is_arithmetic(operation.op)) {
      check_arithmetic(operation, wanted);
    } else {
      check_logic(operation);
    }
    return operation.type;
  }

  void settle(Operation& leaf, ValueType wanted) {
    leaf.type = wanted != ValueType::none ? wanted : ValueType::text;
    if (leaf.op == Operator::late_variable && wanted != ValueType::none && !is_guessing_) {
      names_.learn(leaf.index, wanted);
    }
    if (leaf.op != Operator::unknown || mistake_) return;
    const std::optional<Meaning> meaning = names_.assume(leaf, wanted);
    if (!meaning) {
      const bool may_be_text = wanted == ValueType::text;
      std::string message = names_.unknown(leaf.value.text);
      if (may_be_text && !message.ends_with('?')) message += "; a text needs quotes around it";
      return refuse(leaf, std::move(message));
    }
    leaf.op = meaning->op;
    leaf.index = meaning->index;
    leaf.type = meaning->type;
  }

  void check_sign(Operation& operation, ValueType wanted) {
    operation.type = check(*operation.left, countable(wanted));
    if (countable(operation.type) != operation.type) {
      refuse(operation, "'-' cannot stand before " + with_article(operation.type));
    }
  }

  void check_logic(Operation& operation) {
    operation.type = ValueType::boolean;
    for (Operation* operand : {operation.left, operation.right}) {
      if (operand == nullptr) continue;
      if (const ValueType type = check(*operand, ValueType::boolean); type != ValueType::boolean) {
        refuse(*operand, symbol(operation) + " needs a boolean, and this is " + with_article(type));
      }
    }
  }

  void check_comparison(Operation& operation) {
    const bool orders = !is_equality(operation.op);
    check_operands(operation, orders ? ValueType::number : ValueType::none);
    operation.type = ValueType::boolean;
    operation.compared = common_type(operation.left->type, operation.right->type);
    if (operation.compared == ValueType::none ||
        (orders && operation.compared == ValueType::boolean)) {
      refuse_operands(operation, " cannot compare ", " with ");
    }
  }

  void check_arithmetic(Operation& operation, ValueType wanted) {
    const bool may_join = operation.op == Operator::add && wanted == ValueType::text;
    check_operands(operation, may_join ? wanted : countable(wanted));
    operation.type = arithmetic_type(operation.op, operation.left->type, operation.right->type);
    if (operation.type == ValueType::none) refuse_operands(operation, " cannot take ", " and ");
  }

  /// `fallback` is for two operands that are both open.
  void check_operands(Operation& operation, ValueType fallback) {
    const bool right_first = is_open(*operation.left) && !is_open(*operation.right);
    ValueType type = check(right_first ? *operation.right : *operation.left, fallback);
    const bool scales =
        operation.op == Operator::multiply || (operation.op == Operator::divide && !right_first);
    if (scales && type == ValueType::duration) type = ValueType::number;
    // Anything can be joined to a text, and one open operand says nothing of another.
    const bool says_nothing = (operation.op == Operator::add && type == ValueType::text) ||
                              (is_open(*operation.left) && is_open(*operation.right));
    const bool was_guessing = std::exchange(is_guessing_, says_nothing);
    check(right_first ? *operation.left : *operation.right, type);
    is_guessing_ = was_guessing;
  }

  static ValueType countable(ValueType type) noexcept {
    return is_numeric(type) || type == ValueType::duration ? type : ValueType::number;
  }

  static std::string symbol(const Operation& operation) {
    return in_quotes(symbol_of(operation.op, Dialect::yaml));
  }

  void refuse_operands(const Operation& operation, const char* cannot, const char* between) {
    const ValueType left = operation.left->type;
    const ValueType right = operation.right->type;
    const bool lacks_unit = (left == ValueType::duration && is_numeric(right)) ||
                            (right == ValueType::duration && is_numeric(left));
    refuse(operation, symbol(operation) + cannot + with_article(left) + between +
                          with_article(right) + (lacks_unit ? "; a duration needs a unit" : ""));
  }

  void refuse(const Operation& operation, std::string message) {
    if (!mistake_) mistake_ = Mistake{operation.offset, std::move(message)};
  }

  Term& term_;
  Vocabulary& names_;
  std::vector<bool> is_open_;
  bool is_guessing_ = false;  // the type that is wanted is only a default
  std::optional<Mistake> mistake_;
};

}  // namespace

std::optional<Mistake> check_types(Term& term, ValueType wanted, Vocabulary& names) {
  return TypeCheck{term, names}.run(wanted);
}

}  // namespace sceneflow::detail

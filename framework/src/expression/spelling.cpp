#include "expression/spelling.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <sceneflow/assert.hpp>

#include "expression/vocabulary.hpp"

namespace sceneflow::detail {
namespace {

std::string quoted_literal(std::string_view text) {
  constexpr std::string_view meant = "\\'\n\r\t";
  constexpr std::string_view escaped = "\\'nrt";
  std::string literal = "'";
  for (const char letter : text) {
    const std::size_t at = meant.find(letter);
    if (at != std::string_view::npos) literal += '\\';
    literal += at != std::string_view::npos ? escaped[at] : letter;
  }
  return literal += '\'';
}

std::string spell_leaf(const Operation& leaf, Dialect dialect) {
  const bool is_scxml = dialect == Dialect::scxml;
  const std::string& name = leaf.value.text;
  if (leaf.op == Operator::literal) return literal_of(leaf.value, Dialect::yaml);  // 2.0 stays so
  if (leaf.op == Operator::event_name) return "_event.name";
  if (reads_payload(leaf.op)) {
    return (is_scxml ? "_event.data" : "event") + (name.empty() ? name : '.' + name);
  }
  if (leaf.op != Operator::in_state) return name;
  if (is_scxml) return "In(" + quoted_literal(name) + ')';
  return "in " + (is_identifier(name) ? name : quoted_literal(name));
}

/// With brackets if it binds more loosely than `loosest`.
std::string spell(const Operation& operation, Dialect dialect, Precedence loosest) {
  if (!has_operand(operation.op)) return spell_leaf(operation, dialect);
  std::string text{symbol_of(operation.op, dialect)};
  Precedence own = precedence_of(operation.op);
  if (is_binary(operation.op)) {
    const Precedence left = is_comparison(operation.op) ? tighter_than(own) : own;
    text = spell(*operation.left, dialect, left) + ' ' + text + ' ' +
           spell(*operation.right, dialect, tighter_than(own));
  } else if (text == "not") {
    own = Precedence::negation;
    text += ' ' + spell(*operation.left, dialect, own);
  } else {
    const bool doubles = operation.left->op == Operator::negate;  // "--" is another operator
    text += spell(*operation.left, dialect, doubles ? tighter_than(own) : own);
  }
  return own < loosest ? '(' + text + ')' : text;
}

bool is_beyond_scxml(const Operation& operation) {
  return operation.type == ValueType::duration ||
         (operation.op == Operator::divide && operation.type == ValueType::integer);
}

}  // namespace

std::string_view symbol_of(Operator op, Dialect dialect) noexcept {
  SCENEFLOW_ASSERT(has_operand(op), "only an operator has a symbol");
  using Symbols = std::array<std::string_view, 15>;
  static constexpr Symbols yaml{
      "-", "not", "or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"};
  static constexpr Symbols scxml{
      "-", "!", "||", "&&", "===", "!==", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"};
  const auto at = static_cast<std::size_t>(op) - static_cast<std::size_t>(Operator::negate);
  return (dialect == Dialect::scxml ? scxml : yaml)[at];
}

std::optional<std::string> spelled_in(Dialect dialect, const Expression& expression) {
  if (dialect == expression.dialect) return expression.text;
  SCENEFLOW_ASSERT(expression.term != nullptr, "the expression has been compiled");
  if (dialect == Dialect::scxml &&
      std::ranges::any_of(expression.term->operations, is_beyond_scxml)) {
    return std::nullopt;
  }
  return spell(expression.term->root(), dialect, Precedence::either);
}

std::string literal_of(const Value& value, Dialect dialect) {
  if (value.type == ValueType::text) return quoted_literal(value.text);
  if (dialect == Dialect::scxml) return text_of(value);
  // The least integer has no positive twin to put a sign before.
  if (value == Value::of_integer(std::numeric_limits<std::int64_t>::min())) {
    return '(' + std::to_string(value.whole + 1) + " - 1)";
  }
  return typed_text_of(value);
}

}  // namespace sceneflow::detail

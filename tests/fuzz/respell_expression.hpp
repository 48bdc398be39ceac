#pragma once

#include <algorithm>

#include "expression_sandbox.hpp"

namespace expression_test {

/// Compiles any text in both dialects. One that is sound must give a value of its type, and the
/// same in the other dialect's spelling. Gives what is wrong, or nothing.
inline std::string compile_and_respell(Sandbox& box, std::string_view text) {
  for (const Dialect dialect : {Dialect::yaml, Dialect::scxml}) {
    const auto compiled = box.compile(std::string{text}, dialect);
    if (const auto* mistake = std::get_if<Mistake>(&compiled)) {
      if (mistake->offset > text.size() || mistake->message.empty()) {
        return "a mistake has no place";
      }
      continue;
    }
    const auto& expression = std::get<Expression>(compiled);
    const Sandbox::Answer answer = box.evaluate(expression);
    if (answer.trouble == Trouble::none &&
        (answer.value.type != expression.term->root().type || !is_valid(answer.value))) {
      return "the value is not of the term's type";
    }
    const Dialect other = dialect == Dialect::yaml ? Dialect::scxml : Dialect::yaml;
    const std::optional<std::string> respelled = spelled_in(other, expression);
    if (!respelled || text.size() > deepest_expression) continue;  // it may grow past a limit
    const auto again = box.compile(*respelled, other);
    if (const auto* mistake = std::get_if<Mistake>(&again)) {
      return *respelled + ": " + mistake->message;
    }
    // SCXML has no integers, so only from there is the value sure to be the same.
    if (dialect == Dialect::scxml &&
        box.evaluate(std::get<Expression>(again)).value != answer.value) {
      return *respelled + " gives another value";
    }
  }
  return {};
}

}  // namespace expression_test

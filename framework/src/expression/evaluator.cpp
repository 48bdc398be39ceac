#include "expression/evaluator.hpp"

#include <cmath>
#include <limits>

#include <sceneflow/assert.hpp>

#include "core/args_node.hpp"
#include "core/hints.hpp"
#include "core/names.hpp"
#include "core/utf8.hpp"
#include "expression/parser.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::int64_t most_integer = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t least_integer = std::numeric_limits<std::int64_t>::min();

bool product_overflows(std::int64_t a, std::int64_t b) noexcept {
  if (a == 0 || b == 0) return false;
  if (a > 0) return b > 0 ? a > most_integer / b : b < least_integer / a;
  return b > 0 ? a < least_integer / b : b < most_integer / a;
}

/// Nothing if it overflows. A divisor is not zero.
std::optional<std::int64_t> exact_result(Operator op, std::int64_t a, std::int64_t b) noexcept {
  if (op == Operator::add) {
    if (b > 0 ? a <= most_integer - b : a >= least_integer - b) return a + b;
  } else if (op == Operator::multiply) {
    if (!product_overflows(a, b)) return a * b;
  } else if (op == Operator::divide) {
    if (a != least_integer || b != -1) return a / b;
  } else if (op == Operator::remainder) {
    return b == -1 ? 0 : a % b;
  } else if (b > 0 ? a >= least_integer + b : a <= most_integer + b) {
    return a - b;
  }
  return std::nullopt;
}

constexpr bool divides(Operator op) noexcept {
  return op == Operator::divide || op == Operator::remainder;
}

/// The text of an event's payload, or of the entry `key` of its args.
std::optional<std::string> payload_text(const Event& event, std::string_view key) {
  if (const Args* args = event.payload<Args>()) {
    if (!key.empty() && !args->has(key)) return std::nullopt;
    const Args entry = key.empty() ? *args : (*args)[key];
    return entry.is_text() ? std::optional{node_of(entry).text} : std::nullopt;
  }
  if (!key.empty()) return std::nullopt;
  if (const auto* text = event.payload<std::string>()) return *text;
  const EventKind* kind = Access::impl(event).kind;
  if (kind != nullptr && kind->to_text != nullptr) return kind->to_text(event);
  return std::nullopt;
}

}  // namespace

std::int64_t Evaluator::compute(const Operation& operation) {
  const Operator op = operation.op;
  if (op == Operator::logical_and) return holds(*operation.left) ? whole(*operation.right) : 0;
  if (op == Operator::logical_or) return holds(*operation.left) ? 1 : whole(*operation.right);
  if (op == Operator::logical_not) return whole(*operation.left) ^ 1;
  return is_comparison(op) ? std::int64_t{compare(operation)} : compute_rare(operation);
}

SCENEFLOW_NOINLINE std::int64_t Evaluator::compute_rare(const Operation& operation) {
  const Operator op = operation.op;
  if (op == Operator::guard) return ask(operation) != 0 ? 1 : 0;
  if (op == Operator::in_state) return trouble_ == Trouble::none && is_in(operation.index) ? 1 : 0;
  if (reads_payload(op)) return payload(operation).whole;
  if (op == Operator::late_variable) {
    // As in ECMAScript, a boolean without a value is false.
    const bool is_boolean = operation.type == ValueType::boolean;
    return (is_boolean ? variables_[operation.index] : late_variable(operation)).whole;
  }
  const bool has_number = is_binary(op) && (operation.left->type == ValueType::number ||
                                            operation.right->type == ValueType::number);
  return has_number ? scaled_duration(operation) : whole_arithmetic(operation);
}

bool Evaluator::compare(const Operation& comparison) {
  const Operation& left = *comparison.left;
  const Operation& right = *comparison.right;
  const bool had_trouble = trouble_ != Trouble::none;
  bool is_true = false;
  if (comparison.compared == ValueType::text) {
    std::string left_room;
    std::string right_room;
    std::string_view first = text(left, left_room);
    // A join may call the game, which may set the variable that `first` looks at.
    if (has_operand(right.op) && left_room.empty()) first = left_room = first;
    is_true = is_true_of(comparison.op, first, text(right, right_room));
  } else if (comparison.compared == ValueType::number) {
    const double first = number(left);
    is_true = is_true_of(comparison.op, first, number(right));
  } else {
    const std::int64_t first = whole(left);
    is_true = is_true_of(comparison.op, first, whole(right));
  }
  if (trouble_ != Trouble::unset || had_trouble) return is_true;
  // As in ECMAScript, a variable without a value differs from everything.
  trouble_ = Trouble::none;
  return comparison.op == Operator::not_equal;
}

std::int64_t Evaluator::whole_arithmetic(const Operation& arithmetic) {
  const bool negates = arithmetic.op == Operator::negate;
  const std::int64_t left = negates ? 0 : whole(*arithmetic.left);
  const std::int64_t right = whole(negates ? *arithmetic.left : *arithmetic.right);
  if (divides(arithmetic.op) && right == 0) return give_up(Trouble::division_by_zero, arithmetic);
  const auto result = exact_result(negates ? Operator::subtract : arithmetic.op, left, right);
  const bool is_duration = arithmetic.type == ValueType::duration;
  if (!result || (is_duration && !is_countable(Duration{*result}))) {
    return give_up(Trouble::overflow, arithmetic);
  }
  return *result;
}

/// A duration and a number, to the nearest nanosecond.
std::int64_t Evaluator::scaled_duration(const Operation& arithmetic) {
  const Duration result =
      AnyDuration{std::chrono::duration<double, std::nano>{number_arithmetic(arithmetic)}}.value();
  return is_countable(result) ? result.count() : give_up(Trouble::overflow, arithmetic);
}

double Evaluator::number(const Operation& operation) {
  if (operation.type != ValueType::number) return static_cast<double>(whole(operation));
  const Operator op = operation.op;
  if (op == Operator::literal) return operation.value.number;
  if (op == Operator::variable) return variables_[operation.index].number;
  if (op == Operator::late_variable) return late_variable(operation).number;
  if (op == Operator::negate) return 0 - number(*operation.left);
  if (reads_payload(op)) return payload(operation).number;
  const double result = op == Operator::score ? ask(operation) : number_arithmetic(operation);
  return std::isfinite(result) ? result : give_up(Trouble::overflow, operation);
}

double Evaluator::number_arithmetic(const Operation& arithmetic) {
  SCENEFLOW_ASSERT(is_arithmetic(arithmetic.op), "the term has passed the type check");
  const double left = number(*arithmetic.left);
  const double right = number(*arithmetic.right);
  const Operator op = arithmetic.op;
  if (divides(op) && right == 0) return give_up(Trouble::division_by_zero, arithmetic);
  if (op == Operator::add) return left + right;
  if (op == Operator::subtract) return left - right;
  if (op == Operator::multiply) return left * right;
  return op == Operator::divide ? left / right : std::fmod(left, right);
}

/// The result is in `room`, unless it stands somewhere already.
std::string_view Evaluator::text(const Operation& operation, std::string& room) {
  const Operator op = operation.op;
  if (op == Operator::literal) return operation.value.text;
  if (op == Operator::variable) return variables_[operation.index].text;
  if (op == Operator::late_variable) return late_variable(operation).text;
  if (reads_payload(op)) return room = payload(operation).text;
  if (op == Operator::event_name) {
    if (const Event* cause = event()) return cause->name();
    give_up(Trouble::missing, operation);
  } else {
    append(operation, room);
  }
  return room;
}

void Evaluator::append(const Operation& operation, std::string& joined) {
  if (operation.type == ValueType::text && operation.op == Operator::add) {
    append(*operation.left, joined);
    return append(*operation.right, joined);
  }
  if (trouble_ != Trouble::none) return;
  std::string room;
  const std::string_view piece =
      operation.type == ValueType::text ? text(operation, room) : room = text_of(value(operation));
  if (joined.size() + piece.size() > longest_text) {
    give_up(Trouble::long_text, operation);
  } else {
    joined += piece;
  }
}

Value Evaluator::value(const Operation& operation) {
  if (operation.type == ValueType::number) return Value::of_number(number(operation));
  if (operation.type != ValueType::text) return {operation.type, whole(operation), 0, {}};
  std::string room;
  const std::string_view found = text(operation, room);
  if (found.size() > longest_text) give_up(Trouble::long_text, operation);
  return Value::of_text(room.empty() ? std::string{found} : std::move(room));
}

const Value& Evaluator::late_variable(const Operation& variable) {
  const Value& found = variables_[variable.index];
  if (found.type == ValueType::none) give_up(Trouble::unset, variable);
  return found;
}

Value Evaluator::payload(const Operation& operation) {
  const Event* cause = trouble_ == Trouble::none ? event() : nullptr;
  const auto text = cause != nullptr ? payload_text(*cause, operation.value.text) : std::nullopt;
  std::optional<Value> read = text ? parse_value(*text, operation.type) : std::nullopt;
  if (!read) give_up(text ? Trouble::misfit : Trouble::missing, operation);
  return std::move(read).value_or(Value{});
}

double Evaluator::ask(const Operation& callback) {
  if (trouble_ != Trouble::none) return 0;
  const std::optional<double> answer = call(callback.index);
  if (!answer) return give_up(Trouble::interrupted, callback);
  return std::isnan(*answer) ? give_up(Trouble::missing, callback) : *answer;
}

/// Gives the zero that takes the value's place.
int Evaluator::give_up(Trouble trouble, const Operation& operation) noexcept {
  if (trouble_ == Trouble::none) {
    trouble_ = trouble;
    culprit_ = &operation;
  }
  return 0;
}

std::string Evaluator::complaint() const {
  SCENEFLOW_ASSERT(trouble_ != Trouble::none, "there is something to complain of");
  const std::string& name = culprit_->value.text;
  const std::string payload = name.empty() ? "payload" : "value " + in_quotes(name);
  switch (trouble_) {
    case Trouble::missing:
      if (reads_payload(culprit_->op)) return "the event has no " + payload;
      return name.empty() ? "there is no event" : in_quotes(name) + " lacks its event";
    case Trouble::misfit:
      return "the event's " + payload + " is not " + with_article(culprit_->type);
    case Trouble::unset:
      return in_quotes(name) + " has no value yet";
    case Trouble::overflow:
      return "the result is too large for " + with_article(culprit_->type);
    case Trouble::division_by_zero:
      return "division by zero";
    case Trouble::long_text:
      return "the text is " + limit_of(ValueType::text);
    case Trouble::none:
    case Trouble::interrupted:
      break;
  }
  return in_quotes(name) + " has failed";
}

std::string Evaluator::complaint(const Expression& expression) const {
  std::string what = complaint() + ", in " + in_quotes(printable(expression.text));
  const Problem where = problem_at(place_in(expression, culprit_->offset), {}, {});
  if (where.file.empty()) return what;
  return where.file + ':' + std::to_string(where.line) + ':' + std::to_string(where.column) + ": " +
         what;
}

}  // namespace sceneflow::detail

#include "expression/value.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace sceneflow::detail {
namespace {

/// The shortest text that reads back exactly. As in ECMAScript, only a very large or small number
/// has an exponent.
std::string number_text(double number) {
  if (number == 0) return "0";
  const bool is_plain = std::abs(number) >= 1e-6 && std::abs(number) < 1e21;
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 48> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format).ptr};
}

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

bool is_whole_number(std::string_view text) {
  const std::string_view digits = without_sign(text);
  return !digits.empty() && digits.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<Value> parse_integer(std::string_view text) {
  if (!is_whole_number(text)) return std::nullopt;
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t integer = 0;
  if (!read_digits(text, integer)) return std::nullopt;
  return Value::of_integer(integer);
}

}  // namespace

void refuse_integer(std::string_view name, const std::string& digits) {
  refuse("the integer " + digits + " of the variable " + in_quotes(name) +
         " does not fit the type");
}

bool is_valid(const Value& value) noexcept {
  return std::isfinite(value.number) && value.text.size() <= longest_text &&
         (value.type != ValueType::duration || is_countable(Duration{value.whole}));
}

std::string limit_of(ValueType type) {
  if (type == ValueType::text) {
    return "past the limit of " + std::to_string(longest_text) + " bytes";
  }
  return type == ValueType::duration ? "past the limit of 285 years" : "not finite";
}

std::string_view name_of(ValueType type) noexcept {
  constexpr std::array<std::string_view, 6> names{"none",    "integer",  "number",
                                                  "boolean", "duration", "text"};
  return names[static_cast<std::size_t>(type)];
}

std::string with_article(ValueType type) {
  if (type == ValueType::none) return "nothing";
  return (type == ValueType::integer ? "an " : "a ") + std::string{name_of(type)};
}

std::string text_of(const Value& value) {
  switch (value.type) {
    case ValueType::integer:
      return std::to_string(value.whole);
    case ValueType::number:
      return number_text(value.number);
    case ValueType::boolean:
      return value.whole != 0 ? "true" : "false";
    case ValueType::duration:
      return format_duration(Duration{value.whole});
    case ValueType::none:
    case ValueType::text:
      break;
  }
  return value.text;
}

std::string typed_text_of(const Value& value) {
  const std::string text = text_of(value);
  return value.type == ValueType::number && is_whole_number(text) ? text + ".0" : text;
}

std::optional<Value> parse_value(std::string_view text, ValueType type) {
  if (type == ValueType::integer) return parse_integer(text);
  if (type == ValueType::number) {
    if (const auto number = parse_number(text)) return Value::of_number(*number);
  } else if (type == ValueType::boolean) {
    if (const auto boolean = parse_bool(text)) return Value::of_boolean(*boolean);
  } else if (type == ValueType::duration) {
    if (const auto length = parse_duration(without_sign(text)); length && is_countable(*length)) {
      return Value::of_duration(text.starts_with('-') ? -*length : *length);
    }
  } else if (type == ValueType::text && text.size() <= longest_text) {
    return Value::of_text(std::string{text});
  }
  return std::nullopt;
}

std::optional<Value> parse_value(std::string_view text) {
  if (is_whole_number(text)) return parse_integer(text);
  for (const ValueType type : {ValueType::number, ValueType::boolean, ValueType::duration}) {
    if (auto value = parse_value(text, type)) return value;
  }
  return parse_value(text, ValueType::text);
}

}  // namespace sceneflow::detail

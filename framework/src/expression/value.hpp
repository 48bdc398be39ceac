#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/detail/value.hpp>

namespace sceneflow::detail {

/// The most bytes that a text may have, in a variable or in the middle of an expression.
inline constexpr std::size_t longest_text = 65'536;

/// Whether a variable can hold it: up to 285 years either way.
constexpr bool is_countable(Duration duration) noexcept {
  constexpr Duration longest{9'000'000'000'000'000'000};
  return duration >= -longest && duration <= longest;
}

/// Whether a variable can hold it: a number is finite, and a duration or a text within its limit.
SCENEFLOW_API bool is_valid(const Value& value) noexcept;

/// What a value of that type is if it is not valid, as in "past the limit of 285 years".
SCENEFLOW_API std::string limit_of(ValueType type);

/// Whether a variable of type `variable` can take a value of type `value`.
constexpr bool can_take(ValueType variable, ValueType value) noexcept {
  return variable == value || (variable == ValueType::number && value == ValueType::integer);
}

/// The value as a variable of that type takes it.
inline Value converted(Value value, ValueType type) {
  if (value.type == type) return value;
  return Value::of_number(static_cast<double>(value.whole));
}

/// "integer", "number", "boolean", "duration", "text" or "none".
SCENEFLOW_API std::string_view name_of(ValueType type) noexcept;

/// The same for a sentence: "an integer", "a text".
SCENEFLOW_API std::string with_article(ValueType type);

/// As `+` joins it to a text, and as `$name` puts it into args: 3, 1.5, true, 2min, or the text
/// itself. Empty for `none`.
SCENEFLOW_API std::string text_of(const Value& value);

/// The same, but such that `parse_value` finds the type again: the number 3 is "3.0".
SCENEFLOW_API std::string typed_text_of(const Value& value);

/// Reads a text as that type. Nothing if it does not fit.
SCENEFLOW_API std::optional<Value> parse_value(std::string_view text, ValueType type);

/// Reads a text as the first type that it fits: integer, number, boolean, duration or text. Nothing
/// for a number that is too large for its type, and for a text that is too long.
SCENEFLOW_API std::optional<Value> parse_value(std::string_view text);

}  // namespace sceneflow::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/duration.hpp>

namespace sceneflow::detail {

/// The most bytes that a text may have, in a variable or in the middle of an expression.
inline constexpr std::size_t longest_text = 65'536;

/// Whether a variable can hold it: up to 285 years either way.
constexpr bool is_countable(Duration duration) noexcept {
  constexpr Duration longest{9'000'000'000'000'000'000};
  return duration >= -longest && duration <= longest;
}

/// `none` is the type of a variable that has no value yet, which only SCXML can declare.
enum class ValueType : unsigned char { none, integer, number, boolean, duration, text };

/// What a variable holds or an expression gives. The fields that its type does not use are empty.
struct Value {
  static Value of_integer(std::int64_t value) { return {ValueType::integer, value, 0, {}}; }
  static Value of_number(double value) { return {ValueType::number, 0, value, {}}; }
  static Value of_boolean(bool value) { return {ValueType::boolean, value ? 1 : 0, 0, {}}; }
  static Value of_duration(Duration value) { return {ValueType::duration, value.count(), 0, {}}; }
  static Value of_text(std::string value) { return {ValueType::text, 0, 0, std::move(value)}; }

  ValueType type = ValueType::none;
  std::int64_t whole = 0;  // an integer, a boolean as 0 or 1, or a duration in nanoseconds
  double number = 0;       // finite
  std::string text;

  bool operator==(const Value&) const = default;
};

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

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/duration.hpp>

namespace sceneflow::detail {

/// `none` is the type of a variable that has no value yet, which only SCXML can declare.
enum class ValueType : unsigned char { none, integer, number, boolean, duration, text };

/// What a variable holds or an expression gives. The fields that its type does not use are empty.
struct Value {
  static Value of_integer(std::int64_t value) { return {ValueType::integer, value, 0, {}}; }
  /// Adding zero turns -0 into 0, so that a number has one form.
  static Value of_number(double value) { return {ValueType::number, 0, value + 0.0, {}}; }
  static Value of_boolean(bool value) { return {ValueType::boolean, value ? 1 : 0, 0, {}}; }
  static Value of_duration(Duration value) { return {ValueType::duration, value.count(), 0, {}}; }
  static Value of_text(std::string value) { return {ValueType::text, 0, 0, std::move(value)}; }

  ValueType type = ValueType::none;
  std::int64_t whole = 0;  // an integer, a boolean as 0 or 1, or a duration in nanoseconds
  double number = 0;       // finite
  std::string text;

  bool operator==(const Value&) const = default;
};

/// The type of variable that a C++ type stands for.
template <class T>
constexpr ValueType value_type_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return ValueType::boolean;
  } else if constexpr (std::is_integral_v<T>) {
    return ValueType::integer;
  } else if constexpr (std::is_floating_point_v<T>) {
    return ValueType::number;
  } else if constexpr (requires { typename T::period; }) {
    return ValueType::duration;
  } else {
    static_assert(std::is_convertible_v<const T&, std::string_view>,
                  "sceneflow: a variable is an integer, a number, a bool, a duration or a string");
    return ValueType::text;
  }
}

[[noreturn]] SCENEFLOW_API void refuse_integer(std::string_view name, const std::string& digits);

/// `name` is the variable's, for the message about an integer that does not fit.
template <class T>
Value to_value([[maybe_unused]] std::string_view name, const T& given) {
  constexpr ValueType type = value_type_of<T>();
  if constexpr (type == ValueType::boolean) {
    return Value::of_boolean(given);
  } else if constexpr (type == ValueType::integer) {
    if (!std::in_range<std::int64_t>(+given)) refuse_integer(name, std::to_string(given));
    return Value::of_integer(static_cast<std::int64_t>(given));
  } else if constexpr (type == ValueType::number) {
    return Value::of_number(static_cast<double>(given));
  } else if constexpr (type == ValueType::duration) {
    return Value::of_duration(AnyDuration{given}.value());
  } else {
    return Value::of_text(std::string{std::string_view{given}});
  }
}

template <class T>
T from_value([[maybe_unused]] std::string_view name, Value value) {
  constexpr ValueType type = value_type_of<T>();
  if constexpr (type == ValueType::boolean) {
    return value.whole != 0;
  } else if constexpr (type == ValueType::integer) {
    const auto narrowed = static_cast<T>(value.whole);
    if (std::cmp_not_equal(+narrowed, value.whole)) {
      refuse_integer(name, std::to_string(value.whole));
    }
    return narrowed;
  } else if constexpr (type == ValueType::number) {
    return static_cast<T>(value.number);
  } else if constexpr (type == ValueType::duration) {
    return std::chrono::duration_cast<T>(Duration{value.whole});
  } else {
    static_assert(std::is_same_v<T, std::string>, "sceneflow: a text is read as a std::string");
    return std::move(value.text);
  }
}

}  // namespace sceneflow::detail

#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/branches.hpp>
#include <sceneflow/detail/function_ref.hpp>
#include <sceneflow/event.hpp>
#include <sceneflow/outcome.hpp>

// How a save holds a step's result. Saves keep these texts, so they may never change.

namespace sceneflow {

/// Makes a type that one does not own a step's result. Specialize it with
/// `static std::string to_text(const T&)` and `static std::optional<T>
/// from_text(std::string_view)`.
template <class T>
struct TextForm {};

namespace detail {

/// Finds the event types that a flow knows.
class EventKinds {
 public:
  /// Null if there is none.
  [[nodiscard]] virtual const EventKind* find_event_kind(
      FunctionRef<bool(const EventKind&)> wanted) const = 0;

 protected:
  ~EventKinds() = default;
};

// `write_result` appends to `text`, and gives false for a value that has no text form.
// `read_result` leaves `value` empty if the text does not fit.
SCENEFLOW_API bool write_result(const EventKinds& kinds, std::string& text, const Outcome& value);
SCENEFLOW_API bool write_result(const EventKinds& kinds, std::string& text, const Winner& value);
SCENEFLOW_API bool write_result(const EventKinds& kinds, std::string& text, const Event& value);
SCENEFLOW_API void read_result(const EventKinds& kinds, std::string_view text,
                               std::optional<Outcome>& value);
SCENEFLOW_API void read_result(const EventKinds& kinds, std::string_view text,
                               std::optional<Winner>& value);
SCENEFLOW_API void read_result(const EventKinds& kinds, std::string_view text,
                               std::optional<Event>& value);

SCENEFLOW_API void write_number(std::string& text, long long number);
SCENEFLOW_API void write_number(std::string& text, unsigned long long number);
SCENEFLOW_API void write_number(std::string& text, double number);
SCENEFLOW_API void write_number(std::string& text, long double number);
SCENEFLOW_API bool read_number(std::string_view text, long long& number);
SCENEFLOW_API bool read_number(std::string_view text, unsigned long long& number);
SCENEFLOW_API bool read_number(std::string_view text, double& number);
SCENEFLOW_API bool read_number(std::string_view text, long double& number);

/// A field is a text behind its length, so that another may follow it.
SCENEFLOW_API void write_field(std::string& text, std::string_view field);
SCENEFLOW_API std::optional<std::string_view> take_field(std::string_view& text);

/// What a number is written as.
template <class T>
using Widened =
    std::conditional_t<std::is_floating_point_v<T>, std::common_type_t<T, double>,
                       std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>>;

template <class T>
concept HasTextTrait = requires(const T& value, std::string_view text) {
  { TextForm<T>::to_text(value) } -> std::convertible_to<std::string>;
  { TextForm<T>::from_text(text) } -> std::convertible_to<std::optional<T>>;
};

template <class T>
concept HasTextMembers = requires(const T& value, std::string_view text) {
  { value.to_text() } -> std::convertible_to<std::string>;
  { T::from_text(text) } -> std::convertible_to<std::optional<T>>;
};

template <class T>
inline constexpr bool is_result =
    HasTextTrait<T> || HasTextMembers<T> || std::is_arithmetic_v<T> || std::is_enum_v<T> ||
    (EventType<T> && std::is_empty_v<T>) || std::is_same_v<T, std::string> ||
    std::is_same_v<T, Outcome> || std::is_same_v<T, Winner> || std::is_same_v<T, Event>;

template <class... T>
inline constexpr bool is_result<std::tuple<T...>> = (is_result<T> && ...);

template <class A, class B>
inline constexpr bool is_result<std::pair<A, B>> = is_result<A> && is_result<B>;

template <class T>
bool write_result([[maybe_unused]] const EventKinds& kinds, [[maybe_unused]] std::string& text,
                  [[maybe_unused]] const T& value) {
  if constexpr (HasTextTrait<T>) {
    text += TextForm<T>::to_text(value);
  } else if constexpr (HasTextMembers<T>) {
    text += value.to_text();
  } else if constexpr (std::is_enum_v<T>) {
    detail::write_number(text, static_cast<Widened<std::underlying_type_t<T>>>(value));
  } else if constexpr (std::is_arithmetic_v<T>) {
    detail::write_number(text, static_cast<Widened<T>>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    text += value;
  } else if constexpr (!EventType<T>) {
    const auto write_part = [&](const auto& part) {
      std::string field;
      const bool has_text = detail::write_result(kinds, field, part);
      detail::write_field(text, field);
      return has_text;
    };
    return std::apply([&](const auto&... parts) { return (write_part(parts) && ...); }, value);
  }
  return true;
}

template <class T>
void read_result(const EventKinds& kinds, std::string_view text, std::optional<T>& value);

template <class T, std::size_t... i>
void read_tuple([[maybe_unused]] const EventKinds& kinds, std::string_view text,
                std::optional<T>& value, std::index_sequence<i...> /*indices*/) {
  [[maybe_unused]] std::tuple<std::optional<std::tuple_element_t<i, T>>...> parts;
  [[maybe_unused]] const auto read_part = [&](auto& part) {
    if (const auto field = detail::take_field(text)) detail::read_result(kinds, *field, part);
    return part.has_value();
  };
  if ((read_part(std::get<i>(parts)) && ...) && text.empty()) {
    value.emplace(std::move(*std::get<i>(parts))...);
  }
}

template <class T>
void read_result([[maybe_unused]] const EventKinds& kinds, std::string_view text,
                 std::optional<T>& value) {
  [[maybe_unused]] const auto take = [&value](std::optional<T> read) {
    if (read) value.emplace(std::move(*read));
  };
  if constexpr (HasTextTrait<T>) {
    take(TextForm<T>::from_text(text));
  } else if constexpr (HasTextMembers<T>) {
    take(T::from_text(text));
  } else if constexpr (std::is_enum_v<T>) {
    std::optional<std::underlying_type_t<T>> number;
    detail::read_result(kinds, text, number);
    if (number) value = static_cast<T>(*number);
  } else if constexpr (std::is_arithmetic_v<T>) {
    Widened<T> number{};
    if (!detail::read_number(text, number)) return;
    const auto narrowed = static_cast<T>(number);
    if (std::is_floating_point_v<T> ||
        std::equal_to<>{}(static_cast<Widened<T>>(narrowed), number)) {
      value = narrowed;
    }
  } else if constexpr (std::is_same_v<T, std::string>) {
    value.emplace(text);
  } else if constexpr (EventType<T>) {
    if (text.empty()) value.emplace();
  } else {
    detail::read_tuple(kinds, text, value, std::make_index_sequence<std::tuple_size_v<T>>{});
  }
}

}  // namespace detail
}  // namespace sceneflow

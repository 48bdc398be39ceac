#pragma once

#include <chrono>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/config.hpp>
#include <sceneflow/duration.hpp>

namespace sceneflow {
namespace detail {
struct ArgsNode;
}

/// Free data: a command's `args` or a state's `meta`. It is nothing, a text, a list or a map, and
/// is immutable and cheap to copy. A text gets its type when it is read.
///
/// A read that does not fit throws `std::invalid_argument` (without exceptions, aborts) with the
/// file, line and key. In a command, that is a fault.
class SCENEFLOW_API Args {
 public:
  /// Nothing.
  Args() noexcept = default;

  /// A map, such as `Args{{"lives", 3}, {"title", "Arena"}}`. A key given twice is refused.
  Args(std::initializer_list<std::pair<std::string_view, Args>> entries);

  /// A text.
  Args(std::string text);

  /// The same for a C string, which must not be null.
  Args(const char* text) : Args(std::string{text}) {}

  /// The text of a number or a `bool`, which `as` reads back.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Args(Number number) : Args(text_of(number)) {}

  /// The text of a duration, as a flow file writes it.
  template <class Rep, class Period>
  Args(std::chrono::duration<Rep, Period> duration)
      : Args(duration_text(detail::AnyDuration{duration}.value())) {}

  /// A list. Braces alone make a map.
  [[nodiscard]] static Args list(std::vector<Args> items);

  /// Whether this is nothing, or a list or map without items.
  [[nodiscard]] bool empty() const noexcept;

  /// True for any single value, a number too.
  [[nodiscard]] bool is_text() const noexcept;

  /// True for an empty list too, but not for nothing.
  [[nodiscard]] bool is_list() const noexcept;

  /// True for an empty map too, but not for nothing.
  [[nodiscard]] bool is_map() const noexcept;

  /// Whether this is a map with a value under `key`.
  [[nodiscard]] bool has(std::string_view key) const noexcept;

  /// The value under `key`, or nothing. A text or list has no keys, and refuses.
  [[nodiscard]] Args operator[](std::string_view key) const;

  /// A list's items, or a map's values in the file's order. A text is a list of one.
  [[nodiscard]] std::vector<Args> items() const;

  /// The key that this value stands under, if it came out of a map.
  [[nodiscard]] std::string_view key() const noexcept;

  /// `T` is `bool`, a number type, `std::string`, a `std::chrono` duration, or a `std::vector` of
  /// one of those.
  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_same_v<T, bool>) {
      return read_bool();
    } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
      return static_cast<T>(
          read_signed((std::numeric_limits<T>::min)(), (std::numeric_limits<T>::max)()));
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(read_unsigned((std::numeric_limits<T>::max)()));
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(read_real(std::is_same_v<T, float>));
    } else if constexpr (std::is_same_v<T, std::string>) {
      return read_text();
    } else if constexpr (requires { typename T::period; }) {
      return std::chrono::duration_cast<T>(read_duration());
    } else if constexpr (requires(T list) { list.push_back(list.front()); }) {
      T list;
      for (const Args& item : read_list()) list.push_back(item.as<typename T::value_type>());
      return list;
    } else {
      static_assert(sizeof(T) == 0,
                    "sceneflow: Args gives bool, numbers, std::string, durations and vectors");
    }
  }

  /// The value under `key`, which must be there.
  template <class T>
  [[nodiscard]] T get(std::string_view key) const {
    return (*this)[key].as<T>();
  }

  /// The value under `key`, or `fallback` if there is none. A value of another type is refused.
  template <class T>
  [[nodiscard]] T get(std::string_view key, T fallback) const {
    return empty() || (is_map() && !has(key)) ? fallback : get<T>(key);
  }

  /// The same with a literal as the fallback.
  [[nodiscard]] std::string get(std::string_view key, const char* fallback) const {
    return get<std::string>(key, fallback);
  }

  /// Compares the data and its order, but not where it stands in a file.
  bool operator==(const Args& other) const noexcept;

 private:
  friend struct detail::Access;

  template <class Number>
  static std::string text_of(Number number) {
    if constexpr (std::is_same_v<Number, bool>) {
      return number ? "true" : "false";
    } else if constexpr (std::is_integral_v<Number>) {
      return std::to_string(number);
    } else {
      return real_text(static_cast<double>(number), std::is_same_v<Number, float>);
    }
  }
  static std::string real_text(double number, bool single);
  static std::string duration_text(Duration duration);

  [[nodiscard]] bool read_bool() const;
  [[nodiscard]] long long read_signed(long long least, long long most) const;
  [[nodiscard]] unsigned long long read_unsigned(unsigned long long most) const;
  [[nodiscard]] double read_real(bool single) const;
  [[nodiscard]] std::string read_text() const;
  [[nodiscard]] Duration read_duration() const;
  [[nodiscard]] std::vector<Args> read_list() const;

  struct Parts {
    std::shared_ptr<const detail::ArgsNode> key;  // a text
    std::shared_ptr<const detail::ArgsNode> value;
  };
  Parts impl_;
};

}  // namespace sceneflow

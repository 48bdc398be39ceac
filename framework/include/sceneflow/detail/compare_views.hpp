#pragma once

#include <concepts>
#include <iomanip>
#include <iterator>
#include <limits>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/explorer.hpp>

namespace sceneflow::detail {

/// Prints what `<<` can, and the parts of tuples, ranges and optionals. Anything else is a "?".
template <class T>
void print_view(std::ostream& out, const T& value) {
  [[maybe_unused]] auto print_part = [&out, separator = ""](const auto& part) mutable {
    out << std::exchange(separator, ", ");
    detail::print_view(out, part);
  };
  if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    out << std::quoted(std::string_view{value});
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    out << +value;
  } else if constexpr (std::is_convertible_v<T, Duration>) {
    out << std::chrono::duration<double>{value}.count() << 's';
  } else if constexpr (requires { out << value; }) {
    out << value;
  } else if constexpr (std::is_enum_v<T>) {
    out << +static_cast<std::underlying_type_t<T>>(value);
  } else if constexpr (requires { std::begin(value) != std::end(value); }) {
    out << '[';
    for (const auto& part : value) print_part(part);
    out << ']';
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    out << '(';
    std::apply([&](const auto&... parts) { (print_part(parts), ...); }, value);
    out << ')';
  } else if constexpr (requires { value.has_value() && sizeof(*value); }) {
    value.has_value() ? print_part(*value) : static_cast<void>(out << "nothing");
  } else {
    out << '?';
  }
}

template <class T>
std::string view_as_text(const T& value) {
  std::ostringstream out;
  out << std::boolalpha << std::setprecision(std::numeric_limits<double>::digits10);
  detail::print_view(out, value);
  return out.str();
}

template <class C, class View>
ExplorerSettings::Compare compare_views(View view) {
  using Side = ExplorerSettings::Side;
  const auto look = [view](Side side) -> decltype(auto) {
    if constexpr (std::is_invocable_v<const View&, C&, const MachineRef&>) {
      return view(*static_cast<C*>(side.controller), side.machine);
    } else {
      static_assert(std::is_invocable_v<const View&, C&>,
                    "sceneflow: a view takes (const Controller&), or that and a const MachineRef&");
      return view(*static_cast<C*>(side.controller));
    }
  };
  static_assert(std::equality_comparable<std::invoke_result_t<decltype(look), Side>>,
                "sceneflow: a view gives a value that has ==, such as a std::tuple");
  return [look](Side left, Side right) -> std::optional<std::pair<std::string, std::string>> {
    const auto& first = look(left);
    const auto& second = look(right);
    if (first == second) return std::nullopt;
    return std::pair{detail::view_as_text(first), detail::view_as_text(second)};
  };
}

}  // namespace sceneflow::detail

#pragma once

#include <concepts>
#include <functional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sceneflow/command.hpp>
#include <sceneflow/detail/command_spec.hpp>
#include <sceneflow/run_flow.hpp>

namespace sceneflow::detail {

/// Whether `a == b` is sure to compile. The standard containers claim so whatever they hold.
template <class T>
constexpr bool surely_comparable() {
  if constexpr (
      !std::equality_comparable<T> || requires { std::tuple_size<T>::value; } ||
      requires(const T& value) { value.valueless_by_exception(); }) {
    return false;
  } else if constexpr (requires { typename T::value_type; }) {
    if constexpr (std::is_same_v<typename T::value_type, T>) {
      return true;
    } else {
      return surely_comparable<typename T::value_type>();
    }
  } else {
    return true;
  }
}

/// An argument that cannot be compared counts as changed.
template <class T>
bool same_argument([[maybe_unused]] const T& left, [[maybe_unused]] const T& right) {
  if constexpr (std::is_empty_v<T>) {
    return true;
  } else if constexpr (!std::is_same_v<std::unwrap_reference_t<T>, T>) {
    return &left.get() == &right.get();
  } else if constexpr (std::is_same_v<T, const char*>) {
    return left == right || (left && right && std::string_view{left} == right);
  } else if constexpr (is_named<T>) {
    return same_argument(left.function, right.function);
  } else if constexpr (surely_comparable<T>()) {
    return left == right;
  } else {
    return false;
  }
}

template <class... Stored>
bool same_arguments(const Box& left, const Box& right) {
  using Tuple = std::tuple<Stored...>;
  return [&]<std::size_t... i>(std::index_sequence<i...>) {
    return (same_argument(std::get<i>(*left.get<Tuple>()), std::get<i>(*right.get<Tuple>())) &&
            ...);
  }(std::index_sequence_for<Stored...>{});
}

template <class S, class... Stored>
Constructed construct_command(void* place, [[maybe_unused]] const CommandSpec& spec) {
  if constexpr (sizeof...(Stored) == 0) {
    return ::new (place) S();
  } else {
    return std::apply([place](const Stored&... stored) { return ::new (place) S(stored...); },
                      *static_cast<const std::tuple<Stored...>*>(spec.arguments.address()));
  }
}

/// The spec of a command without arguments, named after its type.
SCENEFLOW_API CommandSpec plain_command(const CommandType& type,
                                        Constructed (*construct)(void*, const CommandSpec&));

template <class C, class S, class... Arguments>
CommandSpec make_command([[maybe_unused]] Arguments&&... arguments) {
  if constexpr (!can_start<C, S, const std::decay_t<Arguments>&...>()) {
    return {};
  } else if constexpr (sizeof...(Arguments) == 0) {
    return plain_command(command_type<S>, &construct_command<S>);
  } else {
    using Tuple = std::tuple<std::decay_t<Arguments>...>;
    CommandSpec spec =
        plain_command(command_type<S>, &construct_command<S, std::decay_t<Arguments>...>);
    spec.arguments = Box(std::in_place_type<Tuple>, std::forward<Arguments>(arguments)...);
    spec.equal = &same_arguments<std::decay_t<Arguments>...>;
    if constexpr (std::is_same_v<S, RunFlow<C>>) {
      spec.flow = Access::impl<const AnyFlow>(std::get<0>(*spec.arguments.get<Tuple>()));
    }
    return spec;
  }
}

/// Each start of the command runs a copy of the lambda.
template <class C, class F>
CommandSpec make_lambda_command(F lambda) {
  std::string name = "lambda";
  if constexpr (is_named<F>) name = lambda.name;
  CommandSpec spec = make_command<C, Lambda<C, F>>(std::move(lambda));
  spec.name = std::move(name);
  return spec;
}

}  // namespace sceneflow::detail

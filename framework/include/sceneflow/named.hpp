#pragma once

#include <string>
#include <type_traits>
#include <utility>

namespace sceneflow {
namespace detail {

template <class F>
struct Named {
  // Not an aggregate, which GCC 12.2 would destroy twice inside a co_await expression.
  Named(std::string text, F callable) : name(std::move(text)), function(std::move(callable)) {}

  std::string name;
  F function;
};

template <class F>
inline constexpr bool is_named = false;
template <class F>
inline constexpr bool is_named<Named<F>> = true;

}  // namespace detail

/// Gives a guard, action, score or lambda command the name that diagrams, traces and scripts use.
template <class F>
[[nodiscard]] detail::Named<F> named(std::string name, F function) {
  return {std::move(name), std::move(function)};
}

}  // namespace sceneflow

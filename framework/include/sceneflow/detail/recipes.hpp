#pragma once

#include <concepts>
#include <new>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/context_base.hpp>
#include <sceneflow/named.hpp>

namespace sceneflow::detail {

template <class C, class F>
class Lambda;

// An override that is private cannot be named here, and so counts as one too.

template <class S>
concept Starts = !requires {
  { &S::on_start } -> std::same_as<void (CommandBase::*)()>;
};

template <class S>
concept Updates = !requires {
  { &S::on_update } -> std::same_as<void (CommandBase::*)(Duration)>;
};

template <class S>
concept Stops = !requires {
  { &S::on_stop } -> std::same_as<void (CommandBase::*)(RunStatus)>;
};

template <class S>
concept HearsPauses = !requires {
  { &S::on_pause } -> std::same_as<void (CommandBase::*)()>;
  { &S::on_resume } -> std::same_as<void (CommandBase::*)(const Cause&)>;
};

template <class S>
inline constexpr CommandType command_type{type_id<S>, alignof(S),     Starts<S>,    Updates<S>,
                                          Stops<S>,   HearsPauses<S>, roles_of<S>()};

template <class C>
std::type_identity<C> controller_of(const Command<C>* command);
std::type_identity<void*> controller_of(...);  // `can_start` says what is wrong

template <class S>
using ControllerOf = typename decltype(controller_of(std::declval<S*>()))::type;

/// Says in plain words why `S` cannot be started with these arguments, if it cannot.
template <class C, class S, class... Arguments>
constexpr bool can_start() {
  constexpr bool is_command = std::is_convertible_v<S*, CommandBase*>;
  constexpr bool fits = std::is_convertible_v<S*, Command<C>*>;
  constexpr bool constructs = std::is_constructible_v<S, Arguments...>;
  static_assert(is_command,
                "sceneflow: a command must derive publicly from sceneflow::Command<Controller>");
  static_assert(!is_command || fits,
                "sceneflow: this command is for another controller type than this flow or machine");
  static_assert(!fits || constructs,
                "sceneflow: the command has no constructor for these arguments. A flow stores its "
                "arguments and passes them as const&; use std::ref for a reference");
  return fits && constructs;
}

/// Calls `use` with the recipe for an `S`.
template <class C, class S, class Use, class... Arguments>
Handle with_recipe([[maybe_unused]] const Use& use, [[maybe_unused]] Arguments&&... arguments) {
  if constexpr (can_start<C, S, Arguments...>()) {
    const auto construct = [&](void* place) -> Constructed {
      return ::new (place) S(std::forward<Arguments>(arguments)...);
    };
    Recipe recipe{command_type<S>, construct};
    if constexpr (requires { &S::sceneflow_name; }) recipe.name = &S::sceneflow_name;
    return use(recipe);
  } else {
    return {};
  }
}

}  // namespace sceneflow::detail

#pragma once

#include <functional>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include <sceneflow/args.hpp>
#include <sceneflow/cause.hpp>
#include <sceneflow/detail/box.hpp>
#include <sceneflow/named.hpp>

namespace sceneflow::detail {

/// A guard, action or score without its type. A guard gives 1 or 0. Any of them gives NaN, and is
/// not called, if it takes a payload that the cause lacks.
struct Callback {
  using Invoke = double (*)(const void* function, void* controller, const Cause& cause);
  using InvokeWithArgs = double (*)(const void* function, void* controller, const Cause& cause,
                                    const Args& args);

  std::string name;  // empty unless `named`
  Box function;
  Invoke invoke = nullptr;
  const EventKind* needs = nullptr;           // the event type without which it is not called
  InvokeWithArgs invoke_with_args = nullptr;  // null unless it takes a flow file's args

  [[nodiscard]] const void* address() const noexcept {
    return function.empty() ? nullptr : function.address();
  }
};

enum class Purpose : unsigned char { guard, action, score };

template <class Payload>
const Payload* payload_of(const Cause& cause) {
  if constexpr (std::is_same_v<Payload, Cause>) {
    return &cause;
  } else if constexpr (std::is_same_v<Payload, Outcome>) {
    return cause.outcome();
  } else if constexpr (std::is_same_v<Payload, Event>) {
    return cause.event();
  } else {
    return cause.event<Payload>();
  }
}

template <Purpose purpose, class F, class... Arguments>
double call_for(const F& function, Arguments&... arguments) {
  using R = std::invoke_result_t<const F&, Arguments&...>;
  if constexpr (purpose == Purpose::action) {
    static_cast<void>(std::invoke(function, arguments...));
    return 0;
  } else if constexpr (purpose == Purpose::guard && std::is_constructible_v<bool, R>) {
    return static_cast<bool>(std::invoke(function, arguments...)) ? 1 : 0;
  } else if constexpr (purpose == Purpose::score && std::is_convertible_v<R, double>) {
    return static_cast<double>(std::invoke(function, arguments...));
  } else {
    static_assert(sizeof(F) == 0, "sceneflow: a guard must return bool, and a score a number");
    return 0;
  }
}

template <Purpose purpose, class C, class Payload, class F>
double invoke_callback(const void* erased, void* controller, [[maybe_unused]] const Cause& cause) {
  const F& function = *static_cast<const F*>(erased);
  C& game = *static_cast<C*>(controller);
  if constexpr (std::is_invocable_v<const F&, C&>) {
    return call_for<purpose>(function, game);
  } else if constexpr (std::is_invocable_v<const F&, C&, const Payload&>) {
    const auto* payload = payload_of<Payload>(cause);
    return payload != nullptr ? call_for<purpose>(function, game, *payload)
                              : std::numeric_limits<double>::quiet_NaN();
  } else {
    return call_for<purpose>(function, game, cause);
  }
}

template <class C, class R, class L, class... Rest>
void first_parameter_is(R (L::*)(C, Rest...) const);
template <class C, class R, class... Rest>
void first_parameter_is(R (*)(C, Rest...));

template <class F, class C>
concept TakesCopyOf = requires { first_parameter_is<C>(&F::operator()); } ||
                      requires(F function) { first_parameter_is<C>(function); };

/// `Payload` is what the callable may take after the controller: an event type, `Event`, `Outcome`
/// or `Cause`.
template <Purpose purpose, class C, class Payload, class F>
Callback make_callback(F function) {
  if constexpr (is_named<F>) {
    Callback callback = make_callback<purpose, C, Payload>(std::move(function.function));
    callback.name = std::move(function.name);
    return callback;
  } else if constexpr (std::is_invocable_v<const F&, C&> ||
                       std::is_invocable_v<const F&, C&, const Payload&> ||
                       std::is_invocable_v<const F&, C&, const Cause&>) {
    constexpr bool changes_a_copy = purpose == Purpose::action && TakesCopyOf<F, C>;
    static_assert(!changes_a_copy,
                  "sceneflow: this action would change a copy of the controller. Take it by "
                  "reference: (Controller&)");
    Callback callback{{}, box(std::move(function)), &invoke_callback<purpose, C, Payload, F>};
    if constexpr (EventType<Payload> && !std::is_invocable_v<const F&, C&>) {
      if constexpr (std::is_invocable_v<const F&, C&, const Payload&>) {
        callback.needs = &event_kind<Payload>;
      }
    }
    return callback;
  } else {
    constexpr bool is_mutable = std::is_invocable_v<F&, C&> ||
                                std::is_invocable_v<F&, C&, const Payload&> ||
                                std::is_invocable_v<F&, C&, const Cause&>;
    static_assert(!is_mutable,
                  "sceneflow: a guard, action or score cannot be mutable, since machines share a "
                  "flow. Keep what changes in the controller");
    static_assert(is_mutable,
                  "sceneflow: a guard, action or score takes (Controller&), or (Controller&, "
                  "const X&) where X is the transition's event, its Outcome or the Cause");
    return {};
  }
}

}  // namespace sceneflow::detail

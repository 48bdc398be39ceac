#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/callback.hpp>
#include <sceneflow/detail/command_spec.hpp>
#include <sceneflow/event.hpp>
#include <sceneflow/flow.hpp>

namespace sceneflow::detail {

struct CommandMaker {
  std::function<CommandSpec(const Args&)> make;
  bool takes_args = false;
};

/// A registered lambda with a file's args. It can be compared, so a reload can leave it running.
template <class Self, class F>
struct BoundLambda {
  static constexpr bool takes_args = std::is_invocable_v<const F&, Self&, const Args&>;

  std::shared_ptr<const F> lambda;
  Args args;

  auto operator()(Self& self) const {
    if constexpr (takes_args) {
      return (*lambda)(self, args);
    } else {
      return (*lambda)(self);
    }
  }

  bool operator==(const BoundLambda& other) const noexcept {
    return (std::is_empty_v<F> || lambda == other.lambda) && args == other.args;
  }
};

/// What the names in a flow file stand for: a `Registry` without its controller's type.
struct Bindings {
  template <class T>
  using ByName = std::map<std::string, T, std::less<>>;

  /// What any name that is not bound stands for.
  struct StandIns {
    CommandMaker command;
    CommandMaker via;
    Callback callback;
  };

  ByName<CommandMaker> commands;
  ByName<Callback> guards;
  ByName<Callback> actions;
  ByName<Callback> scores;
  ByName<const EventKind*> events;
  CommandSpec (*run_flow)(std::shared_ptr<const Definition> flow) = nullptr;
  const StandIns* stand_ins = nullptr;
  const TypeId* controller = nullptr;
};

[[noreturn]] void refuse_second_binding(std::string_view what, std::string_view name);

template <class T>
void bind_name(Bindings::ByName<T>& names, std::string_view what, std::string_view name, T value) {
  if (!names.emplace(name, std::move(value)).second) refuse_second_binding(what, name);
}

template <class R, class First, class Second>
std::remove_cvref_t<Second> second_parameter(const std::function<R(First, Second)>&);

/// What a callable takes after the controller. A registry cannot learn it from a transition.
template <class F>
struct PayloadOf {
  using Type = Cause;
};
template <class F>
  requires requires(F function) { second_parameter(std::function{std::move(function)}); }
struct PayloadOf<F> {
  using Type = decltype(second_parameter(std::function{std::declval<F>()}));
};

template <class R, class First, class Second>
std::remove_cvref_t<Second> parameter_before_args(
    const std::function<R(First, Second, const Args&)>&);

template <Purpose purpose, class C, class Payload, class F>
double invoke_with_args(const void* erased, void* controller, [[maybe_unused]] const Cause& cause,
                        const Args& args) {
  const F& function = *static_cast<const F*>(erased);
  C& game = *static_cast<C*>(controller);
  if constexpr (std::is_void_v<Payload>) {
    return call_for<purpose>(function, game, args);
  } else {
    const auto* payload = payload_of<Payload>(cause);
    return payload != nullptr ? call_for<purpose>(function, game, *payload, args)
                              : std::numeric_limits<double>::quiet_NaN();
  }
}

/// As `make_callback`, for a callable that may also take a file's args in its last parameter.
/// Under a bare name, `(C&, const Args&)` gets the event's payload, and `(C&, X, const Args&)` gets
/// empty args.
template <Purpose purpose, class C, class F>
Callback make_registered_callback(F function) {
  if constexpr (requires { parameter_before_args(std::function{std::move(function)}); }) {
    using Payload = decltype(parameter_before_args(std::function{std::move(function)}));
    static_assert(std::is_invocable_v<const F&, C&, const Payload&, const Args&> &&
                      (purpose != Purpose::action || !TakesCopyOf<F, C>),
                  "sceneflow: a guard or action takes its controller as (Controller&), and cannot "
                  "be mutable");
    const Callback::Invoke bare = [](const void* erased, void* controller, const Cause& cause) {
      return invoke_with_args<purpose, C, Payload, F>(erased, controller, cause, Args{});
    };
    Callback callback{{}, box(std::move(function)), bare};
    if constexpr (EventType<Payload>) callback.needs = &event_kind<Payload>;
    callback.invoke_with_args = &invoke_with_args<purpose, C, Payload, F>;
    return callback;
  } else {
    using Payload = typename PayloadOf<F>::Type;
    Callback callback = make_callback<purpose, C, Payload>(std::move(function));
    if constexpr (std::is_same_v<Payload, Args>) {
      callback.invoke_with_args = &invoke_with_args<purpose, C, void, F>;
    }
    return callback;
  }
}

}  // namespace sceneflow::detail

#pragma once

#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sceneflow/async.hpp>
#include <sceneflow/cause.hpp>
#include <sceneflow/completion.hpp>
#include <sceneflow/detail/branches.hpp>
#include <sceneflow/detail/context_base.hpp>
#include <sceneflow/detail/offload.hpp>
#include <sceneflow/detail/recipes.hpp>
#include <sceneflow/detail/signals.hpp>
#include <sceneflow/detail/waits.hpp>
#include <sceneflow/handle.hpp>
#include <sceneflow/machine_ref.hpp>
#include <sceneflow/random.hpp>

SCENEFLOW_BEGIN_COROUTINES

namespace sceneflow {

/// Tells `wait` to ignore the machine's time scale.
inline constexpr detail::Unscaled unscaled{};

namespace detail {

template <class C, class F>
Async<> poll_until(CommandNode& /*pool*/, [[maybe_unused]] C& controller, F predicate) {
  const auto holds = [&] {
    if constexpr (std::is_invocable_v<F&, C&>) {
      return static_cast<bool>(predicate(controller));
    } else {
      return static_cast<bool>(predicate());
    }
  };
  const Condition condition{holds};
  if (!holds()) co_await condition;
}

template <class E, class F>
Task on_each_event(CommandNode& /*pool*/, F callback) {
  while (true) {
    [[maybe_unused]] const E* event = &co_await NextEvent<E, const E&>{};
    if constexpr (std::is_invocable_v<F&, const E&>) {
      callback(*event);
    } else {
      callback();
    }
  }
}

template <class F>
Task on_each_named_event(CommandNode& /*pool*/, NextNamedEvent next, F callback) {
  while (true) {
    [[maybe_unused]] const Event event = co_await next;
    if constexpr (std::is_invocable_v<F&, const Event&>) {
      callback(event);
    } else {
      callback();
    }
  }
}

template <class F>
Task on_each_period(CommandNode& /*pool*/, AnyDuration period, F callback) {
  while (true) {
    co_await Sleep{period, true};
    callback();
  }
}

}  // namespace detail

/// What a command can do. A helper coroutine or a lambda command takes a `Context<C>&`.
/// None of it works in a command's constructor or destructor.
template <class C>
class Context : public detail::ContextBase {
 public:
  /// The game's object, which the machine was given.
  [[nodiscard]] C& controller() const {
    void* controller = detail::Access::impl<const ContextBase>(*this).controller;
    if (controller == nullptr) detail::refuse_unbound_context();
    return *static_cast<C*>(controller);
  }

  /// Inside a `RunFlow`, the inner machine.
  [[nodiscard]] MachineRef machine() const {
    return detail::Access::make<MachineRef>(detail::host_of(detail::command_node_of(*this)));
  }

  /// The machine's own clock, which follows its time scale and stands still in a pause.
  [[nodiscard]] Duration now() const { return detail::time_of(detail::command_node_of(*this)); }

  /// The machine's seeded generator.
  [[nodiscard]] Random& random() const { return detail::random_of(detail::command_node_of(*this)); }

  /// Why this command's state was entered.
  [[nodiscard]] Cause cause() const { return detail::cause_of(detail::command_node_of(*this)); }

  /// Ends this command once its running code returns or suspends; from an engine's callback, at
  /// once, though its memory lasts until the next frame. The first call counts.
  void finish(Outcome outcome) {
    detail::finish_command(detail::command_node_of(*this), std::move(outcome));
  }

  /// Queues an event, or an event's name, for this machine.
  template <class E>
  Delivery send(E&& event) {
    if constexpr (detail::GivesPayload<E>) {
      return machine().send(std::forward<E>(event));
    } else {
      return detail::send_from(detail::command_node_of(*this),
                               detail::as_event(std::forward<E>(event)));
    }
  }

  /// Starts a subcommand and runs it up to its first suspension. It ends when this command does.
  template <class S, class... Arguments>
  Handle spawn(Arguments&&... arguments) {
    return detail::with_recipe<C, S>(
        [this](const auto& recipe) {
          return spawn_command(detail::command_node_of(*this), recipe);
        },
        std::forward<Arguments>(arguments)...);
  }

  /// The same for `[](Context<C>& self) -> Task`, which is kept alive as long as its coroutine.
  template <int = 0, class F>
  Handle spawn(F lambda) {
    return spawn<detail::Lambda<C, F>>(std::move(lambda));
  }

  /// Zero or less resumes on the next frame. NaN is a fault.
  detail::Sleep wait(detail::AnyDuration delay) const noexcept { return {delay, true}; }

  /// The same, whatever the time scale, even zero.
  detail::Sleep wait(detail::AnyDuration delay, detail::Unscaled /*tag*/) const noexcept {
    return {delay, false};
  }

  /// Resumes with the next frame's work, after that frame's deadlines.
  detail::Sleep next_frame() const noexcept { return wait(Duration::zero()); }

  /// Never resumes, and costs nothing per frame. The command runs until something ends it.
  detail::Sleep until_stopped() const noexcept { return wait(detail::AnyDuration::never); }

  /// Asks `predicate`, which may take the controller, now, then once a frame, and once more before
  /// a deadline would rule against it.
  template <class F>
  Async<> until(F predicate) {
    return detail::poll_until(detail::command_node_of(*this), controller(), std::move(predicate));
  }

  /// Gives the next event whose payload is an `E`.
  template <class E>
  detail::NextEvent<E> next() const noexcept {
    static_cast<void>(detail::event_kind<E>);  // complains of a missing event_name
    return {};
  }

  /// Gives the next `Event` of that name, or of a name below it.
  detail::NextNamedEvent next(std::string_view name) const { return detail::NextNamedEvent{name}; }

  /// Gives the arguments of a Signals2 signal's next emission: nothing, the one, or a tuple. If
  /// the signal is destroyed first, the command faults, unless it is in a race that can still end.
  template <detail::Signal S>
  auto next(S& signal) {
    return detail::next_emission(detail::command_node_of(*this), signal);
  }

  /// The same for a signal that passes a `T&`. The command gets a copy, and the compiler warns.
  template <detail::LendingSignal S>
  SCENEFLOW_DETAIL_WARN_OF_COPY auto next(S& signal) {
    return detail::next_emission(detail::command_node_of(*this), signal);
  }

  /// Gives success once all have succeeded, or else the first fault, which terminates the rest.
  /// An argument is a handle, any other awaitable, or a range of them.
  template <class... A>
  Task all(A&&... awaitables) {
    detail::CommandNode& node = detail::command_node_of(*this);
    return detail::join_all(
        node, detail::Branches{node, detail::Branches::Kind::join, std::forward<A>(awaitables)...});
  }

  /// Gives the first to end, which terminates the rest. An awaitable's value `v` is `success(v)`.
  template <class... A>
  Async<Winner> any(A&&... awaitables) {
    detail::CommandNode& node = detail::command_node_of(*this);
    return detail::join_any(
        node, detail::Branches{node, detail::Branches::Kind::race, std::forward<A>(awaitables)...});
  }

  /// Gives the awaitable's outcome, or terminates it at the limit with an `Errc::timed_out` fault.
  template <class A>
  Task with_timeout(detail::AnyDuration limit, A&& awaitable) {
    static_assert(
        !requires { std::begin(awaitable); },
        "sceneflow: with_timeout takes one awaitable; put a range in all() or any()");
    detail::CommandNode& node = detail::command_node_of(*this);
    return detail::join_within(
        node, detail::Branches{node, detail::Branches::Kind::race, std::forward<A>(awaitable)},
        limit);
  }

  /// Calls `callback`, with or without the event, for each `E` until this command ends.
  template <class E, class F>
  void listen(F callback) {
    static_cast<void>(detail::event_kind<E>);  // complains of a missing event_name
    detail::CommandNode& node = detail::command_node_of(*this);
    detail::spawn_callback(node, detail::on_each_event<E>(node, std::move(callback)));
  }

  /// The same for each `Event` of that name, or of a name below it.
  template <class F>
  void listen(std::string_view name, F callback) {
    detail::CommandNode& node = detail::command_node_of(*this);
    detail::spawn_callback(node,
                           detail::on_each_named_event(node, next(name), std::move(callback)));
  }

  /// The same for a signal, which may be emitted on any thread. Its arguments are copied and
  /// queued.
  template <detail::Signal S, class F>
  void listen(S& signal, F callback) {
    detail::CommandNode& node = detail::command_node_of(*this);
    detail::spawn_callback(node, detail::on_each_emission(node, signal, std::move(callback)));
  }

  /// The same for a signal that passes a `T&`. The callback gets a copy, and the compiler warns.
  template <detail::LendingSignal S, class F>
  SCENEFLOW_DETAIL_WARN_OF_COPY void listen(S& signal, F callback) {
    detail::CommandNode& node = detail::command_node_of(*this);
    detail::spawn_callback(node, detail::on_each_emission(node, signal, std::move(callback)));
  }

  /// Calls `callback` after each period until this command ends. Zero or less is a fault.
  template <class F>
  void every(detail::AnyDuration period, F callback) {
    detail::CommandNode& node = detail::command_node_of(*this);
    if (period.value() <= Duration::zero()) {
      return detail::misuse(node, "every() needs a positive period; on_update runs each frame");
    }
    detail::spawn_callback(node, detail::on_each_period(node, period, std::move(callback)));
  }

  /// A callback to hand to an engine's API, and then to await.
  template <class T = void>
  [[nodiscard]] Completion<T> completion() {
    return detail::Access::make<Completion<T>>(
        detail::make_async_result(detail::command_node_of(*this), detail::AsyncKind::completion));
  }

  /// Runs `work`, which may take a `StopToken`, elsewhere and gives its result here. `executor` is
  /// an Asio executor or anything else with `execute(function)`.
  ///
  /// If this command ends first, its memory is kept until `work` returns. After a lost race the
  /// command goes on, so there `work` must not refer to its locals.
  template <class Executor, class F>
  auto offload(Executor executor, F work) {
    return detail::run_offload(detail::command_node_of(*this), std::move(executor),
                               std::move(work));
  }

  /// Makes a `T` that this command's state owns until it is left.
  template <class T, class... Arguments>
  T& provide(Arguments&&... arguments) {
    const auto construct = [&](void* place) {
      ::new (place) T(std::forward<Arguments>(arguments)...);
    };
    return *static_cast<T*>(detail::provide_resource(detail::command_node_of(*this),
                                                     detail::resource_type<T>, construct));
  }

  /// The newest resource that is a `T`, or has that role, of this state or else of the nearest
  /// state above it. Null if there is none.
  template <class T>
  [[nodiscard]] T* find() const {
    return static_cast<T*>(detail::find_resource(detail::command_node_of(*this),
                                                 detail::type_id<std::remove_cv_t<T>>));
  }

 protected:
  Context() = default;
  ~Context() = default;
};

}  // namespace sceneflow

SCENEFLOW_END_COROUTINES

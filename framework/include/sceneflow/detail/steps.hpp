#pragma once

#include <concepts>
#include <coroutine>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sceneflow/async.hpp>
#include <sceneflow/command.hpp>
#include <sceneflow/detail/branches.hpp>
#include <sceneflow/detail/result_text.hpp>
#include <sceneflow/detail/waits.hpp>

// The calls behind `<sceneflow/scripts.hpp>`.

SCENEFLOW_BEGIN_COROUTINES

namespace sceneflow::detail {

struct StepName {
  SCENEFLOW_FOLDED explicit StepName(std::string_view name)
      : text(name), hash(hash_name(name).whole) {}

  EventName text;
  std::uint32_t hash;
};

/// A step that may wait. It gives what `body` gives, or after a restore what that had given.
/// `name` must last until the step is awaited.
SCENEFLOW_API Async<std::string> run_step(CommandNode& node, std::string_view name,
                                          Async<std::string> body);

/// A step without a wait. `perform` runs it and writes its result, or else `recall` reads that.
/// Either gives false if it cannot. True if `frame` must stay suspended, since the command ends.
SCENEFLOW_API bool run_quick_step(CommandNode& node, std::coroutine_handle<> frame,
                                  const StepName& name, FunctionRef<bool(std::string&)> perform,
                                  FunctionRef<bool(std::string_view)> recall);

/// These end the command with a misuse fault.
SCENEFLOW_API void refuse_result(CommandNode& node, std::string_view step);
SCENEFLOW_API void refuse_saved_result(CommandNode& node, std::string_view step);

SCENEFLOW_API const EventKinds& event_kinds_of(CommandNode& node) noexcept;
SCENEFLOW_API Async<> run_tween(CommandNode& node, AnyDuration length,
                                FunctionRef<void(double)> move);
SCENEFLOW_API Async<Winner> first_to_end(CommandNode& node, std::vector<Handle> commands);
SCENEFLOW_API Async<> until_skipped(CommandNode& node);
SCENEFLOW_API bool is_being_skipped(const CommandNode& node) noexcept;
SCENEFLOW_API Duration own_time_of(CommandNode& node);
SCENEFLOW_API void add_time_factor(CommandNode& node, double factor);

template <class S, unsigned char helper>
inline const bool has_helper = (command_type<S>.helpers |= helper) != 0;

/// A parameter that takes any context. If that is a command's `*this`, all commands of its class
/// get `helper` from their start, and so before they come to the call.
template <unsigned char helper = 0>
struct AnyContext {
  template <std::derived_from<ContextBase> Self>
  AnyContext(const Self& self) : node(command_node_of(self)) {
    if constexpr (helper != 0 && std::is_base_of_v<CommandBase, Self>) {
      static_cast<void>(&has_helper<Self, helper>);
    }
  }

  CommandNode& node;
};

template <class A>
concept Awaitable =
    requires(A awaitable, CommandNode& node) { Access::awaiter(std::move(awaitable), node); };

template <class A>
using Awaited = std::remove_cvref_t<
    decltype(Access::awaiter(std::declval<A>(), std::declval<CommandNode&>()).await_resume())>;

/// Stands for the result of a step that has none.
using NoResult = std::tuple<>;

template <class T>
using Held = std::optional<std::conditional_t<std::is_void_v<T>, NoResult, T>>;

template <class T, class F>
class [[nodiscard("sceneflow: a step does nothing without co_await")]] QuickStep {
 public:
  SCENEFLOW_FOLDED QuickStep(std::string_view name, F&& body)
      : name_(name), body_(std::move(body)) {}

 private:
  friend struct Access;

  // The awaited object outlives the co_await.
  struct Awaiter : std::suspend_always {
    Awaiter(QuickStep& awaited, CommandNode& waiting) noexcept : step(awaited), node(waiting) {}

    bool await_suspend(std::coroutine_handle<> frame) {
      const auto perform = [this]([[maybe_unused]] std::string& text) {
        if constexpr (std::is_void_v<T>) {
          step.body_();
          return true;
        } else {
          value.emplace(step.body_());
          return detail::write_result(event_kinds_of(node), text, *value);
        }
      };
      const auto recall = [this](std::string_view text) {
        if constexpr (!std::is_void_v<T>) detail::read_result(event_kinds_of(node), text, value);
        return std::is_void_v<T> || value.has_value();
      };
      return run_quick_step(node, frame, step.name_, perform, recall);
    }

    T await_resume() {
      if constexpr (!std::is_void_v<T>) return std::move(*value);
    }

    QuickStep& step;
    CommandNode& node;
    Held<T> value;
  };

  [[nodiscard]] Awaiter awaiter(CommandNode& node) noexcept { return {*this, node}; }

  StepName name_;
  F body_;
};

/// Calls `body` inside the step, so that what it spawns belongs to that.
template <class T, class F>
Async<std::string> perform_step(CommandNode& node, [[maybe_unused]] std::string_view name, F& body,
                                [[maybe_unused]] Held<T>& value) {
  std::string text;
  auto awaitable = body();
  if constexpr (std::is_void_v<T>) {
    co_await std::move(awaitable);
  } else {
    T result = co_await std::move(awaitable);
    if (!detail::write_result(event_kinds_of(node), text, result)) refuse_result(node, name);
    value.emplace(std::move(result));
  }
  co_return text;
}

template <class T, class F>
Async<T> waiting_step(CommandNode& node, EventName name, F body) {
  Held<T> value;
  Async<std::string> step =
      run_step(node, name.view(), detail::perform_step<T>(node, name.view(), body, value));
  [[maybe_unused]] const std::string text = co_await step;
  if constexpr (!std::is_void_v<T>) {
    if (!value) detail::read_result(event_kinds_of(node), text, value);
    if (!value) {
      refuse_saved_result(node, name.view());
      const Sleep for_good{AnyDuration::never, true};
      co_await for_good;
    }
    co_return std::move(*value);
  }
}

template <class T>
constexpr bool check_result() {
  constexpr bool can_be_saved = std::is_void_v<T> || is_result<T>;
  static_assert(can_be_saved,
                "sceneflow: a save must hold this step's result. That is a bool, number, enum, "
                "std::string, Outcome, Winner, Event, a tuple of those, or a type with to_text "
                "and from_text, as members or in a sceneflow::TextForm<T>");
  return can_be_saved;
}

template <class F>
SCENEFLOW_FOLDED inline auto make_step([[maybe_unused]] CommandNode& node, std::string_view name,
                                       F body) {
  using Given = Kept<std::invoke_result_t<F&>>;
  if constexpr (Awaitable<Given>) {
    if constexpr (check_result<Awaited<Given>>()) {
      return detail::waiting_step<Awaited<Given>>(node, EventName{name}, std::move(body));
    } else {
      return Async<Awaited<Given>>{};
    }
  } else if constexpr (check_result<Given>()) {
    return QuickStep<Given, F>{name, std::move(body)};
  } else {
    return Async<Given>{};
  }
}

template <class F>
Async<> tween_with(CommandNode& node, AnyDuration length, F move) {
  const auto call = [&move](double share) { move(share); };
  Async<> tween = run_tween(node, length, call);
  co_await tween;
}

}  // namespace sceneflow::detail

SCENEFLOW_END_COROUTINES

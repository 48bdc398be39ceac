#pragma once

#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sceneflow/command.hpp>
#include <sceneflow/detail/skip.hpp>
#include <sceneflow/detail/steps.hpp>

// Coroutines that can be saved and skipped at any frame. A script keeps two rules:
//
// 1. Every wait is inside a step, or is for a subcommand that keeps these rules.
// 2. An effect, a random draw or a condition that may change has a step of its own, without a wait.
//
// `self` is a command's `*this`, or the `Context` of a helper or a lambda.

namespace sceneflow {

using Skip = detail::Skip;

namespace detail::script_calls {

/// A part of a script that a save remembers. `body` is a length of time, or a function that gives
/// nothing, a value or an awaitable, and the step gives that result. What it spawns ends with it.
///
/// After a restore, a step that had finished gives its saved result and does not run. One that was
/// under way runs again, and its waits and tweens use up the time that it had spent.
///
/// GCC 12.2 destroys a by-value capture in a `co_await` expression twice. Capture by reference.
template <class Body>
SCENEFLOW_FOLDED inline auto step(detail::AnyContext<detail::CommandType::script> self,
                                  std::string_view name, Body body) {
  detail::CommandNode& node = self.node;
  if constexpr (std::is_convertible_v<Body, detail::AnyDuration>) {
    const auto sleep = [length = detail::AnyDuration{body}] { return detail::Sleep{length, true}; };
    return detail::waiting_step<void>(node, detail::EventName{name}, sleep);
  } else if constexpr (!std::is_invocable_v<Body&>) {
    static_assert(sizeof(Body) == 0,
                  "sceneflow: a step's body is a length of time or a function without parameters. "
                  "Put an awaitable in one: [&] { return ...; }");
    return Async<>{};
  } else {
    return detail::make_step(node, name, std::move(body));
  }
}

/// Calls `move(0.0)` when it is awaited, `move(t)` in each frame, and `move(1.0)` at its deadline.
/// One that is resumed by a restore begins with the `t` that it had. A NaN length is a fault.
template <class F>
Async<> tween(detail::AnyContext<> self, detail::AnyDuration length, F move) {
  return detail::tween_with(self.node, length, std::move(move));
}

/// Whether this command is being skipped, itself or with its owner.
[[nodiscard]] inline bool skipping(detail::AnyContext<> self) {
  return detail::is_being_skipped(self.node);
}

/// Ends when a skip begins, or at once during one.
inline Async<> skipped(detail::AnyContext<> self) { return detail::until_skipped(self.node); }

/// This command's own time. It stands while suspended, is saved, and runs ahead in a skip.
[[nodiscard]] inline Duration elapsed(detail::AnyContext<detail::CommandType::saved_age> self) {
  return detail::own_time_of(self.node);
}

/// Multiplies the machine's time scale until this command ends, or the step around the call does.
/// A save does not hold it. A negative or non-finite factor is a fault.
inline void scale_time(detail::AnyContext<> self, double factor) {
  detail::add_time_factor(self.node, factor);
}

/// Gives the first of some commands to end, and lets the others run on. Of several that have ended,
/// that is the earliest. An argument is a handle or a range of them. Without any it gives a fault.
template <class... Handles>
Async<Winner> first(detail::AnyContext<detail::CommandType::journal> self,
                    const Handles&... handles) {
  std::vector<Handle> commands;
  [[maybe_unused]] const auto add = [&commands]<class H>(const H& given) {
    if constexpr (std::is_convertible_v<const H&, const Handle&>) {
      commands.push_back(given);
    } else {
      for (const Handle& each : given) commands.push_back(each);
    }
  };
  (add(handles), ...);
  return detail::first_to_end(self.node, std::move(commands));
}

}  // namespace detail::script_calls

// Argument-dependent lookup does not look in there, so a game's own `tween` keeps its calls.
using namespace detail::script_calls;  // NOLINT(google-build-using-namespace)

}  // namespace sceneflow

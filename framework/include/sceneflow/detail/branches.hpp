#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <sceneflow/async.hpp>
#include <sceneflow/duration.hpp>
#include <sceneflow/handle.hpp>

// `all`, `any` and `with_timeout` await each argument in a hidden subcommand, a branch. So they
// take every awaitable, and a loser ends by the same rules as any other subcommand.

SCENEFLOW_BEGIN_COROUTINES

namespace sceneflow {

/// What `any` gives: which of its arguments ended first, and how.
struct Winner {
  std::size_t index;  ///< From 0, with each item of a range counted.
  Outcome outcome;    ///< A fault wins a race as a success does.
};

namespace detail {

/// A command that is in a race. It is terminated when its branch is gone.
class SCENEFLOW_API Entrant {
 public:
  explicit Entrant(Handle command) noexcept : handle(std::move(command)) {}
  Entrant(Entrant&& other) noexcept = default;
  ~Entrant();

  Handle handle;
};

SCENEFLOW_API Task await_entrant(CommandNode& node, Entrant entrant);

template <class T>
Outcome outcome_of(T&& value) {
  if constexpr (std::is_same_v<std::decay_t<T>, Outcome>) {
    return std::forward<T>(value);
  } else if constexpr (std::is_same_v<std::decay_t<T>, Winner>) {
    return value.outcome.ok() ? success(std::forward<T>(value)) : value.outcome;
  } else {
    return success(std::forward<T>(value));
  }
}

template <class A>
Task await_branch(CommandNode& node, A awaitable) {
  using T = decltype(Access::awaiter(std::move(awaitable), node).await_resume());
  if constexpr (std::is_void_v<T>) {
    co_await std::move(awaitable);
    co_return success();
  } else {
    T value = co_await std::move(awaitable);
    if constexpr (requires { A::as_outcome(std::move(value)); }) {
      co_return A::as_outcome(std::move(value));
    } else {
      co_return outcome_of(std::move(value));
    }
  }
}

/// The branches of one join or race, in the order of its arguments.
class SCENEFLOW_API Branches {
 public:
  /// A join gives a fault if any argument has one, and so answers for them all. A race observes
  /// only its winner.
  enum class Kind : unsigned char { join, race };

  Branches(CommandNode& node, Kind kind) noexcept : node_(node), kind_(kind) {}
  template <class... A>
  Branches(CommandNode& node, Kind kind, A&&... awaitables) : Branches(node, kind) {
    (add(std::forward<A>(awaitables)), ...);
  }
  Branches(Branches&& other) noexcept
      : node_(other.node_), kind_(other.kind_), newest_(std::exchange(other.newest_, nullptr)) {}
  ~Branches() { clear(); }

  /// Takes an awaitable, or a range of them.
  template <class A>
  void add(A&& awaitable) {
    using Plain = std::remove_cvref_t<A>;
    if constexpr (std::is_base_of_v<Handle, Plain>) {
      push_command(std::forward<A>(awaitable));
    } else if constexpr (requires { std::begin(awaitable); }) {
      for (auto&& element : awaitable) add(std::forward<decltype(element)>(element));
    } else if constexpr (std::is_same_v<Plain, Task>) {
      push(std::move(awaitable));  // NOLINT(bugprone-move-forwarding-reference): awaited once
    } else if constexpr (std::is_constructible_v<Plain, A>) {
      push(await_branch<Plain>(node_, std::forward<A>(awaitable)));
    } else {
      push(await_branch<Plain>(node_, std::move(awaitable)));  // NOLINT(bugprone-move-*)
    }
  }

  /// Terminates what is left, newest first.
  void clear() noexcept;

 private:
  friend class JoinRunner;
  struct Item;

  void push(Task task);
  void push_command(Handle command);

  CommandNode& node_;
  Kind kind_;
  bool has_fault_ = false;  // to give, which stands for the others
  Item* newest_ = nullptr;
};

SCENEFLOW_API Task join_all(CommandNode& node, Branches branches);
SCENEFLOW_API Async<Winner> join_any(CommandNode& node, Branches branches);
SCENEFLOW_API Task join_within(CommandNode& node, Branches branches, AnyDuration limit);

}  // namespace detail
}  // namespace sceneflow

SCENEFLOW_END_COROUTINES

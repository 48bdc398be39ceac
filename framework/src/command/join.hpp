#pragma once

#include <cstddef>

#include "command/command_node.hpp"

namespace sceneflow::detail {

class MissedEvents;

/// Gives the node that awaits it, which inside a join is a branch.
struct ThisNode {
  struct Awaiter : std::suspend_never {
    explicit Awaiter(CommandNode& current) noexcept : node(current) {}
    [[nodiscard]] CommandNode& await_resume() const noexcept { return node; }
    CommandNode& node;
  };
  static Awaiter awaiter(CommandNode& node) noexcept { return Awaiter{node}; }
};

/// How far a join or a race has come. It lives in the frame of the coroutine that waits for it.
struct Join {
  Join(CommandNode& waiting, bool race) noexcept : owner(waiting), is_race(race) {}
  Join(const Join&) = delete;
  Join& operator=(const Join&) = delete;

  /// The owner is ending, and so will not get the fault that has decided it, if one has.
  void report_fault() noexcept;

  /// A branch has succeeded or faulted.
  void on_branch_ended(CommandNode& branch) noexcept;

  /// Wakes the owner if it is suspended, and has nothing more to wait for.
  void wake_if_over() noexcept;
  [[nodiscard]] bool is_over() const noexcept;
  void end_losers() noexcept;

  CommandNode& owner;
  const bool is_race;
  bool is_suspended = false;
  bool is_reported = false;
  bool is_draining = false;  // it is decided, and waits for its losers' operations to let go
  std::size_t running = 0;
  CommandNode* decisive = nullptr;
  CommandNode* hopeless = nullptr;  // the last branch of a race whose signal was destroyed
  const Outcome* result = nullptr;  // once that has been taken from its branch
  MissedEvents* missed = nullptr;   // while it drains
};

}  // namespace sceneflow::detail

#include <algorithm>

#include <sceneflow/detail/steps.hpp>

#include "command/join.hpp"
#include "steps/journal.hpp"

namespace sceneflow::detail {
namespace {

/// Waits for a command's end, and neither observes nor terminates it.
class EndOf {
 public:
  explicit EndOf(const Handle& command) noexcept : command_(command) {}

  struct Awaiter : std::suspend_always {
    Awaiter(const Handle& awaited, CommandNode& waiting) noexcept
        : command(awaited), node(waiting) {}
    [[nodiscard]] bool await_suspend(std::coroutine_handle<> frame) const {
      return Access::awaiter(command, node).await_suspend(frame);
    }

    const Handle& command;
    CommandNode& node;
  };
  [[nodiscard]] Awaiter awaiter(CommandNode& node) const noexcept { return {command_, node}; }

 private:
  const Handle& command_;
};

/// The command that has ended first, or `commands.end()` if all are running.
auto earliest_end(const std::vector<Handle>& commands) {
  const auto rank = [](const Handle& handle) {
    const CommandNode* command = Access::impl(handle);
    return std::pair{handle.status() == RunStatus::running, command ? rank_of_end(*command) : 0};
  };
  const auto found = std::ranges::min_element(commands, {}, rank);
  return found->status() != RunStatus::running ? found : commands.end();
}

}  // namespace

Async<Winner> first_to_end(CommandNode& /*pool*/, std::vector<Handle> commands) {
  if (commands.empty()) {
    co_return Winner{0, fault(Errc::misuse, "first() was given nothing to wait for")};
  }
  CommandNode& node = co_await ThisNode{};
  if (!node.ending()) Journal::of(node);  // which has the ends of the others put in order
  if (earliest_end(commands) != commands.cend()) {
    if (!node.ending()) node.host().on_join_starting(node, true);  // of a race that is over at once
  } else {
    Branches branches{node, Branches::Kind::race};
    for (const Handle& command : commands) branches.add(EndOf{command});
    Async<Winner> race = join_any(node, std::move(branches));
    Winner winner = co_await race;
    if (!winner.outcome.ok()) co_return winner;  // a misuse
  }
  const auto found = earliest_end(commands);
  Outcome outcome = co_await *found;
  co_return Winner{static_cast<std::size_t>(found - commands.cbegin()), std::move(outcome)};
}

}  // namespace sceneflow::detail

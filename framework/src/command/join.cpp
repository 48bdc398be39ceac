#include "command/join.hpp"

#include <sceneflow/detail/branches.hpp>

#include "command/missed_events.hpp"
#include "core/duration_text.hpp"

namespace sceneflow::detail {
namespace {

/// Waits until a join is over. An owner that is ending stays suspended for good.
struct UntilOver {
  struct Awaiter : std::suspend_always {
    explicit Awaiter(Join& awaited) noexcept : join(awaited) {}
    [[nodiscard]] bool await_suspend(std::coroutine_handle<> frame) const noexcept {
      if (!join.owner.suspend(frame)) return true;
      join.is_suspended = !join.is_over();
      if (!join.is_suspended) join.owner.end_wait();
      return join.is_suspended;
    }
    Join& join;
  };

  explicit UntilOver(Join& awaited) noexcept : join(awaited) {}
  [[nodiscard]] Awaiter awaiter(CommandNode& /*node*/) const noexcept { return Awaiter{join}; }

  Join& join;
};

Task nothing_to_race(CommandNode& /*pool*/) {
  co_return fault(Errc::misuse, "any() was given nothing to wait for");
}

}  // namespace

void Join::report_fault() noexcept {
  const Outcome* outcome = decisive != nullptr ? &decisive->outcome() : result;
  if (outcome == nullptr || outcome->ok() || std::exchange(is_reported, true)) return;
  owner.loop().report_unobserved(*outcome);
}

void Join::on_branch_ended(CommandNode& branch) noexcept {
  SCENEFLOW_ASSERT(running > 0 && !is_draining, "a branch ends once, before the join drains");
  --running;
  const Outcome& outcome = branch.outcome();
  if (is_race && is_lost_signal(outcome)) {
    hopeless = &branch;
  } else if (decisive == nullptr && (is_race || !outcome.ok())) {
    decisive = &branch;
  } else if (is_race && !outcome.ok()) {
    return branch.report_fault();  // it has lost, so its fault is not the race's
  }
  wake_if_over();
}

bool Join::is_over() const noexcept {
  return is_draining ? owner.operations_below == 0 : decisive != nullptr || running == 0;
}

void Join::wake_if_over() noexcept {
  if (is_suspended && is_over()) {
    is_suspended = false;
    owner.wake();
    if (owner.paused() && running > 0) end_losers();
  }
}

/// The owner lies under a modal that is one of its branches, so it cannot end that itself.
void Join::end_losers() noexcept {
  const Pin pin{owner};
  const CommandNode& waiting = owner;  // this join may end with it
  for (Node* child = waiting.youngest_child(); child != nullptr;) {
    if (child->ending() || !child->is_command() || child->as_command().role() != Role::branch) {
      child = child->older_sibling();
      continue;
    }
    child->as_command().terminate();
    child = waiting.youngest_child();  // its clean-up may have ended any other
  }
}

struct Branches::Item {
  Task task;      // until it is started
  Handle handle;  // from then on
  Item* older;
  Item* newer;
  Handle command;  // whose fault a join answers for
};

void Branches::push(Task task) {
  Item& item = node_.loop().pool.make<Item>(Item{std::move(task), {}, newest_, nullptr, {}});
  if (newest_ != nullptr) newest_->newer = &item;
  newest_ = &item;
}

void Branches::push_command(Handle command) {
  Handle answered_for = kind_ == Kind::join ? command : Handle{};
  push(await_entrant(node_, Entrant{std::move(command)}));
  newest_->command = std::move(answered_for);
}

void Branches::clear() noexcept {
  while (Item* item = newest_) {
    newest_ = item->older;
    item->handle.terminate();
    if (item->command.status() == RunStatus::faulted) {
      CommandNode& command = *Access::impl(item->command);
      if (has_fault_) command.observe();
      if (!command.is_observed()) command.report_fault();
    }
    node_.loop().pool.destroy(*item);
  }
}

class JoinRunner {
 public:
  /// Without a decisive branch, the index is the number of branches.
  static Async<Winner> run(CommandNode& /*pool*/, Branches branches, bool is_race) {
    CommandNode& owner = co_await ThisNode{};
    Join join{owner, is_race};
    Winner winner{0, success()};
    const std::exception_ptr failure = start(join, branches, winner.index);
    if (!failure) co_await UntilOver{join};
    if (CommandNode* last = join.decisive != nullptr ? join.decisive : join.hopeless) {
      winner = {last->position(), std::move(last->outcome())};
    }
    join.decisive = nullptr;
    branches.has_fault_ = !winner.outcome.ok();
    join.result = &winner.outcome;
    branches.clear();
    if (owner.host().reports_commands) owner.host().on_join_ended(owner);
    if (owner.ending()) join.report_fault();
    join.is_draining = true;
    if (!owner.ending() && !join.is_over()) {
      owner.wait_for(join);
      MissedEvents::collect_for(join);
    }
    co_await UntilOver{join};
    if (join.missed != nullptr) join.missed->replay();
    if (failure) std::rethrow_exception(failure);
    co_return winner;
  }

  static bool is_empty(const Branches& branches) { return branches.newest_ == nullptr; }

 private:
  /// Gives the exception of a branch that could not be made. Those before it must still let go.
  static std::exception_ptr start(Join& join, Branches& branches, std::size_t& count) {
    CommandNode& owner = join.owner;
    if (owner.ending()) return nullptr;
    if (owner.host().reports_commands) owner.host().on_join_starting(owner, join.is_race);
    owner.wait_for(join);
    Branches::Item* item = branches.newest_;
    while (item != nullptr && item->older != nullptr) item = item->older;
    std::exception_ptr failure;
    attempt(
        [&] {
          for (; item && join.decisive == nullptr && !owner.ending(); item = item->newer) {
            CommandNode& branch = CommandNode::create(owner.host(), std::move(item->task));
            item->handle = Access::make<Handle>(branch);
            ++join.running;
            branch.start(owner, Role::branch, static_cast<std::uint32_t>(count++));
          }
        },
        [&](const Outcome& /*fault*/) {
          failure = std::current_exception();
          owner.end_wait();
        });
    return failure;
  }
};

Entrant::~Entrant() {
  CommandNode* node = Access::impl(handle);
  if (node == nullptr) return;
  // An owner that is ending stops its subcommands itself, in their own order.
  const bool owner_ends = !node->ending() && node->parent() != nullptr && node->parent()->ending();
  if (!node->ending() && !owner_ends) handle.terminate();
}

Task await_entrant(CommandNode& /*pool*/, Entrant entrant) { co_return co_await entrant.handle; }

Task join_all(CommandNode& node, Branches branches) {
  Async<Winner> join = JoinRunner::run(node, std::move(branches), false);
  Winner first_fault = co_await join;
  co_return std::move(first_fault.outcome);
}

Async<Winner> join_any(CommandNode& node, Branches branches) {
  if (JoinRunner::is_empty(branches)) branches.add(nothing_to_race(node));
  return JoinRunner::run(node, std::move(branches), true);
}

Task join_within(CommandNode& node, Branches branches, AnyDuration limit) {
  branches.add(Sleep{limit, true});
  Async<Winner> race = JoinRunner::run(node, std::move(branches), true);
  Winner first = co_await race;
  if (first.index == 0 || !first.outcome.ok()) co_return std::move(first.outcome);
  co_return fault(Errc::timed_out, "timed out after " + format_duration(limit.value()));
}

}  // namespace sceneflow::detail

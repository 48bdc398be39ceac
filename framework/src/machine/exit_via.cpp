// How a graceful exit waits for the `exit_via` commands of the states that it leaves. Each state
// keeps its own progress, so that a transition which takes the place of another waits on.

#include <algorithm>

#include "machine/graceful_exits.hpp"
#include "machine/suspensions.hpp"

namespace sceneflow::detail {
namespace {

ExitProgress progress_of(const Activation& state) noexcept {
  return state.node != nullptr ? state.node->exit_progress : ExitProgress::idle;
}

bool is_running(ExitProgress progress) noexcept {
  return progress == ExitProgress::running || progress == ExitProgress::running_anyway;
}

/// The first state that the plan leaves whose `exit_via` has yet to end. Null if there is none.
Activation* next_to_wait_for(const Plan& plan) {
  Activation* first = nullptr;
  for_each_left(plan, [&](Activation& state) {
    if (first == nullptr && state.compiled->model->exit_via &&
        progress_of(state) != ExitProgress::over) {
      first = &state;
    }
  });
  return first;
}

/// Whether `plan` goes before an exit that would leave some of the same states.
bool outranks(const Plan& plan, const Plan& waiting) noexcept {
  const Reach& reach = plan.route->reach;
  const Reach& other = waiting.route->reach;
  return plan.source->compiled->contains(waiting.source->compiled->id) ||
         reach.end - reach.first > other.end - other.first;
}

}  // namespace

bool GracefulExits::delay(const Plan& plan, const Cause& cause) {
  Activation* awaited = next_to_wait_for(plan);
  if (awaited == nullptr) return false;
  cancel_where([&](const GracefulExit& other) {
    return other.plan.source == plan.source ||
           (plan.route->reach.overlaps(other.plan.route->reach) && outranks(plan, other.plan)) ||
           (plan.source->compiled->contains(other.plan.source->compiled->id) &&
            plan.route->reach.covers(other.plan.source->compiled->id));
  });
  if (!chart_.running()) return true;
  add(plan, cause).is_past_via = true;
  run_exit_via(*awaited, *plan.source);
  return true;
}

/// Starts it, or lets it go on if a suspension has paused it.
void GracefulExits::run_exit_via(Activation& state, const Activation& source,
                                 const Resumption* resumption) {
  StateNode& node = chart_.node_of(state);
  const ExitProgress before = node.exit_progress;
  const bool runs_anyway = state.is_dormant() && !source.is_dormant();
  Suspensions* suspensions = runs_anyway ? &chart_.part<Suspensions>() : nullptr;
  has_exit_progress_ = true;
  if (runs_anyway || before == ExitProgress::idle) {
    node.exit_progress = runs_anyway ? ExitProgress::running_anyway : ExitProgress::running;
  }
  if (before == ExitProgress::idle) {
    node.start_command(*state.compiled->model->exit_via, CommandSlot::exit_via, resumption);
  } else if (before != node.exit_progress) {
    suspensions->fit(state, {});
  }
}

void GracefulExits::on_exit_via_ended(Activation& state, CommandNode& command) noexcept {
  if (!is_running(state.node->exit_progress)) return;  // nothing waits for it any more
  state.node->exit_progress = ExitProgress::over;
  const auto waits_for_it = [&](const GracefulExit& exit) {
    return exit.is_past_via && exit.may_leave(state);
  };
  if (command.status() == RunStatus::succeeded) {
    // The review sees to any others.
    if (const GracefulExit* waiting = first_where(waits_for_it)) {
      make_due(exits_.find(waiting->plan.source)->second);
    }
    return review();
  }
  // A suspended state takes no transition, so its fault is that of the state that was leaving it.
  const GracefulExit* exit = state.is_dormant() ? find_leaving(state) : nullptr;
  Activation& blamed = exit != nullptr ? *exit->plan.source : state;
  cancel_where(waits_for_it);
  review();
  if (command.status() == RunStatus::faulted) {
    chart_.queue_outcome(blamed, std::move(command.outcome()), false);
  }
}

/// In the order of their states. Null if none fits.
const GracefulExit* GracefulExits::first_where(Filter fits) const noexcept {
  const GracefulExit* first = nullptr;
  for (const auto& [source, exit] : exits_) {
    const bool is_earlier = !first || source->compiled->id < first->plan.source->compiled->id;
    if (is_earlier && fits(exit)) first = &exit;
  }
  return first;
}

/// Each may run the game's code, which may cancel others.
void GracefulExits::cancel_where(Filter fits) noexcept {
  while (const GracefulExit* first = chart_.running() ? first_where(fits) : nullptr) {
    cancel(chart_, *first->plan.source);
  }
}

/// States that are being cleaned up stay as they are, unless a greater transition comes.
bool GracefulExits::yields_to_exit_via(const Plan& plan) const noexcept {
  return std::ranges::any_of(exits_, [&](const auto& entry) {
    const GracefulExit& exit = entry.second;
    return exit.is_past_via && plan.route->reach.overlaps(exit.plan.route->reach) &&
           !outranks(plan, exit.plan);
  });
}

/// An exit that may leave `state`: the nearest around it, or else the first of any other.
const GracefulExit* GracefulExits::find_leaving(const Activation& state) const noexcept {
  for (const Activation* at = &state; at != nullptr; at = at->parent) {
    if (at->exiting_gracefully && !at->is_dormant() && find(*at)->may_leave(state)) {
      return find(*at);
    }
  }
  const GracefulExit* active = first_where([&](const GracefulExit& exit) {
    return exit.may_leave(state) && !exit.plan.source->is_dormant();
  });
  if (active != nullptr) return active;
  return first_where([&](const GracefulExit& exit) { return exit.may_leave(state); });
}

void GracefulExits::review() noexcept {
  if (!has_exit_progress_ || !chart_.running()) return;
  needs_review_ = true;
  chart_.request_work();
}

bool GracefulExits::reconsider() {
  if (!std::exchange(needs_review_, false)) return false;
  has_exit_progress_ = false;
  std::pmr::vector<StateId> running{&chart_.pool()};
  for_each_activation(chart_.root, [&](Activation& state) {
    if (!chart_.running() || progress_of(state) == ExitProgress::idle) return;
    const GracefulExit* exit = find_leaving(state);
    if (exit == nullptr) {  // the next way out starts afresh
      state.node->exit_progress = ExitProgress::idle;
      if (CommandNode* command = state.node->command(CommandSlot::exit_via)) command->terminate();
      return;
    }
    has_exit_progress_ = true;
    if (!is_running(progress_of(state))) return;
    running.push_back(state.compiled->id);
    run_exit_via(state, *exit->plan.source);
  });
  if (!chart_.running()) return true;

  // An exit goes on if what it waited for has been cut short.
  std::ranges::sort(running);
  for_each_activation(chart_.root, [&](const Activation& state) {
    if (!state.exiting_gracefully) return;
    GracefulExit& exit = exits_.find(&state)->second;
    const auto next = std::ranges::lower_bound(running, exit.plan.route->reach.first);
    const bool waits = next != running.end() && exit.plan.route->reach.covers(*next);
    if (exit.is_past_via && !waits) make_due(exit);
  });
  return true;
}

}  // namespace sceneflow::detail

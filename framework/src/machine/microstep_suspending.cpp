// How a microstep suspends and resumes states.

#include "command/pauses.hpp"
#include "machine/deep_stacks.hpp"
#include "machine/microstep.hpp"
#include "machine/suspensions.hpp"

namespace sceneflow::detail {

void Microstep::suspend(Activation& top, bool covered) {
  SCENEFLOW_ASSERT(!top.suspended && !top.parent->is_dormant(), "a state is suspended once");
  if (covered) cover(chart_, top);
  top.suspended = top.needs_leaving = true;
  if (auto* stacks = chart_.parts.find<DeepStacks>()) stacks->note(top);
  if (!top.under_modal) suspend_one(top);
  if (auto* suspensions = chart_.parts.find<Suspensions>()) suspensions->fit_all(top, cause_);
}

void Microstep::resume(Activation& top) {
  SCENEFLOW_ASSERT(top.suspended, "only a suspended state is resumed");
  top.suspended = top.covered = false;
  // A reload or a restore may have made it final while it was suspended.
  if (top.compiled->final && top.parent == &chart_.root) chart_.phase = Chart::Phase::ending;
  if (auto* stacks = chart_.parts.find<DeepStacks>()) stacks->note(top);
  if (!top.under_modal) resume_one(top);
  if (auto* suspensions = chart_.parts.find<Suspensions>()) suspensions->fit_all(top, cause_);
  chart_.scheduler.retry_calls();
}

void Microstep::set_under_modal(Activation& state, bool is_under) {
  const bool was_dormant = state.is_dormant();
  state.under_modal = is_under;
  if (state.is_dormant() != was_dormant) was_dormant ? resume_one(state) : suspend_one(state);
  chart_.parts.find<Suspensions>()->fit_all(state, cause_);
  review_parts();
}

/// Children before their parent, as they are left.
void Microstep::suspend_one(Activation& state) {
  const auto suspend_child = [this](Activation& child) {
    if (!child.under_modal) return suspend_one(child);
    chart_.parts.find<Suspensions>()->fit_all(child, cause_);
  };
  if (state.has_regions()) {
    for_each_child_in_exit_order(state, suspend_child);
  } else if (state.child != nullptr) {
    suspend_child(*state.child);
  }
  if (chart_.running() && state.node != nullptr) {
    auto* suspensions = chart_.parts.find<Suspensions>();
    suspensions != nullptr ? suspensions->fit(state, cause_) : pause_nodes(*state.node);
  }
  if (chart_.running()) run(chart_, state.compiled->suspend_actions, state);
  if (chart_.running()) announce(state, Moment::suspend);
}

/// Parents first.
void Microstep::resume_one(Activation& state) {
  if (!chart_.running()) return;
  if (state.internal_events > 0) chart_.request_work();
  if (!state.compiled->rules(Topic::eventless).empty()) chart_.part<Polling>().begin();
  announce(state, Moment::resume);
  if (chart_.running()) run(chart_, state.compiled->resume_actions, state);
  if (state.node != nullptr) {
    auto* suspensions = chart_.parts.find<Suspensions>();
    suspensions != nullptr ? suspensions->fit(state, cause_) : resume_nodes(*state.node, cause_);
  }
  for (Activation* child = state.child; child != nullptr && !child->suspended;
       child = child->next) {
    if (!child->under_modal) resume_one(*child);
  }
}

}  // namespace sceneflow::detail

// How a command waits for an event, a condition, another command, a result or its branches.

#include "command/async_result.hpp"
#include "command/command_node.hpp"
#include "command/event_listeners.hpp"
#include "command/join.hpp"
#include "command/rivals.hpp"

namespace sceneflow::detail {

SCENEFLOW_INLINE void CommandNode::wait_for(EventAwaiter& awaiter) {
  EventListeners& listeners = host().listeners();
  awaited_.event = &awaiter;
  begin_wait(Wait::event);
  if (!paused()) listeners.add(*this);
}

void EventAwaiter::await_suspend(std::coroutine_handle<> frame) {
  if (node_.suspend(frame)) node_.wait_for(*this);
}

bool CommandNode::hear(const Event& event) {
  SCENEFLOW_ASSERT(wait() == Wait::event && !linked() && !ending(), "it has been picked to hear");
  awaited_.event->event = &event;
  clear_wait();
  resume();
  return true;
}

void CommandNode::wait_for(ConditionAwaiter& awaiter) {
  scheduler().prepare_to_wait();
  ++scheduler().conditions();
  awaited_.condition = &awaiter;
  wait_for_frame(Wait::condition);
}

/// An exception counts as true, and is thrown where the command waits.
bool CommandNode::condition_holds() noexcept {
  SCENEFLOW_ASSERT(wait() == Wait::condition && !woken(), "it waits for a condition");
  ConditionAwaiter& awaiter = *awaited_.condition;
  bool holds = true;
  attempt([&] { holds = awaiter.condition(); },
          [&](const Outcome& fault) {
            if (ending()) return loop_.report_unobserved(fault);
            awaiter.exception = std::current_exception();
          });
  return holds;
}

void CommandNode::ring_for_condition() noexcept {
  scheduler().run_frame_step([this] {
    const Execution execution{*this};
    if (!condition_holds() || ending()) return;
    leave_wait();
    take_turn();
  });
}

bool CommandNode::recheck_wait() noexcept {
  if (ending() || paused() || woken()) return false;
  if ((wait() == Wait::result || wait() == Wait::event) && loop_.inbox()->has_mail()) {
    scheduler().fetch_mail();
    return true;
  }
  if (wait() != Wait::condition) return false;
  const Execution execution{*this};
  const bool holds = condition_holds();
  if (ending() || !holds) return ending();
  leave_wait();
  begin_wait(Wait::condition);  // which is no longer counted once it is woken
  wake();
  return true;
}

void CommandNode::ring_for_deadline() noexcept {
  Scheduler& shared = scheduler();
  shared.run_step([&] {
    note_deadline();
    const bool may_end_a_race = role_ == Role::branch || !watchers_.empty();
    if (may_end_a_race && shared.may_have_ended_waits() &&
        !let_rivals_go_first([this] { return ask_rivals_of(*this); })) {
      return;
    }
    take_turn();
  });
}

void CommandNode::wait_for(CommandNode& other) {
  SCENEFLOW_ASSERT(other.life() < Life::stopped, "a command that has stopped is not waited for");
  scheduler().prepare_to_wait();
  awaited_.command = &other;
  begin_wait(Wait::command, &other.admit_watcher());
}

void CommandNode::wait_for(AsyncResult& result) {
  scheduler().prepare_to_wait();
  awaited_.result = &result;
  begin_wait(Wait::result);
  on_pauses_changed();
}

void CommandNode::on_pauses_changed() noexcept { awaited_result().set_deaf(suspended()); }

void CommandNode::wait_for(Join& join) {
  scheduler().prepare_to_wait();
  awaited_.join = &join;
  begin_wait(Wait::branches);
}

void CommandNode::wait_for_skip() {
  scheduler().prepare_to_wait();
  begin_wait(Wait::skip);
}

/// It will not resume, so a fault that was waiting for that is reported.
void CommandNode::give_up_wait() noexcept {
  Join* join = wait() == Wait::branches ? awaited_.join : nullptr;
  const std::exception_ptr thrown =
      wait() == Wait::condition ? awaited_.condition->exception : nullptr;
  leave_wait();
  if (join != nullptr) join->report_fault();
  if (thrown) loop_.report_unobserved(fault_from(thrown));
}

/// Ends a wait that someone else keeps count of.
void CommandNode::leave_wait() noexcept {
  AsyncResult* result = wait() == Wait::result ? awaited_.result : nullptr;
  if (wait() == Wait::condition && !woken()) --scheduler().conditions();
  end_wait();
  if (result != nullptr) result->cancel();
}

}  // namespace sceneflow::detail

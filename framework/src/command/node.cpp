#include "command/node.hpp"

#include <algorithm>

#include "command/event_listeners.hpp"
#include "command/tour.hpp"

namespace sceneflow::detail {

void Node::stop() noexcept {
  if (life_ < Life::stopped) stop_as(*this);
}

bool Node::is_executing() const noexcept {
  for (const ExecutionLink* at = scheduler().execution; at != nullptr; at = at->outer) {
    if (at->node.lies_within(*this) || at->node.kind_ == Kind::tour) return true;
  }
  return false;
}

inline void Node::stop_later() noexcept {
  if (life_ != Life::running) return;
  move_on_to(Life::stop_pending);
  ++scheduler().pending_stops;
}

bool Node::stop_later_if_executing() noexcept {
  bool found = false;
  Node* outermost_tour = nullptr;
  for (const ExecutionLink* at = scheduler().execution; at != nullptr; at = at->outer) {
    if (at->node.kind_ == Kind::tour) outermost_tour = &at->node;
    if (!at->node.lies_within(*this)) continue;
    found = true;
    for (Node* node = &at->node; node != parent_; node = node->parent_) node->stop_later();
  }
  if (outermost_tour == nullptr || life_ == Life::made) return found;
  for_each_node([](Node& node) { node.stop_later(); });
  static_cast<Tour*>(outermost_tour)->stop_afterwards(*this);
  return true;
}

/// Stops the outermost ended command that no longer has code on the stack.
void Node::after_execution() noexcept {
  Node* outermost = nullptr;
  for (Node* node = this; node != nullptr; node = node->parent_) {
    if (node->life_ != Life::stop_pending || !node->is_command()) continue;
    if (node->is_executing()) break;
    outermost = node;
  }
  if (outermost == nullptr) return unpin();
  const Pin pin{*outermost};
  unpin();
  outermost->stop();
}

void Node::wait_on_own_clock(Duration delay, bool scaled) noexcept {
  if (delay <= Duration::zero()) return wait_for_frame();
  if (delay == never) return begin_wait(Wait::forever);
  due_ = later(clock(scaled), delay);
  wait_ = scaled ? Wait::timer : Wait::unscaled_timer;
  order = scheduler().loop.next_order();
  if (!paused()) arm_timer();
}

/// Keeps its `order`, so that all the deadlines of one state rank as its entry does.
void Node::wait_until_age(Duration age) noexcept {
  SCENEFLOW_ASSERT(!linked() && !ending(), "a running node waits for one thing at a time");
  due_ = std::max(later(since_, age), clock(true));  // an overdue one must not set the clock back
  if (age > Duration::zero()) {
    wait_ = Wait::timer;
    if (!paused()) arm_timer();
    return;
  }
  const std::uint64_t kept = order;
  wait_for_frame();
  order = kept;
}

void Node::wait_for_event() noexcept {
  begin_wait(Wait::event);
  if (!paused()) host().listeners().add(*this);
}

void Node::begin_wait(Wait wait, List<Node>* list) noexcept {
  SCENEFLOW_ASSERT(!linked() && !woken(), "a node waits for one thing at a time");
  wait_ = wait;
  order = scheduler().loop.next_order();
  if (list != nullptr) list->push_back(*this);
}

inline void Node::arm_timer() noexcept {
  const Scheduler& shared = scheduler();
  const Duration deadline = wait_ == Wait::timer ? shared.deadline_of(due_) : due_;
  if (deadline != never) shared.loop.ring_at(*this, deadline);
}

/// Takes the node out of the queue or list that it is in, if any.
void Node::withdraw() noexcept {
  if (!linked()) return;
  if (waits_for_timer()) {
    scheduler().loop.cancel(*this);
  } else if (waits_for_frame()) {
    frame_queue().remove(*this);
  } else {
    unlink();
  }
}

void Node::ring() noexcept {
  scheduler().run_step([this] {
    note_deadline();
    take_turn();
  });
}

bool Node::let_rivals_go_first(FunctionRef<bool()> ask) noexcept {
  SCENEFLOW_ASSERT(waits_for_timer() && !linked(), "its deadline has just rung");
  if (std::exchange(turn_, Turn::yielded) == Turn::yielded) return true;
  const Pin pin{*this};
  if (ask()) scheduler().settle();
  // A pause or a change of the clock meanwhile arms the timer again.
  return !ending() && waits_for_timer() && !linked() && !paused();
}

void Node::take_turn() {
  SCENEFLOW_ASSERT(!linked() && !ending() && !paused(), "only a running node is resumed");
  host().note_activity(Scheduler::StepKind::other);
  clear_wait();
  resume();
}

void Node::wake() noexcept {
  SCENEFLOW_ASSERT(wait_ != Wait::nothing && !waits_for_timer(), "only a wait can end");
  if (woken()) return;
  const Scheduler::Step step{scheduler()};
  withdraw();
  turn_ = Turn::woken;
  order = scheduler().loop.next_order();
  if (paused()) return;
  scheduler().ready().push_back(*this);
  scheduler().request_settle();
}

void Node::retime() noexcept {
  if (wait_ != Wait::timer || paused()) return;
  withdraw();
  arm_timer();
}

void Node::hasten(Duration time) noexcept {
  SCENEFLOW_ASSERT(waits_for_timer(), "it has a deadline");
  withdraw();
  if (due_ != never) due_ -= std::clamp(time_left(), Duration::zero(), time);
}

void Node::rearm() noexcept {
  if (waits_for_timer() && !linked() && !paused()) arm_timer();
}

void Node::resume_now() {
  SCENEFLOW_ASSERT(wait_ != Wait::nothing && !ending(), "only a waiting node is resumed");
  host().note_activity(Scheduler::StepKind::other);
  withdraw();
  clear_wait();
  resume();
}

void Node::go_to_end_of_line() noexcept {
  SCENEFLOW_ASSERT(is_in_line(), "only a node in a line has a place in it");
  withdraw();
  if (wait_ == Wait::event) return wait_for_event();
  if (waits_for_frame()) return wait_for_frame(wait_);
  order = scheduler().loop.next_order();
  if (!paused()) arm_timer();
}

bool Node::add_pause() noexcept {
  const bool was_running = !paused();
  if (was_running) {
    if (waits_for_timer()) {
      if (linked()) scheduler().loop.cancel(*this);
      if (due_ != never) due_ = time_left();
    } else if (waits_for_frame()) {
      frame_queue().put_to_sleep(*this);
    } else if (woken() || is_in_line()) {
      withdraw();
    }
    since_ -= clock(true);
  }
  ++pauses_;
  if (wait_ == Wait::result || kind_ == Kind::helper) on_pauses_changed();
  return was_running;
}

bool Node::remove_pause() noexcept {
  SCENEFLOW_ASSERT(paused(), "a pause is removed once");
  --pauses_;
  if (wait_ == Wait::result || kind_ == Kind::helper) on_pauses_changed();
  if (paused()) return false;
  since_ += clock(true);
  if (waits_for_timer()) {
    due_ = later(clock(wait_ == Wait::timer), due_);
    arm_timer();
  } else if (waits_for_frame()) {
    frame_queue().wake(*this);
  } else if (wait_ == Wait::event) {
    host().listeners().add(*this);
  }
  return true;
}

}  // namespace sceneflow::detail

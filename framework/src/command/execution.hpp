#pragma once

#include <utility>

#include "command/node.hpp"

namespace sceneflow::detail {

/// Keeps the memory of a node.
class Pin {
 public:
  explicit Pin(Node& node) noexcept : node_(node) { node.pin(); }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() { node_.unpin(); }

 private:
  Node& node_;
};

/// An entry of the scheduler's stack of the nodes whose code is running.
struct ExecutionLink {
  Node& node;
  const ExecutionLink* outer;
};

/// Marks that a node's code is on the stack. The node cannot be freed meanwhile, and if it is
/// terminated, it stops when this ends.
class Execution : public ExecutionLink {
 public:
  Execution(Scheduler& scheduler, Node& running) noexcept
      : ExecutionLink{running, std::exchange(scheduler.execution, this)}, scheduler_(scheduler) {
    SCENEFLOW_ASSERT(scheduler.in_step(), "a node's code runs inside a step");
    running.pin();
  }
  explicit Execution(Node& running) noexcept : Execution(running.scheduler(), running) {}
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  SCENEFLOW_INLINE ~Execution() { Node::end_execution(scheduler_, node, *this); }

 private:
  Scheduler& scheduler_;
};

template <class Self>
void Node::end_execution(Scheduler& scheduler, Self& node, const ExecutionLink& entry) noexcept {
  SCENEFLOW_ASSERT(scheduler.execution == &entry, "executions end in the reverse of their order");
  SCENEFLOW_ASSERT(node.pins_ > 0, "an execution has a pin");
  scheduler.execution = entry.outer;
  if (scheduler.pending_stops > 0) [[unlikely]] {
    node.after_execution();
  } else if (--node.pins_ == 0) {
    node.dispose();
  }
}

template <class Self>
void Node::stop_as(Self& node) noexcept {
  Scheduler& scheduler = node.scheduler();
  SCENEFLOW_ASSERT(scheduler.in_step(), "a node stops inside a step");
  if (node.life_ < Life::stopping_children) [[likely]] {
    // This call takes over the pin that the node has on itself.
    if (node.life_ == Life::stop_pending) --scheduler.pending_stops;
    node.move_on_to(Life::stopping_children);
  } else {
    node.pin();
  }
  const ExecutionLink entry{node, scheduler.execution};
  scheduler.execution = &entry;
  node.stop_waiting();
  if (node.youngest_ != nullptr) node.stop_children();
  if (node.life_ == Life::stopping_children) [[likely]] {
    node.move_on_to(Life::cleaning_up);
    node.clean_up();
  }
  if (node.life_ == Life::cleaning_up) [[likely]] {
    SCENEFLOW_ASSERT(node.youngest_ == nullptr && !node.linked(), "a clean-up starts nothing");
    node.move_on_to(Life::stopped);
    node.announce_end();
  }
  end_execution(scheduler, node, entry);
}

}  // namespace sceneflow::detail

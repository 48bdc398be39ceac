#include "command/command_node.hpp"

namespace sceneflow::detail {

std::size_t Node::validate() const noexcept {
  SCENEFLOW_ASSERT(life_ == Life::running, "between steps, a node in the tree is running");
  SCENEFLOW_ASSERT(paused() || !scheduler().paused(), "a machine's pause reaches all its nodes");
  SCENEFLOW_ASSERT(!woken() || paused(), "between steps, only a paused node waits for its turn");
  if (waits_for_timer()) {
    const bool is_due = (wait_ == Wait::timer ? scheduler().deadline_of(due_) : due_) != never;
    SCENEFLOW_ASSERT(linked() == (is_due && !paused()), "a timer is queued while its clock runs");
  } else if (wait_ == Wait::event) {
    SCENEFLOW_ASSERT(linked() == !paused(), "a node listens for events unless it is paused");
  } else {
    const bool is_listed =
        waits_for_frame() || (!woken() && (wait_ == Wait::command || wait_ == Wait::drain));
    SCENEFLOW_ASSERT(linked() == is_listed, "a node is in the list of what it waits for");
  }

  std::size_t seen = 1 + validate_inside();
  std::size_t pins = 1;
  const Node* younger = nullptr;
  for (const Node* child = youngest_; child != nullptr;
       younger = std::exchange(child, child->older_)) {
    SCENEFLOW_ASSERT(child->parent_ == this && child->younger_ == younger,
                     "a parent and its children point at each other");
    if (child->life_ >= Life::stopped) {
      SCENEFLOW_ASSERT(child->as_command().status() == RunStatus::faulted,
                       "a child that has stopped stays only for its fault");
      continue;
    }
    SCENEFLOW_ASSERT(child->pauses_ == pauses_ || child->pauses_ + 1 == pauses_,
                     "a child is paused with its parent, unless it is exempt from a suspension");
    seen += child->validate();
    ++pins;
  }
  SCENEFLOW_ASSERT(pins_ >= pins, "a node is pinned by itself and by each child");
  return seen;
}

}  // namespace sceneflow::detail

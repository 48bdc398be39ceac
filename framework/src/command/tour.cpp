#include "command/tour.hpp"

namespace sceneflow::detail {

void Tour::stop_afterwards(Node& node) noexcept {
  if (!try_allocating([&] { ended_.push_back(&node); })) return scheduler().on_out_of_memory();
  node.pin();
}

void Tour::cut_short(const Scheduler& scheduler) noexcept {
  for (const ExecutionLink* at = scheduler.execution; at != nullptr; at = at->outer) {
    if (at->node.kind() != Kind::tour) continue;
    auto& tour = static_cast<Tour&>(at->node);
    if (tour.kept_ != nullptr) continue;
    tour.is_over_ = true;
    tour.kept_ = tour.current;
    tour.kept_->pin();
  }
}

void Tour::stop_ended() noexcept {
  for (Node* node : ended_) {
    const Execution last{*node};  // its end stops the node, unless other code of that still runs
    node->unpin();
  }
}

}  // namespace sceneflow::detail

#pragma once

#include "command/node.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {

/// Keeps a machine's tree in shape while the game's code is called on its nodes, one after the
/// other. Every node counts as executing meanwhile, so one that ends stops when the tour is over.
/// Only the end of the whole machine cannot wait.
class SCENEFLOW_API Tour final : public Node {
 public:
  explicit Tour(Host& host) noexcept
      : Node(host, Kind::tour), step_(host.scheduler), ended_(host.scheduler.pool()) {
    execution_.emplace(*this);
  }
  Tour(const Tour&) = delete;
  Tour& operator=(const Tour&) = delete;
  ~Tour() {
    execution_.reset();
    if (!ended_.empty()) stop_ended();
  }

  void stop_afterwards(Node& node) noexcept;

 private:
  void stop_ended() noexcept;
  void dispose() noexcept override {}  // it lies on the stack, and keeps its own pin

  Scheduler::Step step_;
  ScratchList<Node*> ended_;
  std::optional<Execution> execution_;
};

}  // namespace sceneflow::detail

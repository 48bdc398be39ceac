#pragma once

#include "command/execution.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {

/// Keeps a machine's tree in shape while the game's code is called on its nodes, one after the
/// other. Every node counts as executing meanwhile, so one that ends stops when the tour is over.
/// Only the end of the whole machine cannot wait.
class SCENEFLOW_API Tour final : public Node {
 public:
  /// `is_over` is set if the tour is cut short.
  Tour(Host& host, bool& is_over) noexcept
      : Node(host, Kind::tour),
        is_over_(is_over),
        step_(host.scheduler),
        ended_(host.scheduler.pool()) {
    execution_.emplace(*this);
  }
  Tour(const Tour&) = delete;
  Tour& operator=(const Tour&) = delete;
  ~Tour() {
    execution_.reset();
    if (!ended_.empty()) stop_ended();
    if (kept_ != nullptr) kept_->unpin();
  }

  void stop_afterwards(Node& node) noexcept;

  /// The machine is ending for good, so each of its tours keeps the memory that is in use.
  static void cut_short(const Scheduler& scheduler) noexcept;

  /// The node whose command or resource the game is being given.
  Node* current = this;

 private:
  void stop_ended() noexcept;
  void dispose() noexcept override {}  // it lies on the stack, and keeps its own pin

  bool& is_over_;
  Scheduler::Step step_;
  ScratchList<Node*> ended_;
  Node* kept_ = nullptr;
  std::optional<Execution> execution_;
};

}  // namespace sceneflow::detail

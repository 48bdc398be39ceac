#pragma once

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/machine_ref.hpp>

#include "machine/chart.hpp"

namespace sceneflow::detail {

/// What a `StateMachine` is a handle to: a scheduler and the outermost chart, in one block.
class SCENEFLOW_API Machine final : public SchedulerOwner {
 public:
  /// The machine lasts as long as its chart is retained.
  static Chart& make(LoopCore& loop, const SharedDefinition& definition, void* controller,
                     const MachineOptions& options);
  /// The same for one whose states are added as commands are applied.
  static Chart& make_flowless(LoopCore& loop, const TypeId& controller_type, void* controller,
                              const MachineOptions& options);

  Machine(LoopCore& loop, const SharedDefinition& definition, void* controller,
          const MachineOptions& options);
  SCENEFLOW_INLINE ~Machine() = default;

  [[nodiscard]] Chart& chart() noexcept { return chart_; }

  void shut_down() noexcept override;

 private:
  class Outermost final : public Chart {
   public:
    Outermost(Scheduler& shared, const SharedDefinition& flow, void* game) noexcept
        : Chart(shared, flow, game, false) {}

   private:
    Delivery send(const Event& event) override;
    void on_memory_kept(Node& node) noexcept override;
    void destroy() noexcept override { scheduler.release(); }
  };

  bool do_next_work() override;
  void for_each_node(NodeVisitor visit) override { chart_.for_each_node(visit); }
  void abort(const Outcome& fault) noexcept override;
  void on_paused(bool paused) override;
  void on_drained() noexcept override;
  void on_context_lost() noexcept override;
  std::size_t validate() noexcept override { return chart_.validate(); }
  void destroy() noexcept override;

  Scheduler scheduler_;
  Outermost chart_;
};

/// The chart that a reference stands for. One that was moved from is refused.
inline Chart& chart_of(const MachineRef& machine) {
  Host* host = Access::impl(machine);
  if (host == nullptr) refuse("this machine has been moved from");
  return static_cast<Chart&>(*host);
}

/// For a machine without a flow: the state that is named after a command.
const CompiledState& state_named(Chart& outermost, std::string_view name);

}  // namespace sceneflow::detail

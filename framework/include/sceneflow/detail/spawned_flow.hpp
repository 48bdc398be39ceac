#pragma once

#include <memory>
#include <optional>
#include <utility>

#include <sceneflow/command.hpp>
#include <sceneflow/flow.hpp>

namespace sceneflow::detail {

/// A machine that is to run inside that of `command`. Until it is started it acts as a stopped one.
SCENEFLOW_API MachineRef make_spawned_machine(CommandNode& command, const AnyFlow& flow,
                                              void* controller);
SCENEFLOW_API void start_spawned_machine(CommandNode& command, const MachineRef& machine);
SCENEFLOW_API Delivery send_up_from(CommandNode& command, const Event& event);

/// The command behind `spawn_flow`. `Held` is the flow's controller `D`, or a reference to it.
template <class C, class D, class Held>
class SpawnedFlow final : public Command<C> {
 public:
  /// Puts its machine into `made`.
  SpawnedFlow(CommandNode& owner, const AnyFlow& flow, Held&& held, std::optional<MachineRef>& made)
      : held_(std::forward<Held>(held)),
        machine_(made.emplace(make_spawned_machine(owner, flow, std::addressof<D>(held_)))) {}

 private:
  void on_start() override { start_spawned_machine(command_node_of(*this), machine_); }

  Held held_;
  MachineRef machine_;
};

}  // namespace sceneflow::detail

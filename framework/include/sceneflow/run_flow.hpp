#pragma once

#include <utility>

#include <sceneflow/command.hpp>
#include <sceneflow/flow.hpp>

namespace sceneflow {
namespace detail {
SCENEFLOW_API void start_inner_flow(CommandNode& command, const AnyFlow& flow);
}

/// Runs a flow as a state or a subcommand, on its owner's clock and controller. The inner flow gets
/// the owner's events, and its outcome is this command's.
template <class C>
class RunFlow final : public Command<C> {
 public:
  /// Each start of the command runs `flow` afresh.
  explicit RunFlow(Flow<C> flow) noexcept : flow_(std::move(flow)) {}

 private:
  void on_start() override { detail::start_inner_flow(detail::command_node_of(*this), flow_); }

  Flow<C> flow_;
};

}  // namespace sceneflow

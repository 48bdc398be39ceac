// `apply_state<S>` and `execute<S>`.

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/machine_ref.hpp>

#include "command/unstarted.hpp"
#include "core/names.hpp"
#include "machine/life_cycle.hpp"
#include "machine/machine.hpp"
#include "machine/replaced_flows.hpp"
#include "machine/state_node.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// The command of a call that may be queued, if the call has one.
class Prepared {
 public:
  Prepared(Chart& chart, const Recipe* recipe)
      : chart_(chart), command_(recipe != nullptr ? construct(chart, *recipe) : Unstarted{}) {}

  [[nodiscard]] Chart& chart() const { return *chart_; }
  [[nodiscard]] const Handle& handle() const { return command_.handle; }
  [[nodiscard]] CommandNode* node() const {
    return handle().status() == RunStatus::running ? Access::impl(handle()) : nullptr;
  }

 private:
  /// The constructor counts as this machine's code, so that a machine among the members is noted.
  static Unstarted construct(Chart& chart, const Recipe& recipe) {
    LoopClient*& running = chart.scheduler.loop.running_client;
    const Rollback restore{[&running, outer = running] { running = outer; }};
    if (running == nullptr) running = &chart.scheduler;
    return Unstarted{CommandNode::create(chart, recipe)};
  }

  Retained<Chart> chart_;
  Unstarted command_;
};

const CompiledState& only_state_running(const Table& table, const CommandType& type) {
  const auto call = [&] { return "apply_state<" + std::string{type.id.short_name()} + ">: "; };
  const CompiledState* found = nullptr;
  for (const CompiledState& compiled : table.states()) {
    const std::optional<CommandSpec>& command = compiled.model->command;
    if (!command || command->type->id != type.id) continue;
    if (found != nullptr) {
      refuse(call() + "both " + in_quotes(found->name) + " and " + in_quotes(compiled.name) +
             " run that command; name the state instead");
    }
    found = &compiled;
  }
  if (found == nullptr) refuse(call() + "no state of the flow runs that command");
  return *found;
}

void check_controller(const char* call, const Chart& chart, const CommandType& type,
                      const TypeId& controller) {
  const TypeId* own = chart.definition()->model.controller;
  if (own == nullptr || *own == controller) return;
  refuse(std::string{call} + '<' + std::string{type.id.short_name()} +
         ">: this command is for another controller type than this machine");
}

}  // namespace
}  // namespace detail

using detail::Chart;
using detail::Prepared;

bool MachineRef::has_flow() const { return detail::has_flow(detail::chart_of(*this)); }

void MachineRef::apply_command(const detail::CommandType& type, const detail::TypeId& controller,
                               const detail::Recipe* recipe) const {
  Chart& chart = detail::chart_of(*this);
  detail::check_controller("apply_state", chart, type, controller);
  const std::string_view name =
      has_flow() ? detail::only_state_running(chart.table(), type).name : type.id.short_name();
  if (!has_flow() && recipe == nullptr) {
    detail::refuse("apply_state<" + std::string{name} + ">: the command needs arguments");
  }
  if (chart.scheduler.dead()) return;
  chart.scheduler.call([prepared = Prepared{chart, recipe}, target = detail::EventName{name}] {
    Chart& flow = prepared.chart();
    if (!detail::has_flow(flow)) {
      return go_to(flow, state_named(flow, target.view()), prepared.node());
    }
    const detail::StateId id = flow.definition()->index.find(target.view());
    if (id != detail::no_state) go_to(flow, flow.table()[id], prepared.node());
  });
}

Handle MachineRef::execute_command(const detail::TypeId& controller,
                                   const detail::Recipe& recipe) const {
  Chart& chart = detail::chart_of(*this);
  detail::check_controller("execute", chart, recipe.type, controller);
  if (chart.scheduler.dead()) return {};
  Prepared command{chart, &recipe};  // from here on, this object may have been destroyed
  Handle handle = command.handle();
  if (chart.phase == Chart::Phase::idle) MachineRef{chart}.start();
  chart.scheduler.call([prepared = std::move(command)] {
    Chart& flow = prepared.chart();
    if (detail::CommandNode* node = prepared.node(); node != nullptr && flow.running()) {
      detail::Activation* state = &flow.root.first_leaf();
      while (state->is_dormant() && state->parent != nullptr) state = state->parent;
      node->start(flow.node_of(*state), detail::Role::subcommand);
    }
  });
  return handle;
}

}  // namespace sceneflow

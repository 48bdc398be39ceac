#include "quest/commands.hpp"

#include <sceneflow/command.hpp>
#include <sceneflow/detail/make_command.hpp>

#include "core/args_node.hpp"
#include "expression/placeholders.hpp"
#include "machine/inner_flows.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

struct AnyController {};

/// As `RunFlow`, but the inner flow's variables begin with other values.
class RunFlowWithArgs final : public Command<AnyController> {
 public:
  RunFlowWithArgs(SharedDefinition flow, Args args) noexcept
      : flow_(std::move(flow)), args_(std::move(args)) {}

 private:
  void on_start() override {
    std::vector<Value> values = flow_->model.first_values;
    for (const Args& entry : node_of(args_).items) {
      const VariableId id = flow_->model.find_variable(entry.key());
      const ValueType type = flow_->model.variables[id].type;
      std::optional<Value> value = parse_value(node_of(entry).text, type);
      if (!value) return finish(fault(Errc::limit, describe(entry) + " is " + limit_of(type)));
      values[id] = std::move(*value);
    }
    start_inner_flow(command_node_of(*this), flow_,
                     [&](Chart& inner) { inner.part<Variables>().values = std::move(values); });
  }

  SharedDefinition flow_;
  Args args_;
};

}  // namespace

CommandSpec with_variables(CommandSpec command, std::function<CommandSpec(const Args&)> make) {
  if (has_placeholders(command.args)) command.remake = std::move(make);
  return command;
}

CommandSpec with_first_values(CommandSpec run_flow, Args args) {
  if (args.empty() || !run_flow.flow) return run_flow;
  const auto make = [flow = run_flow.flow](const Args& values) {
    return make_command<AnyController, RunFlowWithArgs>(flow, values);
  };
  CommandSpec spec = make(args);
  spec.name = std::move(run_flow.name);
  spec.flow = std::move(run_flow.flow);
  spec.flow_file = std::move(run_flow.flow_file);
  spec.success_event = std::move(run_flow.success_event);
  spec.args = std::move(args);
  return with_variables(std::move(spec), make);
}

}  // namespace sceneflow::detail

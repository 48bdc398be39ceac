#include "script/step_targets.hpp"

#include <map>

#include "command/command_node.hpp"
#include "introspect/view_queries.hpp"
#include "quest/commands.hpp"

namespace sceneflow::detail {
namespace {

class TargetList {
 public:
  explicit TargetList(const FlowView& flow) {
    for (const CompiledState* state : active_states(flow)) ++states_named_[state->name];
    add(flow.root);
  }

  std::vector<StepTarget> targets;

 private:
  void add(const StateView& view) {
    const std::string_view name = view.state->name;
    // Of two states with one name, a step means the outermost flow's.
    const int others = states_named_[name] - (view.suspended ? 0 : 1);
    const bool can_be_named = !name.empty() && (view.suspended ? owners_.empty() && others == 0
                                                               : owners_.empty() || others == 0);
    owners_.push_back(view.state);
    for (const CommandView* command : commands_of(view)) {
      const std::size_t at = targets.size();
      add(*command);
      if (command->decides_state && !command->suspended && can_be_named) targets[at].name = name;
    }
    owners_.pop_back();
    for (const StateView& child : view.children) add(child);
  }

  /// Below a suspended command, a modal may go on.
  void add(const CommandView& command) {
    if (!command.suspended) add_target(command);
    for (const CommandView* below : subcommands_of(command)) add(*below);
    for (const FlowView& inner : command.inner_flow) add(inner.root);
  }

  void add_target(const CommandView& command) {
    const int number = ++commands_named_[command.name];
    const std::string name{command.name};
    const std::string full_name = name + '#' + std::to_string(number);
    const bool is_ambiguous = number > 1 || states_named_.contains(name);
    targets.push_back({&command, is_ambiguous ? full_name : name, full_name, owners_});
  }

  std::map<std::string_view, int> states_named_;
  std::map<std::string_view, int> commands_named_;
  std::vector<const CompiledState*> owners_;  // of the command that is being added
};

CommandNode* find_target(const FlowView& view, const std::string& name) {
  for (const StepTarget& target : step_targets(view)) {
    if (target.name == name || target.full_name == name || target.full_name == name + "#1") {
      return target.command->node;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<StepTarget> step_targets(const FlowView& flow) { return TargetList{flow}.targets; }

bool end_target(const MachineRef& machine, const std::string& name, const Outcome& outcome) {
  if (!name.empty() && force_outcome(machine, name, outcome)) return true;
  CommandNode* command = find_target(inspect(machine), name);
  if (command != nullptr) force_outcome(*command, outcome);
  return command != nullptr;
}

std::optional<StepTarget> script_of_state(const FlowView& flow, const std::string& name) {
  for (const StepTarget& target : step_targets(flow)) {
    const bool is_meant = target.name == name && target.states.back()->name == name;
    if (is_meant && is_script(*target.command->type)) return target;
  }
  return std::nullopt;
}

Handle skip_target(const MachineRef& machine, const std::string& name) {
  CommandNode* command = find_target(inspect(machine), name);
  return command != nullptr ? Access::make<Handle>(*command) : Handle{};
}

}  // namespace sceneflow::detail

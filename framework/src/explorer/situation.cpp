#include "explorer/situation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "introspect/variable_view.hpp"
#include "introspect/view_queries.hpp"
#include "quest/commands.hpp"
#include "script/step_targets.hpp"

namespace sceneflow::detail::exploring {
namespace {

using CommandSet = std::set<const CommandView*>;

void add_routed(const StateView& view, bool is_routed, CommandSet& routed);

void add_routed(const CommandView& command, bool is_routed, CommandSet& routed) {
  if (is_routed) routed.insert(&command);
  for (const CommandView& child : command.children) add_routed(child, is_routed, routed);
  for (const FlowView& inner : command.inner_flow) add_routed(inner.root, is_routed, routed);
}

/// Collects the commands that have a fault route above them. A flow that is in a top-level final
/// state takes none of its routes any more.
void add_routed(const StateView& view, bool is_routed, CommandSet& routed) {
  const bool is_ending = view.state->model->ends_the_flow() || is_in_final_state(view);
  is_routed = is_routed || (!is_ending && !view.state->rules(Topic::fault).empty());
  for (const CommandView& command : view.commands) add_routed(command, is_routed, routed);
  for (const StateView& child : view.children) add_routed(child, is_routed, routed);
}

void add_innermost(const StateView& view, const std::string& path,
                   std::vector<std::string>& names) {
  if (view.suspended) return;
  const std::size_t before = names.size();
  const std::string_view name = view.state->name;
  for (const CommandView& command : view.commands) {
    for (const FlowView& inner : command.inner_flow) {
      add_innermost(inner.root, path_to(path, name.empty() ? command.name : name), names);
    }
  }
  for (const StateView& child : view.children) add_innermost(child, path, names);
  if (names.size() == before && !name.empty()) names.push_back(path_to(path, name));
}

/// A counter or a text that grows must not make endless situations.
std::string roughly(const Value& value) {
  if (value.type == ValueType::text) return value.text.substr(0, 32);
  const double amount =
      value.type == ValueType::number ? value.number : static_cast<double>(value.whole);
  return std::to_string(static_cast<int>(std::clamp(amount, -1.0, 20.0)));
}

/// Three flags as one letter.
char letter_for(bool first, bool second, bool third) {
  return static_cast<char>('a' + (first ? 1 : 0) + (second ? 2 : 0) + (third ? 4 : 0));
}

}  // namespace

std::string signature_of(const TestDriver& driver, const FlowView& view, const FlowIndex& flows) {
  std::string signature;
  // The number of commands of one name is left out, or a spawner would make endless situations.
  std::set<std::string_view> names;
  const auto add_state = [&](const FlowView& flow, const StateView& state) {
    const FlowIndex::Entry* entry = flows.find(*flow.definition);
    signature += std::to_string((entry != nullptr ? entry->first_state : 0) + state.state->id);
    signature += letter_for(state.suspended, state.succeeded, state.exiting);
    return !state.suspended;
  };
  const auto add_command = [&](const CommandView& command) {
    if (!command.is_helper()) names.insert(command.name);
    if (command.wait.kind == WaitKind::event) names.insert(command.wait.event.name);
  };
  visit_view(view, add_state, add_command);
  signature +=
      letter_for(driver.next_deadline() != never, driver.needs_frame(), driver.is_pausing());
  for (const std::string_view name : names) (signature += name) += '\n';
  for (const VariableView& variable : variables_in(driver.machine()))
    (signature += roughly(variable.value)) += '\n';
  return signature;
}

std::vector<ActiveFlow> active_flows(const FlowView& view) {
  std::vector<ActiveFlow> flows;
  std::map<const FlowView*, std::size_t> positions;
  const auto add = [&](const FlowView& flow, const StateView& state) {
    if (state.suspended) return false;
    const auto [position, is_new] = positions.emplace(&flow, flows.size());
    if (is_new) flows.push_back({flow.definition, {}});
    flows[position->second].states.push_back(state.state->id);
    return true;
  };
  visit_view(view, add, [](const CommandView& /*command*/) {});
  return flows;
}

std::vector<std::string> innermost_states(const FlowView& view) {
  std::vector<std::string> names;
  add_innermost(view.root, {}, names);
  return names;
}

std::vector<EventPattern> events_of_commands(const FlowView& view) {
  std::vector<EventPattern> events;
  const auto is_awake = [](const FlowView& /*flow*/, const StateView& state) {
    return !state.suspended;
  };
  visit_view(view, is_awake, [&](const CommandView& command) {
    if (command.wait.kind == WaitKind::event) events.push_back(command.wait.event);
  });
  return events;
}

std::vector<Duration> timers_of(const FlowView& view) {
  std::vector<Duration> timers;
  const auto add = [&](Duration left) {
    if (left > Duration::zero()) timers.push_back(left);
  };
  const auto add_state = [&](const FlowView& /*flow*/, const StateView& state) {
    if (!state.suspended && state.next_timer != never) add(state.next_timer);
    return !state.suspended;
  };
  visit_view(view, add_state, [&](const CommandView& command) {
    if (command.wait.kind == WaitKind::timer) add(command.wait.time_left);
  });
  return timers;
}

bool RunningCommand::lies_within(const CompiledState& ancestor) const {
  return std::ranges::any_of(states, [&](const CompiledState* state) {
    while (state != nullptr && state != &ancestor) state = state->parent;
    return state != nullptr;
  });
}

std::vector<RunningCommand> running_commands(const FlowView& view) {
  CommandSet routed;
  add_routed(view.root, false, routed);
  std::vector<RunningCommand> commands;
  for (StepTarget& target : step_targets(view)) {
    commands.push_back({std::move(target.name), std::move(target.states),
                        routed.contains(target.command),
                        !target.command->inner_flow.empty() || is_script(*target.command->type)});
  }
  return commands;
}

bool is_in_final_state(const StateView& root) {
  return !root.children.empty() && root.children.front().state->model->ends_the_flow();
}

bool ends_by_script(const StateView& root) {
  const CommandSpec* own = is_in_final_state(root) ? root.children.front().state->command : nullptr;
  return own != nullptr && own->script;
}

}  // namespace sceneflow::detail::exploring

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

/// In its own flow.
template <class Visitor>
void for_each_open_modal(const CommandView& command, const Visitor& visit) {
  if (command.modal && !command.suspended) visit(command);
  for (const CommandView& child : command.children) for_each_open_modal(child, visit);
}

void add_innermost(const StateView& view, const std::string& path,
                   std::vector<std::string>& names) {
  const std::size_t before = names.size();
  const std::string_view name = view.state->name;
  bool has_open_modal = false;
  for (const CommandView& command : view.commands) {
    const auto add_flow_of = [&](const CommandView& owner) {
      has_open_modal = has_open_modal || owner.modal;
      for (const FlowView& inner : owner.inner_flow) {
        if (inner.deaf) continue;
        add_innermost(inner.root, path_to(path, name.empty() ? command.name : name), names);
      }
    };
    add_flow_of(command);
    for_each_open_modal(command, add_flow_of);
  }
  for (const StateView& child : view.children) add_innermost(child, path, names);
  if (names.size() == before && !name.empty() && (!view.suspended || has_open_modal)) {
    names.push_back(path_to(path, name));
  }
}

/// A counter or a text that grows must not make endless situations.
std::string roughly(const Value& value) {
  if (value.type == ValueType::text) return value.text.substr(0, 32);
  const double amount =
      value.type == ValueType::number ? value.number : static_cast<double>(value.whole);
  return std::to_string(static_cast<int>(std::clamp(amount, -1.0, 20.0)));
}

/// Some flags as one letter.
char letter_for(std::initializer_list<bool> flags) {
  unsigned bits = 0;
  for (const bool flag : flags) bits = 2 * bits + (flag ? 1 : 0);
  return static_cast<char>('A' + bits);
}

/// The signature of one flow. How many there are of one command or of one inner flow is left out,
/// or a spawner would make endless situations.
class Signature {
 public:
  Signature(const FlowView& flow, const FlowIndex& flows) : flows_(flows) {
    const FlowIndex::Entry* entry = flows.find(*flow.definition);
    text = entry != nullptr ? std::to_string(entry->first_state) : "?";
    text += letter_for({flow.spawned, flow.deaf});
    add(flow.root);
    for (const std::string& part : parts_) (text += part) += '\n';
  }

  std::string text;

 private:
  /// A dialog that opens itself again and again is no news.
  static constexpr int most_modals = 3;

  void add(const StateView& view) {
    text += std::to_string(view.state->id);
    text +=
        letter_for({view.suspended, view.covered, view.under_modal, view.succeeded, view.exiting});
    if (view.waiting != nullptr) text += std::to_string(view.waiting->number) + '>';
    for (const CommandView& command : view.commands) add(command, 0);
    for (const StateView& child : view.children) add(child);
  }

  void add(const CommandView& command, int modals) {
    modals = std::min(modals + (command.modal ? 1 : 0), most_modals);
    const auto add_part = [&](char kind, std::string_view name) {
      const char flags = letter_for({command.suspended, command.deaf});
      parts_.insert(std::string{kind, flags, static_cast<char>('0' + modals)}.append(name));
    };
    if (!command.is_helper()) add_part('c', command.name);
    if (!command.step.empty()) add_part('s', command.step);
    if (command.wait.kind == WaitKind::event) add_part('e', command.wait.event.name);
    if (is_for_outside(command.wait)) add_part('o', {});
    for (const FlowView& inner : command.inner_flow) {
      add_part('f', Signature{inner, flows_}.text + ')');
    }
    for (const CommandView& child : command.children) add(child, modals);
  }

  const FlowIndex& flows_;
  std::set<std::string> parts_;
};

}  // namespace

std::string signature_of(const TestDriver& driver, const FlowView& view, const FlowIndex& flows) {
  std::string signature = Signature{view, flows}.text;
  signature +=
      letter_for({driver.next_deadline() != never, driver.needs_frame(), driver.is_pausing()});
  for (const VariableView& variable : variables_in(driver.machine())) {
    (signature += roughly(variable.value)) += '\n';
  }
  return signature;
}

std::vector<ActiveFlow> active_flows(const FlowView& view) {
  std::vector<ActiveFlow> flows;
  std::map<const FlowView*, std::size_t> positions;
  const auto add = [&](const FlowView& flow, const StateView& state) {
    if (state.suspended) return true;  // a modal over it may run a flow
    const auto [position, is_new] = positions.emplace(&flow, flows.size());
    if (is_new) flows.push_back({flow.definition, {}, flow.deaf});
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
  visit_commands(view, [&](const CommandView& command) {
    if (command.wait.kind == WaitKind::event && command.hears_events()) {
      events.push_back(command.wait.event);
    }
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
    return true;
  };
  visit_view(view, add_state, [&](const CommandView& command) {
    if (command.wait.kind == WaitKind::timer && !command.suspended) add(command.wait.time_left);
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

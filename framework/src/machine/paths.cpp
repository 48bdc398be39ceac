#include "machine/paths.hpp"

#include "core/names.hpp"
#include "flow/declarations.hpp"
#include "machine/inner_flows.hpp"
#include "machine/state_node.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

/// Unlike `Chart::find`, this finds a suspended state too.
Activation* activation_of(Chart* chart, StateId id) {
  if (chart == nullptr || chart->phase == Chart::Phase::idle) return nullptr;
  for (Activation* at = chart->root.child; at != nullptr;) {
    if (at->compiled->id == id) return at->left ? nullptr : at;
    at = at->compiled->contains(id) ? at->child : at->next;
  }
  return nullptr;
}

/// The flow that a path leads into, and what is left of the path there.
struct PathEnd {
  const Definition* flow;
  Chart* chart;
  std::string_view name;
  bool is_dormant = false;  // a state on the way is

  /// A state's name may have a slash itself.
  bool descend() {
    for (std::size_t slash = name.find('/'); slash != name.npos;
         slash = name.find('/', slash + 1)) {
      const StateId id = flow->index.find(name.substr(0, slash));
      const CommandSpec* spec = id != no_state ? flow->table[id].command : nullptr;
      if (spec == nullptr || !spec->flow) continue;
      const Activation* state = activation_of(chart, id);
      const CommandNode* command = state != nullptr && state->node != nullptr
                                       ? state->node->command(CommandSlot::own)
                                       : nullptr;
      is_dormant = is_dormant || (state != nullptr && state->is_dormant());
      chart = command != nullptr ? inner_chart(*command) : nullptr;
      flow = chart != nullptr ? chart->definition().get() : spec->flow.get();
      name.remove_prefix(slash + 1);
      return true;
    }
    return false;
  }

  StateId descend_to_state() {
    while (flow->index.find(name) == no_state) {
      if (!descend()) return no_state;
    }
    return flow->index.find(name);
  }

  /// Why the path goes no further.
  [[nodiscard]] std::string dead_end() const {
    const std::string_view state = name.substr(0, name.find('/'));
    if (flow->index.find(state) != no_state) {
      return "the state " + in_quotes(state) + " runs no flow";
    }
    const auto has_it = [&](const Definition& inner) {
      return inner.index.find(state) != no_state;
    };
    return hint_at_inner_flow("state", has_it).value_or(flow->index.unknown(state));
  }

  /// For a name that only lacks the state which runs its flow.
  [[nodiscard]] std::optional<std::string> hint_at_inner_flow(
      const std::string& what, FunctionRef<bool(const Definition&)> has_it) const {
    for (const CompiledState& state : flow->table.states()) {
      if (state.parent == nullptr || !state.command || !state.command->flow) continue;
      if (!has_it(*state.command->flow)) continue;
      return "there is no " + what + ' ' + in_quotes(name) + "; did you mean " +
             in_quotes(std::string{state.name} + '/' + std::string{name}) + '?';
    }
    return std::nullopt;
  }
};

Result<VariablePlace> variable_at(PathEnd end) {
  while (end.name.find('/') != end.name.npos) {
    if (!end.descend()) return Result<VariablePlace>{failure(end.dead_end())};
  }
  const Model& model = end.flow->model;
  const VariableId id = model.find_variable(end.name);
  if (id != no_variable) return {VariablePlace{&model, end.chart, id}, {}};
  const auto has_it = [&](const Definition& inner) {
    return inner.model.find_variable(end.name) != no_variable;
  };
  return Result<VariablePlace>{failure(
      end.hint_at_inner_flow("variable", has_it).value_or(unknown_variable(model, end.name)))};
}

}  // namespace

const Value& VariablePlace::value() const noexcept {
  return chart != nullptr ? variables_of(*chart)[id] : flow->first_values[id];
}

Result<VariablePlace> locate_variable(Chart& chart, std::string_view path) {
  return variable_at({chart.definition().get(), &chart, path});
}

Result<VariablePlace> locate_variable(const Definition& flow, std::string_view path) {
  return variable_at({&flow, nullptr, path});
}

Result<StatePlace> locate_state(Chart& chart, std::string_view path) {
  PathEnd end{chart.definition().get(), &chart, path};
  const StateId id = end.descend_to_state();
  if (id == no_state) return Result<StatePlace>{failure(end.dead_end())};
  Activation* found = activation_of(end.chart, id);
  return {StatePlace{found, found != nullptr && !found->is_dormant() && !end.is_dormant}, {}};
}

Result<const CompiledState*> locate_state(const Definition& flow, std::string_view path) {
  PathEnd end{&flow, nullptr, path};
  const StateId id = end.descend_to_state();
  if (id == no_state) return Result<const CompiledState*>{failure(end.dead_end())};
  return {&end.flow->table[id], {}};
}

std::optional<std::string> path_to(const Chart& flow, const Chart& top) {
  std::string path;
  for (const Chart* at = &flow; at != &top; at = &chart_of(*at->owner())) {
    if (at->owner() == nullptr) return std::nullopt;
    const CommandNode& command = at->owner()->parent()->as_command();
    if (command.role() != Role::top || CommandSlot{command.position()} != CommandSlot::own) {
      return std::nullopt;
    }
    const CompiledState& state = *static_cast<StateNode*>(command.parent())->state()->compiled;
    if (state.parent == nullptr || state.command == nullptr || !state.command->flow) {
      return std::nullopt;
    }
    path.insert(0, std::string{state.name} + '/');
  }
  return path;
}

}  // namespace sceneflow::detail

#include "explorer/flow_index.hpp"

#include <algorithm>

#include "explorer/traps.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// A game that makes up its flows must not keep the search going for ever.
constexpr std::size_t most_flows_met = 64;

bool are_alike(const Model& left, const Model& right) {
  const auto same_target = [](const Target& one, const Target& other) {
    return one.state.id == other.state.id;
  };
  const auto same_transition = [&](const Transition& one, const Transition& other) {
    return one.number == other.number && one.trigger == other.trigger && one.move == other.move &&
           std::ranges::equal(one.events, other.events, {}, &EventSpec::name, &EventSpec::name) &&
           std::ranges::equal(one.targets, other.targets, same_target);
  };
  const auto same_state = [&](const State& one, const State& other) {
    return one.name == other.name && one.parent == other.parent &&
           std::ranges::equal(one.transitions, other.transitions, same_transition);
  };
  return left.name == right.name && std::ranges::equal(left.states, right.states, same_state);
}

bool is_stubbed(const ExplorerSettings& settings, const State& state, const CommandSpec& command) {
  const bool is_own = state.command && &command == &*state.command;
  const auto is_for_its_state = [&](const auto& stub) { return stub.first == state.name; };
  const auto is_for_its_type = [&](const TypeStub& stub) { return *stub.type == command.type->id; };
  return (is_own && std::ranges::any_of(settings.stubs, is_for_its_state)) ||
         std::ranges::any_of(settings.type_stubs, is_for_its_type);
}

}  // namespace

FlowIndex::FlowIndex(const ExplorerSettings& settings) : settings_(settings) {
  add(definition_of(settings.flow), {});
}

const FlowIndex::Entry* FlowIndex::find(const Definition& flow) const {
  const auto found = positions_.find(&flow);
  const bool is_known = found != positions_.end() && !found->second.flow.expired();
  return is_known ? &flows_[found->second.index] : nullptr;
}

const FlowIndex::Entry* FlowIndex::meet(const Chart& flow) {
  const SharedDefinition& definition = shared_definition(flow);
  if (const Entry* known = find(*definition)) return known;
  std::erase_if(positions_, [](const auto& each) { return each.second.flow.expired(); });
  const auto alike = std::ranges::find_if(flows_, [&](const Entry& entry) {
    return are_alike(entry.definition->model, definition->model);
  });
  if (alike != flows_.end()) {
    positions_[definition.get()] = {definition, static_cast<std::size_t>(alike - flows_.begin())};
  } else if (flows_met_ < most_flows_met) {
    ++flows_met_;
    add(definition, path_of(flow));
  }
  return find(*definition);
}

/// The state that runs it, and then the flow's own name or else that of its command.
std::string FlowIndex::path_of(const Chart& flow) const {
  const CommandNode* owner = owner_of(flow);
  if (owner == nullptr) return {};
  const Entry* outer = find(running_definition(flow_of(*owner)));
  std::string path = outer != nullptr ? outer->path : "";
  if (const std::string_view state = state_of(*owner).name; !state.empty()) {
    path = path_to(path, state);
  }
  const std::string& name = running_definition(flow).model.name;
  return path_to(path, name.empty() ? name_of(*owner) : name);
}

void FlowIndex::add(const SharedDefinition& flow, const std::string& path) {
  if (!positions_.emplace(flow.get(), Position{flow, flows_.size()}).second) return;
  const Entry& entry = flows_.emplace_back(
      Entry{flow, path, state_count_, transitions_.size(), possible_traps(flow->table)});
  has_possible_traps_ = has_possible_traps_ || !entry.possible_traps.empty();
  state_count_ += flow->model.states.size();
  transitions_.resize(transitions_.size() + flow->table.transition_count());

  for (const State& state : flow->model.states) {
    for (const Transition& transition : state.transitions) {
      Edge& edge = transitions_[entry.first_transition + transition.number];
      edge.source = entry.first_state + transition.source;
      for (const Target& target : transition.targets) {
        if (target.state.id != no_state) {
          edge.targets.push_back(entry.first_state + target.state.id);
        }
      }
    }
    for_each_command(state, [&](const CommandSpec& command) {
      if (!command.flow || is_stubbed(settings_, state, command)) return;
      add(command.flow, path_to(path, state.name.empty() ? command.name : state.name));
    });
  }
}

std::string path_to(const std::string& path, std::string_view name) {
  return (path.empty() ? path : path + '/') + std::string{name};
}

}  // namespace sceneflow::detail::exploring

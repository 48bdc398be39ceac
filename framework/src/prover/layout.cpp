#include "prover/layout.hpp"

#include <algorithm>

#include "expression/term.hpp"
#include "files/common/event_prefixes.hpp"
#include "flow/walk.hpp"
#include "machine/state_node.hpp"

namespace sceneflow::detail::proving {
namespace {

/// Visits the names under which an event can be taken: "a.b" has itself, "a" and "*".
void for_each_pattern_of(std::string_view event, const auto& visit) {
  for_each_event_prefix(event, visit);
  visit("*");
}

/// A bare call of the game does nothing in a proof. Any other action may read or change the flow.
bool has_exit_effect(const State& state) {
  return std::ranges::any_of(state.on_exit, [](const Action& action) {
    return action.kind != Action::Kind::call || action.args;
  });
}

/// What the commands of one region's states hold, with all flows inside them. A visitor for `Walk`.
struct CommandFacts {
  void operator()(const Line& line) {
    if (line.kind == Line::Kind::wait_for) events.insert(line.event.name);
  }

  void operator()(const CommandSpec& command) {
    if (!command.flow || !flows.insert(command.flow.get()).second) return;
    for (const State& state : command.flow->model.states) {
      for (const Transition& transition : state.transitions) {
        for (const EventSpec& event : transition.events) events.insert(event.name);
      }
      for (const EventSpec& event : state.defers) events.insert(event.name);
      defers = defers || !state.defers.empty();
      has_exit_effects = has_exit_effects || has_exit_effect(state);
      Walk{*this}.state(state);
    }
  }

  std::set<const Definition*> flows;
  std::set<std::string> events;
  bool defers = false;
  bool has_exit_effects = false;
};

}  // namespace

Layout::Layout(const Definition& outermost)
    : flow(outermost), watchers(outermost.model.variables.size()) {
  add_regions();
  size_ = cell_of(static_cast<VariableId>(flow.model.variables.size()));
  std::vector<CommandFacts> facts(regions.size());
  for (const CompiledState& state : flow.table.states()) {
    look_at(state, region_of(state.id));
    Walk{facts[region_of(state.id)]}.state(*state.model);
  }
  RegionsByEvent listeners;
  for (auto id = static_cast<RegionId>(regions.size()); id-- > 0;) {
    Region& region = regions[id];
    region.is_in_every_step = region.is_in_every_step || facts[id].defers;
    region.has_inert_exit = region.has_inert_exit && !facts[id].has_exit_effects;
    if (id != root_region && !region.has_inert_exit) regions[region.parent].has_inert_exit = false;
    for (const std::string& event : facts[id].events) {
      hearers_[event].insert(id);
      listeners[event].insert(id);
    }
    for (const Definition* inner : facts[id].flows) {
      for (const Variable& variable : inner->model.variables) region.variables[variable.name] = 0;
    }
    for (auto& [name, cell] : region.variables) cell = size_++;
  }
  mark_shared_events(listeners);
}

void Layout::add_regions() {
  using Shape = CompiledState::Shape;
  std::map<StateId, std::vector<RegionId>> by_parent;
  for (const CompiledState& state : flow.table.states()) {
    const RegionId around = state.parent != nullptr ? region_of(state.parent->id) : no_region;
    const auto id = static_cast<RegionId>(regions.size());
    const bool is_region = state.parent == nullptr || (state.parent->shape == Shape::parallel &&
                                                       state.shape != Shape::history);
    regions_of_.push_back(is_region ? id : around);
    if (!is_region) continue;
    regions.push_back({&state, around, id + 1});
    for (RegionId at = around; at != no_region; at = regions[at].parent) regions[at].end = id + 1;
    if (state.parent != nullptr) by_parent[state.parent->id].push_back(id);
  }
  for (auto& [parent, siblings] : by_parent) parallels.push_back(std::move(siblings));
}

void Layout::look_at(const CompiledState& state, RegionId id) {
  const State& model = *state.model;
  regions[id].is_in_every_step =
      regions[id].is_in_every_step || !model.defers.empty() || model.exit_via;
  regions[id].has_inert_exit = regions[id].has_inert_exit && !has_exit_effect(model);
  if (model.is_history()) {  // a history records the states that are left, also in regions
    for (RegionId at = id; at < regions[id].end; ++at) {
      if (at == id || state.parent->contains(regions[at].top->id)) {
        regions[at].has_inert_exit = false;
      }
    }
  }
  for (const EventSpec& event : model.defers) hearers_[event.name].insert(id);
  for (const Transition& transition : model.transitions) {
    for (const EventSpec& event : transition.events) hearers_[event.name].insert(id);
    // Whether a move into another region is possible may depend on that region's states.
    for (const Target& target : transition.targets) {
      const RegionId into = region_of(target.state.id);
      const bool is_around = into <= id && id < regions[into].end;
      regions[into].is_in_every_step = regions[into].is_in_every_step || !is_around;
    }
  }
  for (const Rule& rule : state.rules(Topic::eventless)) {
    for (const Guard& guard : rule.transition->guards) watch(guard, id);
  }
}

void Layout::watch(const Guard& guard, RegionId id) {
  bool asks_for_a_state = guard.kind == Guard::Kind::in_state;
  if (guard.expression) {
    for (const Operation& operation : guard.expression->term->operations) {
      asks_for_a_state = asks_for_a_state || operation.op == Operator::in_state;
      if (!reads_variable(operation.op)) continue;
      std::vector<RegionId>& known = watchers[operation.index];
      if (known.empty() || known.back() != id) known.push_back(id);
    }
  }
  regions[id].is_in_every_step = regions[id].is_in_every_step || asks_for_a_state;
}

void Layout::mark_shared_events(const RegionsByEvent& listeners) {
  for (const auto& [event, own] : listeners) {
    std::set<RegionId> all;
    for_each_pattern_of(event, [&](std::string_view pattern) {
      const auto found = listeners.find(pattern);
      if (found != listeners.end()) all.insert(found->second.begin(), found->second.end());
    });
    if (all.size() < 2) continue;
    for (const RegionId id : all) regions[id].shares_awaited_event = true;
  }
}

RegionId Layout::region_of(const Chart& chart, const CompiledState& state) const noexcept {
  if (!chart.is_inner) return region_of(state.id);
  return chart.owner() != nullptr ? region_of(*chart.owner()) : no_region;
}

RegionId Layout::region_of(const Node& node) const noexcept {
  const Node* scope = &node;
  while (scope != nullptr && scope->kind() != Node::Kind::scope) scope = scope->parent();
  const Activation* state = scope ? static_cast<const StateNode*>(scope)->state() : nullptr;
  return state != nullptr ? region_of(chart_of(node), *state->compiled) : no_region;
}

std::vector<RegionId> Layout::hearers_of(std::string_view event) const {
  std::vector<RegionId> all;
  for_each_pattern_of(event, [&](std::string_view pattern) {
    const auto found = hearers_.find(pattern);
    if (found != hearers_.end()) all.insert(all.end(), found->second.begin(), found->second.end());
  });
  return all;
}

}  // namespace sceneflow::detail::proving

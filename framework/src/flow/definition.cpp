#include "flow/definition.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/names.hpp"
#include "flow/checks.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// Renumbers the states depth first, and tells each its children.
void sort_states(Model& model) {
  std::vector<std::vector<StateId>> children(model.states.size());
  for (StateId id = 1; id < model.states.size(); ++id) {
    children[model.states[id].parent].push_back(id);
  }
  std::vector<State> sorted;
  sorted.reserve(model.states.size());
  std::vector<std::pair<StateId, StateId>> pending{{root_state, no_state}};  // old id, new parent
  std::uint32_t transitions = 0;
  while (!pending.empty()) {
    const auto [old_id, parent] = pending.back();
    pending.pop_back();
    const auto id = static_cast<StateId>(sorted.size());
    State& state = sorted.emplace_back(std::move(model.states[old_id]));
    state.parent = parent;
    state.children.clear();
    if (parent != no_state) sorted[parent].children.push_back(id);
    for (Transition& transition : state.transitions) {
      transition.source = id;
      transition.number = transitions++;
    }
    for (std::size_t i = children[old_id].size(); i-- > 0;) {
      pending.emplace_back(children[old_id][i], id);
    }
  }
  model.states = std::move(sorted);
}

}  // namespace

StateIndex::StateIndex(const Model& model) {
  ids_.reserve(model.states.size());
  for (StateId id = 1; id < model.states.size(); ++id) {
    ids_.emplace(model.states[id].name, id);
    names_.push_back(model.states[id].name);
    for (const Reference& former : model.states[id].former_names) {
      former_ids_.emplace(former.name, id);
    }
  }
}

StateId StateIndex::find(std::string_view name) const noexcept {
  const auto found = ids_.find(name);
  return found != ids_.end() ? found->second : no_state;
}

StateId StateIndex::find_or_former(std::string_view name) const noexcept {
  if (const StateId id = find(name); id != no_state) return id;
  const auto found = former_ids_.find(name);
  return found != former_ids_.end() ? found->second : no_state;
}

std::string StateIndex::unknown(std::string_view name) const {
  return "there is no state " + in_quotes(name) + suggestion(name, names_);
}

std::vector<const EventKind*> Definition::event_kinds_in(const Model& model) {
  std::vector<const EventKind*> kinds;
  std::unordered_set<const EventKind*> seen{nullptr};
  const auto add = [&](const EventKind* kind) {
    if (seen.insert(kind).second) kinds.push_back(kind);
  };
  std::ranges::for_each(model.event_kinds, add);
  for (const State& state : model.states) {
    std::ranges::for_each(state.defers, add, &EventSpec::kind);
    for (const Transition& each : state.transitions) {
      std::ranges::for_each(each.events, add, &EventSpec::kind);
    }
    for_each_command(state, [&](const CommandSpec& command) {
      if (command.flow) std::ranges::for_each(command.flow->event_kinds, add);
    });
  }
  return kinds;
}

const EventKind* Definition::find_event_kind(FunctionRef<bool(const EventKind&)> wanted) const {
  const auto found =
      std::ranges::find_if(event_kinds, [&](const EventKind* kind) { return wanted(*kind); });
  return found != event_kinds.end() ? *found : nullptr;
}

Result<SharedDefinition> compile(Model model, Findings findings, const GameNames& game) {
  sort_states(model);
  resolve_names(model, findings);
  compile_expressions(model, game, findings);
  give_lines_their_keys(model, findings);
  check_structure(model, findings);
  if (findings.has_errors()) return Result<SharedDefinition>{findings.result()};

  auto definition = std::make_shared<const Definition>(std::move(model));
  check_paths(definition->table, findings);
  check_transitions(definition->table, findings);
  check_stacks(definition->table, findings);
  return {std::move(definition), findings.result()};
}

}  // namespace detail

std::vector<std::string_view> AnyFlow::states() const { return impl_->index.names(); }

const Args& AnyFlow::meta(std::string_view state) const {
  const detail::StateId id = impl_->index.find(state);
  if (id == detail::no_state) detail::refuse("meta: " + impl_->index.unknown(state));
  return impl_->model.states[id].meta;
}

}  // namespace sceneflow

#include "explorer/traps.hpp"

#include <algorithm>
#include <set>

#include "explorer/flow_index.hpp"
#include "flow/checks.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail::exploring {
namespace {

bool has_move(const CompiledState& state, Move move) {
  return std::ranges::count(state.model->transitions, move, &Transition::move) > 0;
}

/// Whether something that can be pushed over `bottom` leaves the whole stack, or ends it.
bool is_left_from_the_top(const Table& table, const CompiledState& bottom) {
  std::vector<StateId> pending{bottom.id};
  std::set<StateId> seen{bottom.id};
  while (!pending.empty()) {
    const CompiledState& state = table[pending.back()];
    pending.pop_back();
    if (state.final) return true;
    for (const CompiledState& source : table.states().subspan(state.id, state.end - state.id)) {
      for (const Transition& transition : source.model->transitions) {
        const bool stacks = transition.move == Move::push || transition.move == Move::replace;
        if (!stacks && !leaves_and_enters(transition.move)) continue;
        for (const Target& target : transition.targets) {
          const StateId id = target.state.id;
          if (id == state.id || state.contains(id)) continue;
          if (!stacks) return true;
          if (seen.insert(id).second) pending.push_back(id);
        }
      }
    }
  }
  return false;
}

/// What lies under a state or one of its ancestors.
using Below = std::vector<const CompiledState*>;

bool can_pop(const CompiledState& state, const Below& below) {
  return std::ranges::any_of(state.model->transitions, [&](const Transition& transition) {
    if (transition.move != Move::pop_to) return transition.move == Move::pop && !below.empty();
    const StateId target = transition.targets.front().state.id;
    return std::ranges::count(below, target, &CompiledState::id) > 0;
  });
}

const CompiledState* find_trap(const StateView& view, std::span<const StateId> possible,
                               Below below) {
  if (view.suspended) return nullptr;
  const CompiledState& state = *view.state;
  if (std::ranges::binary_search(possible, state.id)) {
    const CompiledState* source = &state;
    while (source != nullptr && !can_pop(*source, below)) source = source->parent;
    if (source == nullptr) return &state;
  }
  if (state.shape != CompiledState::Shape::parallel && !view.children.empty()) {
    for (const StateView& under : std::span{view.children}.subspan(1)) below.push_back(under.state);
  }
  for (const StateView& child : view.children) {
    if (const CompiledState* trap = find_trap(child, possible, below)) return trap;
  }
  return nullptr;
}

}  // namespace

std::vector<StateId> possible_traps(const Table& table) {
  const std::vector<bool> only_pops = left_only_by_pops(table);
  std::vector<StateId> possible;
  for (const CompiledState& state : table.states()) {
    if (!only_pops[state.id]) continue;
    // One that holds a stack, or is by design the bottom of one, has its pop for what lies on top.
    const auto pushes = [](const CompiledState& each) { return has_move(each, Move::push); };
    const bool is_initial = std::ranges::count(state.parent->initial, state.id) > 0;
    if (is_initial &&
        std::ranges::any_of(table.states().subspan(state.id, state.end - state.id), pushes)) {
      continue;
    }
    if (!is_left_from_the_top(table, state)) possible.push_back(state.id);
  }
  return possible;
}

std::string find_trap(const FlowView& view, const FlowIndex& flows) {
  std::string message;
  const auto look = [&](const FlowView& flow, const StateView& state) {
    const FlowIndex::Entry* entry = &state == &flow.root ? flows.find(*flow.definition) : nullptr;
    if (entry == nullptr || !flow.running || !message.empty()) return true;
    if (const CompiledState* trap = find_trap(state, entry->possible_traps, {})) {
      message = "Stuck in " + path_to(entry->path, trap->name) +
                ": only a pop leads out of it, and what that would return to is not under it. "
                "Enter it with push, or with replace to keep the stack";
    }
    return true;
  };
  visit_view(view, look, [](const CommandView& /*command*/) {});
  return message;
}

}  // namespace sceneflow::detail::exploring

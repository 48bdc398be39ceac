#include "machine/succession.hpp"

#include <algorithm>

namespace sceneflow::detail {
namespace {

bool runs_the_same(const State& a, const State& b) {
  return a.command.has_value() == b.command.has_value() &&
         (!a.command || !b.command || is_same(*a.command, *b.command)) &&
         std::ranges::equal(a.with, b.with, is_same);
}

}  // namespace

bool is_same(const CommandSpec& a, const CommandSpec& b) {
  if (a.type->id != b.type->id || a.args != b.args) return false;
  if (a.flow && b.flow) return true;
  if (a.name != b.name || a.arguments.empty() != b.arguments.empty()) return false;
  if (a.arguments.empty() || a.arguments.address() == b.arguments.address()) return true;
  return a.arguments.type() == b.arguments.type() && a.equal != nullptr &&
         a.equal(a.arguments, b.arguments);
}

const Row* Succession::successor(const Row& row) const {
  if (row.parent == nullptr) return &new_flow->table[root_state];
  // If two states have become one, the one that keeps its name goes on.
  const Row* next = renames.find(row.name);
  const bool is_taken = next != nullptr && next->name != row.name && claimant(*next) != &row;
  return is_taken ? nullptr : next;
}

const Row* Succession::claimant(const Row& next) const {
  StateId id = old_flow->index.find(next.name);
  for (const Reference& former : next.state->former_names) {
    if (id == no_state) id = old_flow->index.find(former.name);
  }
  return &old_flow->table[id];
}

const Row* Succession::counterpart(const Row& row) const {
  const Row* next = successor(row);
  const bool fits = next != nullptr && next->shape != Row::Shape::history &&
                    (row.parent == nullptr || next->parent == successor(*row.parent));
  return fits ? next : nullptr;
}

bool Succession::is_unchanged(const Row& row) const {
  const Row* next = counterpart(row);
  return next != nullptr && row.final == next->final && row.state->kind == next->state->kind &&
         runs_the_same(*row.state, *next->state);
}

StateId Succession::way_back(const Activation& state) const {
  const Row* back = state.back != no_state ? counterpart(old_flow->table[state.back]) : nullptr;
  return back != nullptr ? back->id : no_state;
}

std::vector<StateId> Succession::translate(std::span<const StateId> ids) const {
  std::vector<std::string> names;
  for (const StateId id : ids) names.emplace_back(old_flow->table[id].name);
  return renames.find_all(names);
}

}  // namespace sceneflow::detail

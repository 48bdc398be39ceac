#include "machine/history.hpp"

namespace sceneflow::detail {
namespace {

const Activation& bottom_of(const Activation& top) {
  const Activation* at = &top;
  while (at->next != nullptr) at = at->next;
  return *at;
}

void record_below(const Activation& state, bool deep, std::pmr::vector<StateId>& ids) {
  const auto add = [&](const Activation& child) {
    if (deep && child.child != nullptr) {
      record_below(child, true, ids);
    } else {
      ids.push_back(child.row->id);
    }
  };
  if (!state.has_regions()) return add(bottom_of(*state.child));
  for (const Activation* region = state.child; region != nullptr; region = region->next) {
    add(*region);
  }
}

}  // namespace

void record_histories(Chart& chart, const Activation& state) {
  for (const StateId id : state.row->state->children) {
    const State& child = *chart.table()[id].state;
    if (!child.is_history()) continue;
    auto& ids = chart.extras().histories[id];
    ids.clear();
    record_below(state, child.kind == StateKind::deep_history, ids);
  }
}

bool could_record(const Row& history, std::span<const StateId> states) {
  if (history.shape != Row::Shape::history || states.empty()) return false;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Row& state = history.beside(states[i]);
    if (!history.parent->contains(state.id) || state.shape == Row::Shape::history) return false;
    if (i == 0) continue;
    const Row* common = &history.beside(states[i - 1]);
    if (state.id < common->end) return false;
    while (!common->contains(state.id)) common = common->parent;
    if (common->shape != Row::Shape::parallel) return false;
  }
  return true;
}

}  // namespace sceneflow::detail

#include <algorithm>
#include <unordered_set>

#include "core/names.hpp"
#include "flow/checks.hpp"

namespace sceneflow::detail {
namespace {

using Shape = CompiledState::Shape;

/// For each state, whether something is pushed among its children or those of an ancestor.
std::vector<bool> near_a_stack(const Table& table) {
  std::vector<bool> found(table.states().size());
  for (const CompiledState& compiled : table.states()) {
    for (const Transition& transition : compiled.model->transitions) {
      if (transition.move != Move::push) continue;
      found[table[transition.targets.front().state.id].parent->id] = true;
    }
  }
  for (const CompiledState& compiled : table.states().subspan(1)) {
    if (found[compiled.parent->id]) found[compiled.id] = true;
  }
  return found;
}

/// Finds the states that can be active with nothing under them or under any ancestor, and for each
/// the transition that leads there. Guards are taken to allow anything.
class Unstacked {
 public:
  explicit Unstacked(const Table& table)
      : table_(table), ways_(table.states().size()), seen_(table.states().size()) {
    enter_by_default(table[root_state], nullptr);
    follow_transitions();
  }

  [[nodiscard]] bool has(const CompiledState& state) const { return seen_[state.id]; }
  /// Null for a state that the flow starts in.
  [[nodiscard]] const Transition* way_into(const CompiledState& state) const {
    return ways_[state.id];
  }

 private:
  /// For each state, the transitions whose targets have nothing under them if that state has not.
  /// A transition leaves all that is below its domain, a whole stack too, so it is listed for its
  /// domain. A replace keeps what is under the state that it leaves, so it is listed for that.
  [[nodiscard]] std::vector<std::vector<const Transition*>> transitions_by_state() const {
    std::vector<std::vector<const Transition*>> found(table_.states().size());
    for (const CompiledState& source : table_.states()) {
      for (const Transition& transition : source.model->transitions) {
        if (!leaves_and_enters(transition.move) || transition.move == Move::replace) continue;
        for (const Target& target : transition.targets) {
          const Reach reach = reach_of(source, {&target.state.id, 1}, transition.reenter);
          found[reach.domain->id].push_back(&transition);
        }
      }
    }
    for (const CompiledState& source : table_.states()) {
      for (const Transition& transition : source.model->transitions) {
        if (transition.move != Move::replace) continue;
        const CompiledState& parent = *table_[transition.targets.front().state.id].parent;
        if (parent.contains(source.id)) found[source.id].push_back(&transition);
      }
    }
    return found;
  }

  void follow_transitions() {
    const auto transitions = transitions_by_state();
    const Transition* last = nullptr;
    while (!fresh_.empty()) {
      const StateId id = fresh_.back();
      fresh_.pop_back();
      for (const Transition* transition : transitions[id]) {
        if (std::exchange(last, transition) == transition) continue;  // once for all its targets
        for (const Target& target : transition->targets) enter(table_[target.state.id], transition);
      }
    }
  }

  void enter(const CompiledState& target, const Transition* way) {
    const CompiledState& state = target.shape == Shape::history ? *target.parent : target;
    for (const CompiledState* above = state.parent; above != nullptr; above = above->parent) {
      if (above->shape == Shape::parallel) enter_by_default(*above, way);
      mark(*above, way);
    }
    enter_by_default(state, way);
  }

  void enter_by_default(const CompiledState& state, const Transition* way) {
    if (!entered_.insert(state.id).second) return;
    mark(state, way);
    if (state.shape == Shape::parallel) {
      for (const StateId region : state.model->children) enter_by_default(table_[region], way);
    }
    for (const StateId initial : state.initial) enter(table_[initial], way);
  }

  void mark(const CompiledState& state, const Transition* way) {
    if (seen_[state.id]) return;
    seen_[state.id] = true;
    ways_[state.id] = way;
    fresh_.push_back(state.id);
  }

  const Table& table_;
  std::vector<const Transition*> ways_;
  std::vector<bool> seen_;
  std::unordered_set<StateId> entered_;  // by default
  std::vector<StateId> fresh_;           // marked, but not followed yet
};

/// What leads out of a state.
struct WaysOut {
  bool pops = false;
  bool others = false;
};

/// Whether a transition that is no pop can leave `state`. A push comes back to it.
bool leads_out_of(const CompiledState& state, const Transition& transition) {
  if (!leaves_and_enters(transition.move)) return false;
  const auto lies_outside = [&](const Target& target) {
    return target.state.id != state.id && !state.contains(target.state.id);
  };
  return transition.move == Move::back ? !state.contains(transition.source)
                                       : std::ranges::any_of(transition.targets, lies_outside);
}

/// Counts the transitions of a state, of all below it, and of all above it.
std::vector<WaysOut> ways_out_of_states(const Table& table) {
  std::vector<WaysOut> ways(table.states().size());
  std::vector<bool> is_left_from_above(table.states().size());
  for (const CompiledState& source : table.states()) {
    const auto moves = [](const Transition& each) { return leaves_and_enters(each.move); };
    if (source.parent != nullptr && is_left_from_above[source.parent->id]) {
      ways[source.id].others = true;
    }
    // Beside a region, another one may lead the way out.
    is_left_from_above[source.id] = ways[source.id].others || source.shape == Shape::parallel ||
                                    std::ranges::any_of(source.model->transitions, moves);
    for (const Transition& transition : source.model->transitions) {
      if (pops(transition.move)) ways[source.id].pops = true;
    }
  }
  for (const CompiledState& source : table.states()) {
    for (const CompiledState* at = &source; at != nullptr; at = at->parent) {
      const auto leads_out = [&](const Transition& each) { return leads_out_of(*at, each); };
      if (std::ranges::any_of(source.model->transitions, leads_out)) ways[at->id].others = true;
    }
  }
  return ways;
}

void warn_of_traps(const Table& table, const std::vector<bool>& may_pop, Findings& findings) {
  const Unstacked unstacked{table};
  const std::vector<bool> only_pops = left_only_by_pops(table);
  for (const CompiledState& state : table.states().subspan(1)) {
    if (!only_pops[state.id] || !may_pop[state.parent->id] || !unstacked.has(state)) continue;
    const Transition* way = unstacked.way_into(state);
    const std::string trap = in_quotes(state.name) + " can only be left by a pop, but ";
    if (way == nullptr) {
      findings.warn(state.model->place, trap + "the flow starts in it, with nothing under it");
    } else {
      findings.warn(way->place, trap + "this transition enters it with nothing under it; " +
                                    "use push, or replace to keep the stack");
    }
  }
}

}  // namespace

std::vector<bool> left_only_by_pops(const Table& table) {
  const std::vector<WaysOut> ways = ways_out_of_states(table);
  std::vector<bool> found(ways.size());
  for (const CompiledState& state : table.states().subspan(1)) {
    found[state.id] = ways[state.id].pops && !ways[state.id].others && !state.final;
  }
  return found;
}

void check_stacks(const Table& table, Findings& findings) {
  const std::vector<bool> may_pop = near_a_stack(table);
  bool has_pops = false;
  for (const CompiledState& state : table.states()) {
    for (const Transition& transition : state.model->transitions) {
      has_pops = has_pops || pops(transition.move);
      if (transition.move == Move::pop && !may_pop[state.id]) {
        findings.warn(transition.place, "this pop is never taken, since nothing is pushed here");
      }
      if (transition.move != Move::pop_to) continue;
      const Reference& target = transition.targets.front().state;
      if (!may_pop[table[target.id].parent->id]) {
        findings.error(target.place, "there is no popping to " + in_quotes(target.name) +
                                         ": nothing is ever pushed over it; use to");
      }
    }
  }
  if (has_pops) warn_of_traps(table, may_pop, findings);
}

}  // namespace sceneflow::detail

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/event_key.hpp"
#include "core/names.hpp"
#include "flow/checks.hpp"

namespace sceneflow::detail {
namespace {

using Shape = CompiledState::Shape;

/// Whether the rule is taken whenever it is asked, so that no later one is.
bool is_certain(const Rule& rule) {
  return rule.guards.empty() && rule.move != Move::push && !pops(rule.move) &&
         rule.move != Move::replace && rule.move != Move::back;
}

/// The leaf in which entering `id` certainly ends up, if there is exactly one.
StateId landing(const Table& table, StateId id) {
  while (table[id].shape == Shape::compound && table[id].initial.size() == 1) {
    id = table[id].initial.front();
  }
  return table[id].shape == Shape::leaf ? id : no_state;
}

/// The rule that certainly follows at once on entering a leaf.
const Rule* certain_exit(const CompiledState& leaf) {
  if (leaf.shape != Shape::leaf || leaf.parent == nullptr || leaf.runs_commands ||
      leaf.model->ends_the_flow()) {
    return nullptr;
  }
  std::span<const Rule> rules;
  for (const CompiledState* at = &leaf; at != nullptr && rules.empty(); at = at->parent) {
    rules = at->rules(Topic::eventless);
  }
  if (rules.empty() && leaf.succeeds_at_once) {
    rules = leaf.rules(Topic::success);
    if (rules.empty() && leaf.parent->shape == Shape::compound) {
      rules = leaf.parent->rules(Topic::success);
    }
  }
  if (rules.empty()) return nullptr;
  const Rule& rule = rules.front();
  return is_certain(rule) && !rule.graceful && !rule.may_wait && rule.route.targets.size() == 1
             ? &rule
             : nullptr;
}

void refuse_cycles(const Table& table, Findings& findings) {
  const auto next = [&](StateId id) {
    const Rule* rule = certain_exit(table[id]);
    return rule != nullptr ? landing(table, rule->route.targets.front()) : no_state;
  };
  std::vector<StateId> walk_of(table.states().size(), no_state);
  for (const CompiledState& start : table.states()) {
    StateId id = start.id;
    for (; id != no_state && walk_of[id] == no_state; id = next(id)) walk_of[id] = start.id;
    if (id == no_state || walk_of[id] != start.id) continue;

    std::string cycle{table[id].name};
    StateId step = id;
    do {
      step = next(step);
      (cycle += " -> ") += table[step].name;
    } while (step != id && cycle.size() < 400);
    findings.error(certain_exit(table[id])->transition->place,
                   "this cycle never rests: " + cycle + (step != id ? " -> ..." : "") +
                       "; give one of its states a command, a guard or a delay");
  }
}

/// Marks every state that some path may enter. Guards are taken to allow anything.
class Reachable {
 public:
  explicit Reachable(const Table& table)
      : table_(table), entered_(table.states().size()), targeted_(table.states().size()) {
    pending_.push_back(root_state);
    while (!pending_.empty()) {
      const StateId id = pending_.back();
      pending_.pop_back();
      if (targeted_[id]) continue;
      targeted_[id] = true;
      const CompiledState& compiled = table_[id];
      pending_.insert(pending_.end(), compiled.initial.begin(), compiled.initial.end());
      for (const CompiledState* up = &compiled; up != nullptr && !entered_[up->id];
           up = up->parent) {
        enter(*up);
      }
    }
  }

  [[nodiscard]] bool has(const CompiledState& compiled) const { return entered_[compiled.id]; }

 private:
  void enter(const CompiledState& compiled) {
    entered_[compiled.id] = true;
    if (compiled.shape == Shape::parallel) {
      pending_.insert(pending_.end(), compiled.model->children.begin(),
                      compiled.model->children.end());
    }
    for (const Transition& transition : compiled.model->transitions) {
      if (transition.move == Move::pop_to) continue;  // it enters nothing
      for (const Target& target : transition.targets) pending_.push_back(target.state.id);
    }
  }

  const Table& table_;
  std::vector<bool> entered_;
  std::vector<bool> targeted_;
  std::vector<StateId> pending_;
};

/// For each state, whether it or an ancestor has a transition that moves something.
std::vector<bool> ways_out(const Table& table) {
  std::vector<bool> found(table.states().size());
  for (const CompiledState& compiled : table.states()) {
    const auto moves = [](const Transition& transition) {
      return transition.move != Move::stay && transition.move != Move::skip;
    };
    // Beside a region, another one may lead the way out.
    found[compiled.id] = compiled.shape == Shape::parallel ||
                         (compiled.parent && found[compiled.parent->id]) ||
                         std::ranges::any_of(compiled.model->transitions, moves);
  }
  return found;
}

void warn_of_states(const Table& table, Findings& findings) {
  const Reachable reachable{table};
  const std::vector<bool> way_out = ways_out(table);
  for (const CompiledState& compiled : table.states().subspan(1)) {
    const State& state = *compiled.model;
    if (!reachable.has(compiled)) {
      if (reachable.has(*compiled.parent)) {
        findings.warn(state.place,
                      in_quotes(compiled.name) + " is unreachable: nothing leads to it");
      }
    } else if (compiled.shape == Shape::leaf && !compiled.final && !way_out[compiled.id]) {
      findings.warn(state.place, in_quotes(compiled.name) +
                                     " is a dead end: give it a transition, or mark it final");
    }
    if (compiled.model->ends_the_flow() && !state.transitions.empty()) {
      findings.warn(
          state.transitions.front().place,
          "this transition is never taken, since " + in_quotes(compiled.name) + " ends the flow");
    }
    if (compiled.model->ends_the_flow() && state.exit_via) {
      findings.warn(state.place, "this exit_via never runs, since " + in_quotes(compiled.name) +
                                     " ends the flow; make it the state's own command");
    }
  }
}

/// The certain rules of one state and topic so far, by what sets them off.
class Shadows {
 public:
  /// The earlier transition that always wins over this rule, if any.
  const Transition* add(const Rule& rule) {
    // No delay is negative, so a negative one can stand for a variable's id.
    const auto& variable = rule.transition->delay_variable;
    const Duration delay = variable ? -Duration{variable->id} - Duration{1} : rule.delay;
    const EventKind* kind = rule.event.kind;
    const Transition* earlier = find({"*", nullptr, delay});
    if (earlier == nullptr) earlier = find({rule.event.name, kind, delay});
    for (auto name = rule.event.name; earlier == nullptr && !name.empty();
         name = parent_name(name)) {
      earlier = find({name, nullptr, delay});
    }
    if (is_certain(rule)) certain_.emplace(Key{rule.event.name, kind, delay}, rule.transition);
    return earlier != rule.transition ? earlier : nullptr;
  }

 private:
  using Key = std::tuple<std::string_view, const EventKind*, Duration>;

  [[nodiscard]] const Transition* find(const Key& key) const {
    const auto found = certain_.find(key);
    return found != certain_.end() ? found->second : nullptr;
  }

  std::map<Key, const Transition*> certain_;
};

void warn_of_shadows(const CompiledState& compiled, Findings& findings) {
  if (compiled.model->transitions.size() < 2) return;
  // A transition is shadowed only if each of its rules is: `then` has two, for example.
  std::unordered_map<const Transition*, const Transition*> shadowed_by;
  std::unordered_set<const Transition*> usable;
  for (const Topic topic : all_topics) {
    Shadows shadows;
    for (const Rule& rule : compiled.rules(topic)) {
      if (const Transition* earlier = shadows.add(rule)) {
        shadowed_by.emplace(rule.transition, earlier);
      } else {
        usable.insert(rule.transition);
      }
    }
  }
  for (const Transition& transition : compiled.model->transitions) {
    const auto found = shadowed_by.find(&transition);
    if (found == shadowed_by.end() || usable.contains(&transition)) continue;
    findings.warn(transition.place, "this transition is shadowed: the one on line " +
                                        std::to_string(found->second->place.line) +
                                        " has no guard and always wins");
  }
}

}  // namespace

void check_paths(const Table& table, Findings& findings) {
  refuse_cycles(table, findings);
  warn_of_states(table, findings);
  for (const CompiledState& compiled : table.states()) warn_of_shadows(compiled, findings);
}

}  // namespace sceneflow::detail

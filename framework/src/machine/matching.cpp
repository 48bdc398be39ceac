#include "machine/matching.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/duration_text.hpp"

namespace sceneflow::detail {
namespace {

const Row& row_at(const Row& any, StateId id) { return *(&any - any.id + id); }

bool can_lead_to(const Row& state, const Rule& rule, std::span<const StateId> targets) {
  if (rule.move == Move::back) {
    return targets.size() == 1 && row_at(state, targets[0]).parent == state.parent;
  }
  if (rule.move == Move::best || rule.move == Move::random) {
    return targets.size() == 1 &&
           std::ranges::any_of(rule.transition->targets,
                               [&](const Target& target) { return target.state.id == targets[0]; });
  }
  return std::ranges::equal(rule.targets, targets);
}

std::string plain_trigger_words(const Transition& transition) {
  switch (transition.trigger) {
    case Trigger::event:
      return "on " + transition.events.front().name;
    case Trigger::success:
      return "success";
    case Trigger::fault:
      return "fault";
    case Trigger::outcome:
      return "then";
    case Trigger::after:
      return "after " + format_duration(transition.delay);
    case Trigger::when:
      return "when";
    case Trigger::always:
      break;
  }
  return "always";
}

struct NamedRule {
  const Rule* rule;
  std::string trigger;
};

/// One rule for each transition of `state` that can lead to `targets` via that command.
std::vector<NamedRule> graceful_rules(const Row& state, std::string_view command,
                                      std::span<const StateId> targets) {
  std::vector<NamedRule> found;
  std::unordered_set<const Transition*> seen;
  std::unordered_map<std::string, int> counts;
  for (const Rule& rule : std::span{state.first_rule, state.rule_bounds.back()}) {
    const auto& via = rule.transition->via;
    if (!via || via->name != command || !can_lead_to(state, rule, targets)) continue;
    if (!seen.insert(rule.transition).second) continue;
    std::string words = plain_trigger_words(*rule.transition);
    if (const int count = ++counts[words]; count > 1) words += " #" + std::to_string(count);
    found.push_back({&rule, std::move(words)});
  }
  return found;
}

}  // namespace

Renames::Renames(const Definition& flow) : flow_(flow) {
  for (const Row& row : flow.table.rows()) {
    for (const Reference& former : row.state->former_names) former_.emplace(former.name, row.id);
  }
}

const Row* Renames::find(std::string_view name) const {
  if (const StateId id = flow_.index.find(name); id != no_state) return &flow_.table[id];
  const auto found = former_.find(name);
  return found != former_.end() ? &flow_.table[found->second] : nullptr;
}

std::vector<StateId> Renames::find_all(const std::vector<std::string>& names) const {
  std::vector<StateId> ids;
  for (const std::string& name : names) {
    if (const Row* row = find(name)) ids.push_back(row->id);
  }
  std::ranges::sort(ids);
  return ids;
}

std::string trigger_words(const Plan& departure) {
  const Transition& transition = *departure.rule->transition;
  const auto all = graceful_rules(*departure.source->row, transition.via->name, departure.targets);
  return std::ranges::find_if(
             all, [&](const NamedRule& each) { return each.rule->transition == &transition; })
      ->trigger;
}

const Rule* find_graceful_rule(const Row& state, std::string_view trigger, std::string_view command,
                               std::span<const StateId> targets) {
  const std::vector<NamedRule> all = graceful_rules(state, command, targets);
  const auto exact = std::ranges::find(all, trigger, &NamedRule::trigger);
  if (exact != all.end()) return exact->rule;
  return all.empty() ? nullptr : all.front().rule;  // its trigger was edited, say to another delay
}

const Departure& departure_of(Chart& chart, const Activation& state) {
  return *std::ranges::find_if(chart.extras().departures,
                               [&](const Departure& each) { return each.plan.source == &state; });
}

Plan plan_departure(Chart& chart, Activation& source, const Rule& rule,
                    std::span<const StateId> targets) {
  Plan plan{&rule, &source, source.first_leaf().row, nullptr, rule.targets, rule.reach, rule.move};
  if (rule.targets.empty() && !targets.empty()) {
    plan.targets = {&chart.table()[targets[0]].id, 1};
    plan.reach = reach_of(*source.row, plan.targets, rule.transition->reenter);
  } else if (const Activation* top = rule.move == Move::pop ? popped_by(source) : nullptr) {
    plan.reach = top->parent->row->inside();
  }
  return plan;
}

bool could_record(const Row& history, std::span<const StateId> states) {
  if (history.shape != Row::Shape::history || states.empty()) return false;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Row& state = row_at(history, states[i]);
    if (!history.parent->contains(state.id) || state.shape == Row::Shape::history) return false;
    if (i == 0) continue;
    const Row* common = &row_at(history, states[i - 1]);
    if (state.id < common->end) return false;
    while (!common->contains(state.id)) common = common->parent;
    if (common->shape != Row::Shape::parallel) return false;
  }
  return true;
}

std::size_t timers_up_to(const Row& state, std::optional<Duration> passed) {
  const auto is_over = [&](const Rule& rule) { return passed && rule.delay <= *passed; };
  return static_cast<std::size_t>(std::ranges::count_if(state.rules(Topic::after), is_over));
}

const Snapshot::Command* saved_command(const Snapshot::State& saved, const CommandSpec& command) {
  return saved.command && saved.command->name == command.name ? &*saved.command : nullptr;
}

/// The second of a name finds the second of that name, wherever others have been added.
const Snapshot::Command* saved_with(const Snapshot::State& saved, const State& state,
                                    std::size_t position) {
  const std::string& name = state.with[position].name;
  auto earlier =
      std::ranges::count(std::span{state.with}.first(position), name, &CommandSpec::name);
  for (const Snapshot::Command& command : saved.with) {
    if (command.name == name && earlier-- == 0) return &command;
  }
  return nullptr;
}

std::vector<Activation**> child_slots(Activation& state) {
  std::vector<Activation**> slots;
  for (Activation** slot = &state.child; *slot != nullptr; slot = &(*slot)->next) {
    slots.push_back(slot);
  }
  return slots;
}

Chart* inner_chart(const Job& command) {
  Host* found = nullptr;
  command.for_each_child([&](const Node& child) {
    if (found == nullptr) found = child.inner_flow();
  });
  return static_cast<Chart*>(found);
}

}  // namespace sceneflow::detail

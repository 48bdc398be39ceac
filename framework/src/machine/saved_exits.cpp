// How a graceful exit is found again after a restore or a reload.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/duration_text.hpp"
#include "core/event_data.hpp"
#include "core/names.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/saved_payloads.hpp"

namespace sceneflow::detail {
namespace {

bool can_lead_to(const CompiledState& state, const Rule& rule, std::span<const StateId> targets) {
  if (rule.move == Move::pop_to) {
    const StateId named = rule.transition->targets.front().state.id;
    return targets.size() == 1 && (targets[0] == named || state.beside(targets[0]).contains(named));
  }
  if (rule.move == Move::back) {
    return targets.size() == 1 && state.beside(targets[0]).parent == state.parent;
  }
  if (picks_a_target(rule.move)) {
    return targets.size() == 1 &&
           std::ranges::any_of(rule.transition->targets,
                               [&](const Target& target) { return target.state.id == targets[0]; });
  }
  return std::ranges::equal(rule.route.targets, targets);
}

/// Saves hold these words, so unlike a diagram's they may never change.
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
      if (transition.delay_variable) return "after $" + transition.delay_variable->name;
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

/// One rule for each transition of `state` that can lead to `targets` via that command, or
/// without a name, that leaves anything.
std::vector<NamedRule> graceful_rules(const CompiledState& state, std::string_view command,
                                      std::span<const StateId> targets) {
  std::vector<NamedRule> found;
  std::unordered_set<const Transition*> seen;
  std::unordered_map<std::string, int> counts;
  for (const Rule& rule : std::span{state.rule_bounds.front(), state.rule_bounds.back()}) {
    const auto& via = rule.transition->via;
    if (command.empty() ? !leaves(rule.move) : !via || via->name != command) continue;
    if (!can_lead_to(state, rule, targets)) continue;
    if (!seen.insert(rule.transition).second) continue;
    std::string words = plain_trigger_words(*rule.transition);
    if (const int count = ++counts[words]; count > 1) words += " #" + std::to_string(count);
    found.push_back({&rule, std::move(words)});
  }
  return found;
}

/// The plan of a graceful exit whose targets were chosen earlier. It is aimed when it is taken.
Plan plan_exit(Activation& source, const Rule& rule, std::span<const StateId> targets) {
  const Route* route = &rule.route;
  if (rule.move == Move::back || rule.move == Move::pop_to) {
    route = &source.compiled->beside(targets.front()).route_from_parent;
  } else if (picks_a_target(rule.move)) {
    for (route = rule.choices; route->targets.front() != targets.front();) ++route;
  } else if (const Activation* top = rule.move == Move::pop ? popped_by(source) : nullptr) {
    route = &top->parent->compiled->default_route;
  }
  return {&rule,     route,    &source, nullptr, source.first_leaf().compiled,
          rule.move, no_state, nullptr};
}

}  // namespace

SavedExit GracefulExits::save(const Activation& state, Findings& findings) const {
  const GracefulExit& exit = *find(state);
  SavedExit saved;
  if (exit.event ? has_data(*exit.event)
                 : exit.outcome && !Access::impl(*exit.outcome).content.empty()) {
    saved.cause = cause_as_text(*chart_.definition(), exit.cause());
    if (saved.cause.empty()) {
      findings.warn({},
                    "the snapshot leaves out the payload of what set off the graceful exit of " +
                        in_quotes(state.compiled->name));
    }
  }
  const std::span<const StateId> targets = exit.plan.route->targets;
  const std::string_view via = exit.via() != nullptr ? exit.via()->name : std::string_view{};
  for (NamedRule& each : graceful_rules(*state.compiled, via, targets)) {
    if (each.rule->transition == exit.plan.rule->transition) {
      saved.trigger = std::move(each.trigger);
    }
  }
  for (const StateId id : targets) saved.targets.emplace_back(chart_.table()[id].name);
  return saved;
}

const Rule* GracefulExits::find_rule(const CompiledState& state, const SavedExit& saved,
                                     std::string_view command, std::span<const StateId> targets) {
  const std::vector<NamedRule> all = graceful_rules(state, command, targets);
  const auto exact = std::ranges::find(all, saved.trigger, &NamedRule::trigger);
  if (exact != all.end()) return exact->rule;
  return all.empty() ? nullptr : all.front().rule;  // its trigger was edited, say to another delay
}

void GracefulExits::restore(Activation& state, const Rule& rule, std::span<const StateId> targets,
                            const Cause& cause, const Resumption* via) {
  GracefulExit bare{plan_exit(state, rule, targets), {}, {}};
  const Trigger trigger = rule.transition->trigger;
  if (trigger == Trigger::event) {
    bare.event.emplace(rule.event.name);
  } else if (is_outcome(trigger)) {
    bare.outcome = trigger == Trigger::fault ? fault("a fault before the save") : success();
  }
  const bool has_cause = cause.event() != nullptr || cause.outcome() != nullptr;
  if (via != nullptr) return begin(bare.plan, has_cause ? cause : bare.cause(), via);
  add(bare.plan, has_cause ? cause : bare.cause()).is_past_via = true;
  has_exit_progress_ = true;
  review();
}

void GracefulExits::restore_exit_via(Activation& state, const Resumption* resumption) {
  const GracefulExit* exit = find_leaving(state);
  if (exit == nullptr) return;
  if (resumption != nullptr) return run_exit_via(state, *exit->plan.source, resumption);
  chart_.node_of(state).exit_progress = ExitProgress::over;
  has_exit_progress_ = true;
}

void GracefulExits::rebind(Activation& state, const Rule& rule,
                           std::span<const StateId> targets) noexcept {
  SCENEFLOW_ASSERT(state.exiting_gracefully, "the state has a graceful exit under way");
  exits_.find(&state)->second.plan = plan_exit(state, rule, targets);
}

}  // namespace sceneflow::detail

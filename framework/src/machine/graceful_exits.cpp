#include "machine/graceful_exits.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/duration_text.hpp"
#include "core/event_data.hpp"
#include "core/names.hpp"
#include "machine/saved_payloads.hpp"

namespace sceneflow::detail {
namespace {

bool can_lead_to(const CompiledState& state, const Rule& rule, std::span<const StateId> targets) {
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

/// One rule for each transition of `state` that can lead to `targets` via that command.
std::vector<NamedRule> graceful_rules(const CompiledState& state, std::string_view command,
                                      std::span<const StateId> targets) {
  std::vector<NamedRule> found;
  std::unordered_set<const Transition*> seen;
  std::unordered_map<std::string, int> counts;
  for (const Rule& rule : std::span{state.rule_bounds.front(), state.rule_bounds.back()}) {
    const auto& via = rule.transition->via;
    if (!via || via->name != command || !can_lead_to(state, rule, targets)) continue;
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
  if (rule.move == Move::back) {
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

Cause GracefulExit::cause() const noexcept {
  Cause cause;
  if (event) Access::impl(cause).event = &*event;
  if (outcome) Access::impl(cause).outcome = &*outcome;
  return cause;
}

void GracefulExits::begin(const Plan& plan, const Cause& cause, const Resumption* resumption) {
  SCENEFLOW_ASSERT(plan.rule->graceful, "the transition has a via");
  Activation& source = *plan.source;
  cancel(chart_, source);
  if (!chart_.running()) return;
  GracefulExit exit{plan, {}, {}};
  if (cause.event() != nullptr) exit.event = *cause.event();
  if (cause.outcome() != nullptr) exit.outcome = *cause.outcome();
  const CommandSpec& command = exit.command();
  exits_.emplace(&source, std::move(exit));
  source.exiting_gracefully = true;
  chart_.node_of(source).start_command(command, CommandSlot::via, resumption);
}

const GracefulExit* GracefulExits::find(const Activation& state) const noexcept {
  const auto found = exits_.find(&state);
  return found != exits_.end() ? &found->second : nullptr;
}

bool GracefulExits::absorbs(const Plan& plan) const noexcept {
  const Reach& reach = plan.route->reach;
  for (const Activation* source = plan.source; source != nullptr; source = source->parent) {
    if (!source->exiting_gracefully) continue;
    if (plan.source == source && plan.rule->graceful) return true;
    if (reach.covers(source->compiled->id)) return true;
    // One whose target is inside its source leaves only what is in there.
    const Reach& pending = find(*source)->plan.route->reach;
    if (pending.domain != nullptr && !pending.covers(source->compiled->id) &&
        reach.covers(pending.first) && reach.covers(pending.end - 1)) {
      return true;
    }
  }
  return false;
}

GracefulExit GracefulExits::take(Activation& state) {
  SCENEFLOW_ASSERT(state.exiting_gracefully, "the state has a graceful exit under way");
  GracefulExit exit = std::move(exits_.find(&state)->second);
  cancel(chart_, state);
  return exit;
}

void GracefulExits::cancel(Chart& chart, Activation& state) noexcept {
  if (!state.exiting_gracefully) return;
  state.exiting_gracefully = false;
  chart.parts.find<GracefulExits>()->exits_.erase(&state);
  const auto is_its_end = [&](const InternalEvent& event) {
    return event.state == &state && event.kind == InternalEvent::Kind::graceful_exit;
  };
  InternalEvent* ended =
      state.internal_events > 0 ? chart.internal_events.take(is_its_end) : nullptr;
  if (ended != nullptr) chart.pool().destroy(*ended);
  if (CommandNode* command = state.node ? state.node->command(CommandSlot::via) : nullptr) {
    command->terminate();
  }
}

void GracefulExits::on_command_ended(Chart& chart, Activation& state,
                                     CommandNode& command) noexcept {
  if (command.status() == RunStatus::succeeded) {
    if (state.exiting_gracefully) {
      chart.add_internal_event(InternalEvent::Kind::graceful_exit, &state, success());
    }
    return;
  }
  cancel(chart, state);
  if (command.status() == RunStatus::faulted) {
    chart.queue_outcome(state, std::move(command.outcome()), false);
  }
}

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
  for (NamedRule& each : graceful_rules(*state.compiled, exit.command().name, targets)) {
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
                            const Cause& cause, const Resumption& resumption) {
  if (cause.event() != nullptr || cause.outcome() != nullptr) {
    return begin(plan_exit(state, rule, targets), cause, &resumption);
  }
  GracefulExit exit{plan_exit(state, rule, targets), {}, {}};
  const Trigger trigger = rule.transition->trigger;
  if (trigger == Trigger::event) {
    exit.event.emplace(rule.event.name);
  } else if (is_outcome(trigger)) {
    exit.outcome = trigger == Trigger::fault ? fault("a fault before the save") : success();
  }
  begin(exit.plan, exit.cause(), &resumption);
}

void GracefulExits::rebind(Activation& state, const Rule& rule,
                           std::span<const StateId> targets) noexcept {
  SCENEFLOW_ASSERT(state.exiting_gracefully, "the state has a graceful exit under way");
  exits_.find(&state)->second.plan = plan_exit(state, rule, targets);
}

}  // namespace sceneflow::detail

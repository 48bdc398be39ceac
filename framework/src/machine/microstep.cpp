#include "machine/microstep.hpp"

#include <algorithm>

#include "machine/completion.hpp"
#include "machine/deep_stacks.hpp"
#include "machine/histories.hpp"
#include "machine/instrumentation.hpp"
#include "machine/overlap.hpp"

namespace sceneflow::detail {

void Microstep::take(std::span<Plan> plans) {
  std::size_t immediate = 0;
  shares_cause_ = plans.size() > 1;
  for (const Plan& plan : plans) {
    if (!chart_.running() || !spend_transition(chart_, *plan.from)) return;
    if (plan.rule->polled) chart_.part<Polling>().note_fired(*plan.rule);
    if (plan.rule->graceful) {
      chart_.part<GracefulExits>().begin(plan, cause_);
    } else if (plan.rule->may_wait && chart_.part<GracefulExits>().delay(plan, cause_)) {
      continue;
    } else if (&plans[immediate++] != &plan) {
      plans[immediate - 1] = plan;
    }
  }
  if (chart_.has_eventless) chart_.request_work();
  if (immediate > 0 && chart_.running()) fire_and_tell(plans.first(immediate));
}

void Microstep::take(Plan&& plan) {
  Chart& chart = chart_;
  if (!plan.rule->is_plain || chart.is_watched_for(Interest::transitions) ||
      !spend_transitions(chart, 1)) {
    return take({&plan, 1});
  }
  fire<false>(chart, std::span<Plan, 1>{&plan, 1});
}

void Microstep::tell_of_departure(Plan& plan) noexcept {
  const std::span<const StateId> targets = plan.route->targets;
  plan.to = targets.empty() ? nullptr : &plan.from->beside(targets.front());
  if (plan.move == Move::pop) plan.to = plan.domain->child->next->compiled;
  if (plan.move == Move::pop_to) plan.to = &popped_to(plan);
  if (!chart_.is_watched_for(Interest::departures) || !chart_.running()) return;
  come_from(*plan.from);
  chart_.tell_monitors(Interest::departures,
                       [&](Monitor& each) { each.before_transition(chart_, plan, cause_); });
}

void Microstep::tell_of_arrival(const Plan& plan) noexcept {
  Chart& chart = chart_;
  if (!chart.is_watched_for(Interest::arrivals) || !chart.running()) return;
  come_from(*plan.from);
  tell_each(chart, Interest::arrivals,
            [&](Monitor& each) { each.after_transition(chart, plan, cause_); });
}

void Microstep::take_fixed_and_tell(Plan&& plan) {
  Chart& chart = chart_;
  if (!spend_transitions(chart, 1)) return take({&plan, 1});
  tell_of_departure(plan);
  if (!chart.running()) return;
  fire<true>(chart, std::span<Plan, 1>{&plan, 1});
  tell_of_arrival(plan);
}

void Microstep::fire_and_tell(std::span<Plan> plans) {
  Chart& chart = chart_;
  const std::span<Plan> told =
      plans.first(chart.is_watched_for(Interest::transitions) ? plans.size() : 0);
  for (Plan& plan : told) tell_of_departure(plan);
  if (!chart.running()) return;
  if (plans.front().domain != nullptr && plans.front().domain->child == nullptr) {
    // A machine without a flow has nothing to leave when it gets its first state.
    come_from(*(chart.previous = plans.front().from));
    enter_below(*plans.front().domain, plans.front().route->targets, no_state);
  } else if (std::ranges::any_of(plans, has_overlap)) {
    fire_with_overlaps(plans);
  } else {
    fire<false>(chart, plans);
  }
  for (const Plan& plan : told) tell_of_arrival(plan);
}

void Microstep::fire_with_overlaps(std::span<Plan> plans) {
  std::pmr::vector<LeftStates> left{&chart_.pool()};
  for (const Plan& plan : plans) left.emplace_back(chart_, plan);
  fire<false>(chart_, plans);
  for (std::size_t i = 0; i < plans.size() && chart_.running(); ++i) {
    if (has_overlap(plans[i])) Overlap::start(chart_, plans[i], cause_, std::move(left[i]));
  }
}

/// One plan may leave the source of another that moves nothing. A fault of that one's action then
/// belongs to a state that stays.
Activation& Microstep::survivor(const Plan& plan, std::span<const Plan> plans) noexcept {
  for (const Plan& other : plans) {
    if (other.route->reach.covers(plan.rule->transition->source)) return *other.domain;
  }
  return *plan.source;
}

void Microstep::review_parts() noexcept {
  if (!chart_.running()) return;
  if (auto* deferred = chart_.parts.find<DeferredEvents>()) deferred->review();
  if (auto* exits = chart_.parts.find<GracefulExits>()) exits->review();
  if (chart_.has_eventless) chart_.parts.find<Polling>()->review();
}

// Leaving.

/// The part of `leave_for` that deals with stacks and regions.
bool Microstep::leave_several(Activation& domain, const Reach& reach, Move move) {
  if (domain.has_regions()) return exit_regions(domain, reach);
  do {
    if (!exit_top(chart_, domain.child)) return false;
  } while (domain.child != nullptr && move != Move::pop && move != Move::replace);
  return true;
}

/// Leaves what lies over `target` and over each state around it. Those inside the outermost are
/// then resumed with that.
bool Microstep::leave_down_to(Activation& domain, const CompiledState& target) {
  for (Activation* state = &domain; state->compiled != &target;) {
    Activation& stays = *child_toward(*state, target);
    while (state->child != &stays && !state->has_regions()) {
      if (!exit_top(chart_, state->child)) return false;
    }
    if (state != &domain && stays.suspended) {
      stays.suspended = stays.covered = false;
      chart_.parts.remove<DeepStacks>(chart_.pool());
    }
    state = &stays;
  }
  return true;
}

bool Microstep::exit(Activation*& slot) { return exit_top(chart_, slot); }

bool Microstep::exit_children(Activation& state) {
  Chart& chart = chart_;
  if (state.compiled->has_history) chart.part<Histories>().record(state);
  if (state.has_regions()) return exit_regions(state, state.compiled->inside());
  do {
    if (!exit_top(chart, state.child)) return false;
  } while (state.child != nullptr);
  return true;
}

bool Microstep::exit_regions(Activation& state, const Reach& reach) {
  return visit_children_backwards(
      state, [&](Activation*& slot) { return !reach.covers(slot->compiled->id) || exit(slot); });
}

void Microstep::halt_children(Activation& state) noexcept {
  for_each_child_in_exit_order(state, [this](Activation& child) { halt(child); });
}

/// Each part happens once, even if one of them destroys the machine and so comes back here.
void Microstep::leave(Activation& state, bool keeps_node) noexcept {
  if (state.node != nullptr) state.node->stop();
  if (!state.compiled->exit_actions.empty()) run_exit_actions(state);
  const bool is_first = !state.left;
  state.left = true;
  if (state.exiting_gracefully) GracefulExits::cancel(chart_, state);
  if (state.internal_events > 0) chart_.drop_internal_events(state);
  if (auto* stacks = chart_.parts.find<DeepStacks>()) stacks->note(state);
  if (StateNode* node = std::exchange(state.node, nullptr)) {
    if (keeps_node && node->vacate() && chart_.running()) {
      state.node = node;
    } else {
      node->release();
    }
  }
  if (is_first) announce(state, Moment::exit);
}

void Microstep::run_exit_actions(Activation& state) noexcept {
  const Run<CompiledAction> actions = state.compiled->exit_actions;
  while (state.exit_actions_run < actions.size()) {
    run_action(chart_, actions.first[state.exit_actions_run++], state, cause_);
  }
}

// Entering.

void Microstep::enter(Activation& parent, Activation*& slot, const CompiledState& state,
                      std::span<const StateId> targets, StateId back) {
  Activation* entered = enter_one(chart_, parent, slot, state, back);
  if (entered == nullptr || state.shape == CompiledState::Shape::leaf) return;
  if (state.child_toward(targets) != nullptr) return enter_below(*entered, targets, no_state);
  enter_along(chart_, state.default_route, *entered, no_state);
}

void Microstep::enter_below(Activation& state, std::span<const StateId> targets, StateId back) {
  const CompiledState& compiled = *state.compiled;
  const CompiledState* child = compiled.child_toward(targets);
  if (child == nullptr || child->shape == CompiledState::Shape::history) {
    targets = resolve(state, child);
    if (!chart_.running()) return;
  }
  if (!state.has_regions()) {
    return enter_along(chart_, route_to(compiled.inside(), targets), state, back);
  }

  shares_cause_ = true;
  Activation** slot = &state.child;
  for (const StateId id : compiled.model->children) {
    const CompiledState& region = chart_.table()[id];
    if (region.shape == CompiledState::Shape::history) continue;
    if (*slot == nullptr || (*slot)->compiled != &region) {
      enter(state, *slot, region, targets, no_state);
    }
    if (!chart_.running()) return;
    slot = &(*slot)->next;
  }
}

/// The targets that stand for a history of `state`, or with null for its initial state.
std::span<const StateId> Microstep::resolve(Activation& state, const CompiledState* history) {
  const CompiledState& asked = history != nullptr ? *history : *state.compiled;
  if (const auto* histories = history != nullptr ? chart_.parts.find<Histories>() : nullptr) {
    if (const auto recorded = histories->recall(asked); !recorded.empty()) return recorded;
  }
  run_actions(chart_, asked.model->initial_actions, state, cause_);
  const CompiledState* child = state.compiled->child_toward(asked.initial);
  const bool is_history = child != nullptr && child->shape == CompiledState::Shape::history;
  return is_history ? resolve(state, child) : asked.initial;
}

void Microstep::begin(Activation& state) {
  Chart& chart = chart_;
  const CompiledState& compiled = *state.compiled;
  state.needs_leaving = true;
  if (state.node != nullptr) state.node->reuse();
  if (compiled.waits) prepare_timers_and_polling(state);
  if (compiled.final && state.parent == &chart.root) chart.phase = Chart::Phase::ending;
  if (chart.is_watched_for(Interest::states)) {
    tell_of(state, Moment::enter);
    if (!chart.running()) return;
  }
  if (!run(chart, compiled.entry_actions, state) || start_commands(chart, state)) return;
  if (compiled.succeeds_at_once && chart.running()) {
    if (compiled.final) raise_done_events(chart, state);
    chart.queue_outcome(state, success(), false);
  }
}

void Microstep::prepare_timers_and_polling(Activation& state) {
  // Without memory for these, the state has not been entered, and so is not left either.
  Rollback never_entered{[&state] {
    state.left = true;
    state.exit_actions_run = most_exit_actions;
  }};
  if (!state.compiled->rules(Topic::eventless).empty()) chart_.part<Polling>().begin();
  if (!state.compiled->rules(Topic::after).empty()) chart_.node_of(state).start_timers();
  never_entered.dismiss();
}

/// Tells whether the state has a command of its own.
bool Microstep::start_commands(Chart& chart, Activation& state) {
  const CompiledState& compiled = *state.compiled;
  if (chart.is_watched_for(Interest::overrides) || compiled.starts_commands_late) {
    return start_overridden_commands(state);
  }
  if (!compiled.runs_commands) return false;
  give_cause_to(chart.node_of(state), compiled);
  start_state_commands(chart, state, compiled.command);
  return compiled.command != nullptr;
}

/// The same where the own command may be a stub or a substitute, or may start late.
bool Microstep::start_overridden_commands(Activation& state) {
  const CompiledState& compiled = *state.compiled;
  CommandNode* substitute = take_substitute(chart_, compiled);
  const CommandSpec* own = command_for(chart_, compiled);
  if (!compiled.runs_commands && own == nullptr && substitute == nullptr) return false;

  give_cause_to(chart_.node_of(state), compiled);
  if (substitute != nullptr) {
    const Pin pin{*substitute};
    start_state_commands(chart_, state, nullptr);
    if (chart_.running() && !substitute->ending()) {
      substitute->start(*state.node, Role::top, static_cast<std::uint32_t>(CommandSlot::own));
    }
  } else if (compiled.starts_commands_late) {
    state.node->awaits_commands = chart_.has_late_commands = true;
    chart_.request_work();
  } else {
    start_state_commands(chart_, state, own);
  }
  return substitute != nullptr || own != nullptr;
}

namespace {

SCENEFLOW_NOINLINE void start_with_commands(Chart& chart, Activation& state) {
  const std::vector<CommandSpec>& with = state.compiled->model->with;
  for (std::size_t i = 0; i < with.size() && chart.running(); ++i) {
    state.node->start_command(with[i], with_slot(i));
  }
}

}  // namespace

void start_state_commands(Chart& chart, Activation& state, const CommandSpec* own) {
  if (state.compiled->has_with) start_with_commands(chart, state);
  if (own != nullptr && chart.running()) state.node->start_command(*own, CommandSlot::own);
}

// Monitors.

void Microstep::tell_of(const Activation& state, Moment moment) noexcept {
  if (state.parent == nullptr) return;
  const CompiledState& compiled = *state.compiled;
  Chart& chart = chart_;
  tell_each(chart, Interest::states,
            [&](Monitor& each) { each.on_state(chart, compiled, moment); });
}

}  // namespace sceneflow::detail

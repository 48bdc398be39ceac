#include "machine/selector.hpp"

#include <algorithm>
#include <cmath>

#include "core/names.hpp"
#include "machine/deep_stacks.hpp"
#include "machine/deferred_events.hpp"
#include "machine/instrumentation.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

/// Null if no target has a score, and nothing if a score has failed.
std::optional<const Route*> best_route(Chart& chart, const Cause& cause, GuardMode mode,
                                       const Plan& plan) {
  const std::vector<Target>& targets = plan.rule->transition->targets;
  const Route* winner = nullptr;
  double highest = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Target& target = targets[i];
    const auto score = target.expression
                           ? evaluate(chart, cause, mode, *target.expression, *plan.source)
                           : evaluate(chart, cause, mode, target.score, *plan.source);
    if (!score || !chart.running()) return std::nullopt;
    if (std::isnan(*score) ? mode.only_asking && winner == nullptr
                           : winner == nullptr || *score > highest) {
      winner = &plan.rule->choices[i];
      highest = *score;
    }
  }
  return winner;
}

double draw_share(Chart& chart, std::span<const Target> targets) {
  Oracle* oracle = oracle_of(chart);
  return oracle != nullptr ? oracle->draw(targets) : chart.scheduler.random.unit();
}

/// For `only_asking` it gives the first route that can be drawn.
const Route* random_route(Chart& chart, GuardMode mode, const Rule& rule) {
  const std::vector<Target>& targets = rule.transition->targets;
  double left = 0;
  if (!mode.only_asking) {
    for (const Target& target : targets) left += target.weight;
    left *= draw_share(chart, targets);
  }
  const Route* drawn = nullptr;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].weight > 0 && left >= 0) drawn = &rule.choices[i];
    left -= targets[i].weight;
  }
  return drawn;
}

/// An ancestor of the source, or else a state in one of its regions. Null if it is not active.
Activation* find_domain(Chart& chart, const Plan& plan) {
  const CompiledState* wanted = plan.route->reach.domain;
  Activation* domain = plan.source;
  while (domain != nullptr && domain->compiled != wanted) domain = domain->parent;
  return domain != nullptr ? domain : chart.find(*wanted);
}

/// Its route is that to the outermost suspended state around its target.
SCENEFLOW_NOINLINE Enabled resolve_pop_to(Chart& chart, GuardMode mode, Plan& plan) {
  const CompiledState& target = popped_to(plan);
  const Activation* layer = nullptr;
  const Activation* state = &chart.root;
  while (state != nullptr && state->compiled != &target) {
    state = child_toward(*state, target);
    if (layer == nullptr && state != nullptr && state->suspended) layer = state;
  }
  if (state == nullptr) {
    if (mode.only_asking) return Enabled::no;
    report_guard_exception(chart, mode, *plan.source,
                           fault(Errc::misuse, "cannot pop to " + in_quotes(target.name) +
                                                   ", which is not on the stack; use to, or guard "
                                                   "the transition"));
    return Enabled::failed;
  }
  if (layer == nullptr || layer->parent->is_dormant()) return Enabled::no;
  plan.domain = layer->parent;
  plan.route = &layer->compiled->route_from_parent;
  return Enabled::yes;
}

}  // namespace

Enabled resolve_route(Chart& chart, const Cause& cause, GuardMode mode, Plan& plan) {
  plan.domain = nullptr;
  if (plan.move == Move::stay) return Enabled::yes;
  if (plan.move == Move::pop) {
    const Activation* top = popped_by(*plan.source);
    if (top == nullptr) return Enabled::no;
    plan.domain = top->parent;
    plan.route = &top->parent->compiled->default_route;
    return Enabled::yes;
  }
  if (plan.move == Move::pop_to) return resolve_pop_to(chart, mode, plan);
  if (plan.route->targets.empty()) {
    if (plan.move == Move::best) {
      const std::optional<const Route*> best = best_route(chart, cause, mode, plan);
      if (!best) return Enabled::failed;
      plan.route = *best;
    } else if (plan.move == Move::random) {
      plan.route = random_route(chart, mode, *plan.rule);
    } else {
      SCENEFLOW_ASSERT(plan.move == Move::back, "any other move has fixed targets");
      const StateId back = plan.source->back;
      plan.route = back != no_state ? &chart.table()[back].route_from_parent : nullptr;
    }
    if (plan.route == nullptr) return Enabled::no;
  }
  plan.domain = find_domain(chart, plan);
  if (plan.domain == nullptr) return Enabled::no;
  if (plan.move != Move::push && plan.move != Move::replace) return Enabled::yes;

  const Activation& top = *plan.domain->child;
  const StateId target = plan.route->targets.front();
  const bool is_on_stack = (plan.move == Move::push && top.compiled->id == target) ||
                           DeepStacks::is_under(chart, top, target);
  return is_on_stack ? Enabled::no : Enabled::yes;
}

bool is_there(Chart& chart, Activation& source, std::span<const StateId> targets) noexcept {
  return !targets.empty() && std::ranges::all_of(targets, [&](StateId id) {
    const CompiledState& state = chart.table()[id];
    return chart.find(state.shape == CompiledState::Shape::history ? *state.parent : state, source);
  });
}

Verdict deferral(Chart& chart, const Activation& state, const Event& event) noexcept {
  const auto matches = [&](const EventSpec& spec) { return spec.pattern().matches(event); };
  if (state.compiled->siblings_defer && DeepStacks::find_deferral(chart, *state.parent, matches)) {
    return Verdict::deferred_by_suspended;
  }
  if (deferring_pattern(state, event) == nullptr) return Verdict::none;
  return state.is_dormant() ? Verdict::deferred_by_suspended : Verdict::deferred;
}

void resolve_conflicts(Plans& plans) noexcept {
  // A plan without a rule stands for a state that keeps the event from its ancestors.
  for (const Plan& blocker : plans) {
    if (blocker.rule != nullptr) continue;
    for (Plan& plan : plans) {
      if (plan.source->compiled->contains(blocker.source->compiled->id)) plan.rule = nullptr;
    }
  }
  Plan* kept_end = plans.begin();
  StateId reached = 0;              // no plan that is kept leaves a state from here on
  for (const Plan& plan : plans) {  // what is kept never reaches past the plan at hand
    if (plan.rule == nullptr) continue;
    const Reach& reach = plan.route->reach;
    const auto conflicts = [&](const Plan& other) { return reach.overlaps(other.route->reach); };
    const auto beats_it = [&](const Plan& other) {
      return conflicts(other) && !other.source->compiled->contains(plan.source->compiled->id);
    };
    if (reach.domain != nullptr && reach.first < reached) {
      if (std::any_of(plans.begin(), kept_end, beats_it)) continue;
      kept_end = std::remove_if(plans.begin(), kept_end, conflicts);
    }
    reached = std::max(reached, reach.end);
    *kept_end++ = plan;
  }
  Plan* consuming =
      std::find_if(plans.begin(), kept_end, [](const Plan& plan) { return plan.rule->consumes; });
  plans.erase_from(consuming != kept_end ? consuming + 1 : kept_end);
}

}  // namespace sceneflow::detail

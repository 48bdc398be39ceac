#pragma once

#include <span>

#include "machine/actions.hpp"
#include "machine/deferred_events.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/polling.hpp"
#include "machine/transition_limit.hpp"

namespace sceneflow::detail {

/// Changes a chart's configuration: exits from the inside out, actions, and entries from the
/// outside in. Every transition goes through here, along the route that its plan names.
///
/// What a state does not have costs one test, so the plain cases are in this header and the rest is
/// out of line. The functions here take the chart as an argument, which keeps it in a register.
class SCENEFLOW_API Microstep {
 public:
  explicit Microstep(Chart& chart) noexcept : chart_(chart) {}
  Microstep(Chart& chart, const Event& event) noexcept : chart_(chart) {
    Access::impl(cause_).event = &event;
  }
  Microstep(Chart& chart, const Outcome* outcome) noexcept : chart_(chart) {
    Access::impl(cause_).outcome = outcome;
  }
  Microstep(Chart& chart, const Cause& cause) noexcept : chart_(chart), cause_(cause) {}

  [[nodiscard]] const Cause& cause() const noexcept { return cause_; }

  /// Takes transitions that do not conflict. A graceful one only starts its command.
  SCENEFLOW_NOINLINE void take(std::span<Plan> plans);
  SCENEFLOW_NOINLINE void take(Plan&& plan);

  /// The same for plans whose rules are fixed. This is the same code, without the tests that such
  /// plans cannot pass.
  template <std::size_t count>
  SCENEFLOW_INLINE void take_fixed(Chart& chart, std::span<Plan, count> plans) {
    if (chart.is_watched_for(Interest::transitions) || !spend_transitions(chart, plans.size())) {
      return take(plans);
    }
    fire<true>(chart, plans);
  }

  /// What a `Selector` gives its plan to.
  SCENEFLOW_INLINE auto taker(Chart& chart) noexcept {
    return [this, &chart](const Plan& plan, auto is_fixed) {
      Plan copy = plan;
      if (is_fixed && !chart.is_watched_for(Interest::transitions) && spend_transitions(chart, 1)) {
        return fire<true>(chart, std::span<Plan, 1>{&copy, 1});
      }
      is_fixed ? take_fixed_and_tell(Plan{plan}) : take(Plan{plan});
    };
  }

  /// Like `take` for plans that have been counted, and whose graceful exits are over.
  void fire_and_tell(std::span<Plan> plans);

  /// Enters the root, and below it `targets`, or else the initial states if `has_initial`.
  SCENEFLOW_INLINE void start(Chart& chart, std::span<const StateId> targets, bool has_initial) {
    Activation& root = chart.root;
    if (!root.compiled->enters_plainly || !root.compiled->entry_actions.empty()) begin(root);
    if (!chart.running()) return;
    if (!targets.empty()) {
      enter_below(root, targets, no_state);
    } else if (has_initial) {
      enter_along(chart, root.compiled->default_route, root, no_state);
    }
  }

  /// Leaves every state, but keeps the activations. It may be entered again, and then does what is
  /// left.
  void halt() noexcept { halt(chart_.root); }

  // The pieces, for restore and reload.
  /// Leaves and frees `slot`. False if the chart has halted meanwhile.
  bool exit(Activation*& slot);
  /// Enters `state` as `slot`, in front of what is there, and then the states below it.
  void enter(Activation& parent, Activation*& slot, const CompiledState& state,
             std::span<const StateId> targets, StateId back);
  /// Enters what `state` lacks: a child, or regions. This is where a route's run-time part begins.
  void enter_below(Activation& state, std::span<const StateId> targets, StateId back);
  /// If it is `covered`, its commands go on.
  void suspend(Activation& top, bool covered);
  void resume(Activation& top);
  /// Suspends or resumes a state whose modals have changed.
  void set_under_modal(Activation& state, bool is_under);
  /// Tells the monitors, if there are any.
  void announce(const Activation& state, Moment moment) noexcept {
    if (chart_.is_watched_for(Interest::states)) tell_of(state, moment);
  }

 private:
  template <bool are_fixed, std::size_t count>
  SCENEFLOW_INLINE void fire(Chart& chart, std::span<Plan, count> plans) {
    if (count != 1 && plans.size() > 1) shares_cause_ = true;
    for (Plan* plan = plans.data() + plans.size(); plan-- != plans.data();) {
      if ((are_fixed || plan->move != Move::stay) && !leave_for<are_fixed>(chart, *plan)) return;
    }
    for (const Plan& plan : plans) {
      if ((!are_fixed && plan.rule == nullptr) || plan.rule->actions.empty()) continue;
      if (count != 1 || !are_fixed) come_from(*plan.from);
      Activation& blamed = are_fixed || plan.domain ? *plan.domain : survivor(plan, plans);
      if (!run(chart, plan.rule->actions, blamed)) return;
    }
    for (const Plan& plan : plans) {
      if (!are_fixed && plan.move == Move::stay) continue;
      if (count != 1) come_from(*plan.from);
      if (!are_fixed && pops(plan.move)) {
        resume(*plan.domain->child);
      } else if (are_fixed && plan.domain->child != nullptr) {
        enter_in_place(chart, *plan.route, *plan.domain->child, plan.back);
      } else {
        enter_along(chart, *plan.route, *plan.domain, plan.back);
      }
      if (count != 1 && !chart.running()) return;
    }
    if (chart.parts.has_any<DeferredEvents, Polling, GracefulExits>()) review_parts();
  }

  /// The first half of a transition: what it leaves or suspends. False if the chart has halted.
  template <bool is_fixed>
  SCENEFLOW_INLINE bool leave_for(Chart& chart, Plan& plan) {
    come_from(*plan.from);
    chart.previous = plan.from;
    Activation& domain = *plan.domain;
    const Activation* top = domain.child;
    // A state that is entered again keeps its way back.
    plan.back = top->compiled == plan.route->toward ? top->back : top->compiled->id;
    if (!is_fixed && plan.move == Move::push) {
      suspend(*domain.child, plan.rule->transition->keep_running);
      return chart.running();
    }
    if (!is_fixed && plan.move == Move::pop_to) return leave_down_to(domain, popped_to(plan));
    if (top->next != nullptr || (!is_fixed && (plan.move != Move::to || plan.route->has_regions))) {
      return leave_several(domain, plan.route->reach, plan.move);
    }
    if (!is_fixed) return exit_top(chart, domain.child);
    // The activation stays, marked as left, for the state that takes its place. So may its node.
    Activation& state = *domain.child;
    if (!exit_in_place(chart, state, plan.route)) return false;
    state.left = true;
    return true;
  }

  SCENEFLOW_INLINE bool exit_in_place(Chart& chart, Activation& state, const Route* onward) {
    if (state.child != nullptr && !exit_children(state)) return false;
    SCENEFLOW_ASSERT(state.child == nullptr, "a state is left after its children");
    if (state.needs_leaving || chart.is_watched_for(Interest::states)) {
      leave(state, onward != nullptr && onward->toward->has_node);
      if (!chart.running()) return false;
    }
    SCENEFLOW_ASSERT((state.node == nullptr || onward != nullptr) && !state.exiting_gracefully,
                     "a state is left before it is freed");
    return true;
  }

  SCENEFLOW_INLINE bool exit_top(Chart& chart, Activation*& slot) {
    Activation& state = *slot;
    if (!exit_in_place(chart, state, nullptr)) return false;
    slot = state.next;
    chart.pool().destroy(state);
    return true;
  }

  SCENEFLOW_INLINE void enter_along(Chart& chart, const Route& route, Activation& domain,
                                    StateId back) {
    Activation* at = &domain;
    for (const CompiledState* state : route.entries) {
      at = enter_one(chart, *at, at->child, *state, std::exchange(back, no_state));
      if (at == nullptr) return;
    }
    if (!route.ends_at_leaf) enter_below(*at, route.targets_below, back);
  }

  /// The same, with the activation of a state that has been left as that of the first.
  SCENEFLOW_INLINE void enter_in_place(Chart& chart, const Route& route, Activation& state,
                                       StateId back) {
    SCENEFLOW_ASSERT(state.left && !state.child && !state.next, "nothing is left of the old state");
    const CompiledState& first = *route.toward;
    state.reuse_for(first, back);
    if (!run_entry(chart, state, first) || first.shape == CompiledState::Shape::leaf) return;
    Route rest = route;
    ++rest.entries.first;
    enter_along(chart, rest, state, no_state);
  }

  /// Null if the chart has halted meanwhile.
  SCENEFLOW_INLINE Activation* enter_one(Chart& chart, Activation& parent, Activation*& slot,
                                         const CompiledState& compiled, StateId back) {
    SCENEFLOW_ASSERT(chart.running() && compiled.parent == parent.compiled && !parent.left,
                     "a state is entered below its own parent, which is active");
    Activation& state = chart.pool().make<Activation>(compiled, &parent, slot, back);
    slot = &state;
    return run_entry(chart, state, compiled) ? &state : nullptr;
  }

  /// False if the chart has halted meanwhile.
  SCENEFLOW_INLINE bool run_entry(Chart& chart, Activation& state, const CompiledState& compiled) {
    constexpr unsigned interests = Interest::states | Interest::actions | Interest::overrides;
    if (compiled.enters_plainly && !chart.is_watched_for(interests)) {
      return run<true>(chart, compiled.entry_actions, state);
    }
    begin(state);
    return chart.running();
  }

  /// Runs actions up to one that throws. False if the chart has halted meanwhile.
  template <bool are_calls = false>
  SCENEFLOW_INLINE bool run(Chart& chart, Run<CompiledAction> actions, Activation& state) noexcept {
    for (const CompiledAction& action : actions) {
      if (!(are_calls ? call_action : run_action)(chart, action, state, cause_)) [[unlikely]] {
        return chart.running();
      }
      if (!chart.running()) return false;
    }
    return true;
  }

  SCENEFLOW_INLINE void halt(Activation& state) noexcept {
    if (state.child != nullptr) halt_children(state);
    if (state.needs_leaving || !state.compiled->exit_actions.empty() ||
        chart_.is_watched_for(Interest::states)) {
      leave(state, false);
    }
    state.left = true;
    state.under_modal = false;  // its dialog has ended, and this is where the chart did
  }

  void come_from(const CompiledState& state) noexcept {
    from_ = &state;
    Access::impl(cause_).from = state.name;
  }

  SCENEFLOW_NOINLINE void take_fixed_and_tell(Plan&& plan);
  SCENEFLOW_INLINE void tell_of_departure(Plan& plan) noexcept;
  SCENEFLOW_INLINE void tell_of_arrival(const Plan& plan) noexcept;
  static Activation& survivor(const Plan& plan, std::span<const Plan> plans) noexcept;
  SCENEFLOW_NOINLINE bool leave_several(Activation& domain, const Reach& reach, Move move);
  SCENEFLOW_NOINLINE bool leave_down_to(Activation& domain, const CompiledState& target);
  SCENEFLOW_NOINLINE bool exit_children(Activation& state);
  bool exit_regions(Activation& state, const Reach& reach);
  SCENEFLOW_NOINLINE void leave(Activation& state, bool keeps_node) noexcept;
  SCENEFLOW_NOINLINE void run_exit_actions(Activation& state) noexcept;
  SCENEFLOW_NOINLINE void halt_children(Activation& state) noexcept;
  void suspend_one(Activation& state);
  void resume_one(Activation& state);
  std::span<const StateId> resolve(Activation& state, const CompiledState* history);
  SCENEFLOW_INLINE void give_cause_to(StateNode& node, const CompiledState& state) {
    node.remember(cause_, from_, !shares_cause_ && !state.passes_cause_on);
  }
  SCENEFLOW_NOINLINE void fire_with_overlaps(std::span<Plan> plans);
  SCENEFLOW_NOINLINE void begin(Activation& state);
  SCENEFLOW_NOINLINE void prepare_timers_and_polling(Activation& state);
  SCENEFLOW_INLINE bool start_commands(Chart& chart, Activation& state);
  SCENEFLOW_NOINLINE bool start_overridden_commands(Activation& state);
  SCENEFLOW_NOINLINE void review_parts() noexcept;
  SCENEFLOW_NOINLINE void tell_of(const Activation& state, Moment moment) noexcept;

  Chart& chart_;
  Cause cause_;
  const CompiledState* from_ = nullptr;
  bool shares_cause_ = false;  // several regions are entered, and each needs the cause
};

/// Starts the `with` commands of a state that has been entered, and then `own`, unless that is
/// null.
void start_state_commands(Chart& chart, Activation& state, const CommandSpec* own);

}  // namespace sceneflow::detail

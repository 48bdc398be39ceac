#pragma once

#include "loop/scratch_list.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/guards.hpp"
#include "machine/polling.hpp"
#include "machine/suspensions.hpp"

namespace sceneflow::detail {

enum class Verdict : unsigned char {
  chosen,
  none,
  absorbed,  // by a graceful exit that is under way
  failed,    // a guard threw, or destroyed the machine
  deferred,
  deferred_by_suspended,
};

/// Works out a plan's route, unless it has chosen one already, and its domain. The answer is no if
/// the move is not possible now.
SCENEFLOW_API Enabled resolve_route(Chart& chart, const Cause& cause, GuardMode mode, Plan& plan);

/// Whether there are targets, and all of them are active.
[[nodiscard]] SCENEFLOW_API bool is_there(Chart& chart, Activation& source,
                                          std::span<const StateId> targets) noexcept;

/// Whether `state`, or one that it was pushed on, defers the event.
[[nodiscard]] SCENEFLOW_API Verdict deferral(Chart& chart, const Activation& state,
                                             const Event& event) noexcept;

using Plans = ScratchList<Plan, 8>;

/// Of two plans that would leave the same state, the one from deeper inside wins, and else the
/// earlier one. Then a consuming plan drops those that follow it.
SCENEFLOW_API void resolve_conflicts(Plans& plans) noexcept;

struct NoWitness {};

/// Chooses the transitions for one trigger, by SCXML's rules: the innermost source first, and then
/// the order of declaration. It changes nothing, except that it may draw a random number.
///
/// For `explain`, `Witness` points to what asks the guards in its place, and is told of each plan
/// and each deferral.
template <Topic topic, class Witness = NoWitness>
class Selector {
  static constexpr bool is_witnessed = std::is_pointer_v<Witness>;

 public:
  Selector(Chart& chart, const Cause& cause, GuardMode mode = {}, Witness witness = {}) noexcept
      : chart_(chart), cause_(cause), event_(cause.event()), mode_(mode), witness_(witness) {
    if constexpr (topic == Topic::eventless) {
      polls_plainly_ = !chart.scheduler.quiet() && !chart.has_fired_conditions && asks_plainly();
    }
  }

  // These two call `take(plan, is_fixed)` with what they choose. `is_fixed` is a constant that
  // tells whether the table has worked all of the plan out.

  /// Chooses among some rules of one state. `leaf` is the innermost state that it comes from.
  template <class Take>
  SCENEFLOW_INLINE Verdict pick(Activation& state, const Activation& leaf,
                                std::span<const Rule> rules, const Take& take) const {
    for (const Rule& rule : rules) {
      const Verdict verdict = try_rule(state, leaf, rule, take);
      if (verdict != Verdict::none) return verdict;
    }
    return Verdict::none;
  }

  /// Asks a state and then its ancestors below `limit`, until one has an answer. That one is left
  /// in `state`.
  template <class Take>
  SCENEFLOW_INLINE Verdict climb(Activation*& state, const Activation& leaf,
                                 const Activation* limit, const Take& take) const {
    do {
      const Verdict verdict = ask(*state, leaf, take);
      if (verdict != Verdict::none) return verdict;
      state = state->parent;
    } while (state != limit);
    return Verdict::none;
  }

  /// Chooses among all active states, of which `top` is the outermost with regions. The plans do
  /// not conflict. `are_fixed` is false unless all of their rules are.
  SCENEFLOW_INLINE Verdict choose(Activation& top, Plans& plans, bool& are_fixed) const {
    SCENEFLOW_ASSERT(top.has_regions(), "with one leaf, `climb` is enough");
    Answers answers{plans};
    collect(top, nullptr, answers);
    if (answers.verdict == Verdict::failed) return Verdict::failed;
    are_fixed = answers.are_fixed_and_apart;
    if (!are_fixed) resolve_conflicts(plans);
    return plans.empty() ? answers.verdict : Verdict::chosen;
  }

 private:
  /// A state with regions. It and the states above it are asked once, by the first region that has
  /// no answer of its own.
  struct Fork {
    Activation& state;
    Fork* outer;
    bool is_asked = false;
  };

  /// What the regions have answered so far.
  struct Answers {
    Plans& plans;
    Verdict verdict = Verdict::none;  // of those that have chosen nothing
    StateId reached = 0;              // the end of what the last plan leaves
    bool are_fixed_and_apart = true;
  };

  template <class Take>
  SCENEFLOW_INLINE Verdict ask(Activation& state, const Activation& leaf, const Take& take) const {
    if constexpr (topic != Topic::event) {
      return pick(state, leaf, state.compiled->rules(topic), take);
    } else {
      const EventIndex& index = state.compiled->events;
      if (!index.may_concern(*event_)) return Verdict::none;
      for (const Rule* rule = index.first_for(*event_); rule != nullptr;
           rule = EventIndex::next_for(*event_, *rule)) {
        const Verdict verdict = try_rule(state, leaf, *rule, take);
        if (verdict != Verdict::none) return verdict;
      }
      const Verdict verdict = deferral(chart_, state, *event_);
      if constexpr (is_witnessed) witness_->on_deferral(state, verdict);
      return verdict;
    }
  }

  template <class Take>
  SCENEFLOW_INLINE Verdict try_rule(Activation& state, const Activation& leaf, const Rule& rule,
                                    const Take& take) const {
    if constexpr (is_witnessed) {
      if (is_under_a_modal(chart_, state)) return Verdict::none;
      const Enabled answer = witness_->ask_guards_of(rule, state);
      if (answer != Enabled::yes) return answer == Enabled::no ? Verdict::none : Verdict::failed;
    } else if (topic == Topic::eventless || !rule.guards.empty()) {
      const bool only_calls =
          rule.only_calls_guards && (topic == Topic::eventless ? polls_plainly_ : asks_plainly());
      const Enabled answer =
          only_calls ? call_guards(chart_, cause_, mode_, rule.guards, state)
          : rule.is_decision && !chart_.parts.has_any<Suspensions>(Interest::overrides)
              ? decide(chart_, rule)
              : ask_with_care(chart_, cause_, mode_, rule, state);
      if (answer == Enabled::no) return Verdict::none;
      if (answer == Enabled::failed) return Verdict::failed;
    }
    if (is_witnessed || !rule.is_fixed || chart_.parts.has_any<GracefulExits, Suspensions>())
        [[unlikely]] {
      Plan plan{&rule, &rule.route, &state, nullptr, leaf.compiled, rule.move, no_state, nullptr};
      const Verdict verdict = aim_and_check(chart_, cause_, mode_, plan);
      if constexpr (is_witnessed) witness_->on_plan(plan, verdict);
      if (verdict == Verdict::chosen) SCENEFLOW_INLINE_CALL take(plan, std::false_type{});
      return verdict;
    }
    Activation* domain = &state;
    do {
      domain = domain->parent;
    } while (domain->compiled != rule.route.reach.domain);
    SCENEFLOW_INLINE_CALL take(
        Plan{&rule, &rule.route, &state, domain, leaf.compiled, Move::to, no_state, nullptr},
        std::true_type{});
    return Verdict::chosen;
  }

  [[nodiscard]] bool asks_plainly() const noexcept {
    return !mode_.only_asking && !chart_.parts.has_any<Suspensions>(Interest::overrides);
  }

  /// A state under a push is never asked, but one under a modal keeps its place at the top.
  static bool is_under_a_modal(const Chart& chart, const Activation& state) noexcept {
    return chart.parts.has_any<Suspensions>() && state.is_dormant();
  }

  SCENEFLOW_NOINLINE static Enabled ask_with_care(Chart& chart, const Cause& cause, GuardMode mode,
                                                  const Rule& rule, Activation& state) noexcept {
    if (is_under_a_modal(chart, state)) return Enabled::no;
    if (rule.polled && (chart.scheduler.quiet() || chart.parts.find<Polling>()->has_fired(rule) ||
                        is_there(chart, state, rule.route.targets))) {
      return Enabled::no;
    }
    return ask_guards(chart, cause, mode, rule.guards, state);
  }

  SCENEFLOW_NOINLINE static Verdict aim_and_check(Chart& chart, const Cause& cause, GuardMode mode,
                                                  Plan& plan) {
    if (is_under_a_modal(chart, *plan.source)) return Verdict::none;
    const Enabled answer = resolve_route(chart, cause, mode, plan);
    if (answer != Enabled::yes) return answer == Enabled::no ? Verdict::none : Verdict::failed;
    if (plan.rule->polled && is_there(chart, *plan.source, plan.route->targets)) {
      return Verdict::none;
    }
    const auto* exits = topic != Topic::fault ? chart.parts.find<GracefulExits>() : nullptr;
    if (exits == nullptr || !exits->absorbs(plan)) return Verdict::chosen;
    return topic == Topic::eventless ? Verdict::none : Verdict::absorbed;
  }

  /// Asks each leaf below `state`, which has regions, and the states above as far as that takes.
  SCENEFLOW_INLINE void collect(Activation& state, Fork* outer, Answers& answers) const {
    Fork fork{state, outer};
    for (Activation* region = state.child; region != nullptr; region = region->next) {
      Activation& inner = region->leaf_or_fork();
      if (inner.child != nullptr) {
        collect_nested(*this, inner, fork, answers);
      } else {
        Activation* asked = &inner;
        Verdict verdict = climb(asked, inner, &state, adding_to(answers));
        if (verdict == Verdict::none && !fork.is_asked) {
          verdict = climb_above(*this, fork, asked, inner, answers);
        }
        if (verdict > Verdict::none) note_refusal(verdict, *asked, answers);
      }
      if (answers.verdict == Verdict::failed) return;
    }
  }

  static auto adding_to(Answers& answers) noexcept {
    return [&answers](const Plan& plan, bool is_fixed) {
      answers.plans.push_back(plan);
      const Reach& reach = plan.route->reach;
      if (!is_fixed || reach.first < answers.reached) answers.are_fixed_and_apart = false;
      answers.reached = reach.end;
    };
  }

  /// A state that defers or absorbs the event is listed as a plan without a rule, since it keeps
  /// the event from its ancestors, whichever region asks.
  SCENEFLOW_NOINLINE static void note_refusal(Verdict verdict, Activation& state,
                                              Answers& answers) {
    answers.plans.push_back({nullptr, nullptr, &state, nullptr, nullptr, {}, no_state, nullptr});
    answers.are_fixed_and_apart = false;
    if (answers.verdict != Verdict::absorbed || verdict == Verdict::failed) {
      answers.verdict = verdict;
    }
  }

  // These two take a copy of the selector, so that the original can stay in registers.

  SCENEFLOW_NOINLINE static void collect_nested(Selector selector, Activation& state, Fork& outer,
                                                Answers& answers) {
    selector.collect(state, &outer, answers);
  }

  SCENEFLOW_NOINLINE static Verdict climb_above(Selector selector, Fork& innermost,
                                                Activation*& asked, const Activation& leaf,
                                                Answers& answers) {
    for (Fork* fork = &innermost; fork != nullptr && !fork->is_asked; fork = fork->outer) {
      fork->is_asked = true;
      const Activation* limit = fork->outer != nullptr ? &fork->outer->state : nullptr;
      asked = &fork->state;
      const Verdict verdict = selector.climb(asked, leaf, limit, adding_to(answers));
      if (verdict != Verdict::none) return verdict;
    }
    return Verdict::none;
  }

  Chart& chart_;
  const Cause& cause_;
  const Event* event_;
  GuardMode mode_;
  bool polls_plainly_ = true;  // no `when` rule has to be passed over for now
  [[no_unique_address]] Witness witness_;
};

}  // namespace sceneflow::detail

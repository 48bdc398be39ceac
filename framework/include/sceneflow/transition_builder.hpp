#pragma once

#include <initializer_list>
#include <utility>

#include <sceneflow/detail/draft.hpp>
#include <sceneflow/detail/make_command.hpp>

namespace sceneflow {

template <class C>
class StateBuilder;

/// A target of `to_best`: a state, and a function of the controller that gives its score.
template <class C>
class Scored : detail::Candidate {
 public:
  /// `function` takes `(C&)` or `(C&, const Cause&)`. It is asked each time that the transition is
  /// chosen.
  template <class F>
  Scored(const detail::Name& state, F function)
      : Candidate(state, 1,
                  detail::make_callback<detail::Purpose::score, C, Cause>(std::move(function))) {}

 private:
  template <class, class>
  friend class TransitionBuilder;
};

/// A target of `to_random`: a state, and its share of the chance.
class Weighted : detail::Candidate {
 public:
  /// Shares are relative: they need not add up to 1.
  Weighted(const detail::Name& state, double share) : Candidate(state, share, {}) {}

 private:
  template <class, class>
  friend class TransitionBuilder;
};

/// Describes a transition. The call that says where it goes finishes it, and gives its state back.
///
/// A guard or action takes `(C&)` or `(C&, const Payload&)`, where the payload is the event or the
/// `Outcome` that set the transition off. Any of them may take `(C&, const Cause&)` instead.
template <class C, class Payload>
class [[nodiscard(
    "sceneflow: finish the transition with to(), push(), pop() or stay()")]] TransitionBuilder {
 public:
  /// The transition is enabled only if all its guards hold.
  template <class F>
  TransitionBuilder when(F guard) const {
    draft_.add_guard(detail::make_callback<detail::Purpose::guard, C, Payload>(std::move(guard)));
    return *this;
  }

  /// A guard that holds while that state is active, usually one in another region.
  TransitionBuilder when_in(const detail::Name& state) const {
    draft_.add_state_guard(state, false);
    return *this;
  }

  /// A guard that holds while it is not.
  TransitionBuilder unless_in(const detail::Name& state) const {
    draft_.add_state_guard(state, true);
    return *this;
  }

  /// Runs after the exits and before the entries.
  template <class F>
  TransitionBuilder act(F action) const {
    draft_.add_action(
        detail::make_callback<detail::Purpose::action, C, Payload>(std::move(action)));
    return *this;
  }

  /// A graceful exit: the source stays active while `S` runs, and is left when `S` succeeds.
  template <class S, class... Arguments>
  TransitionBuilder via(Arguments&&... arguments) const {
    draft_.set_via(detail::make_command<C, S>(std::forward<Arguments>(arguments)...));
    return *this;
  }

  /// The same for `[](Context<C>& self) -> Task`.
  template <int = 0, class F>
  TransitionBuilder via(F lambda) const {
    draft_.set_via(detail::make_lambda_command<C>(std::move(lambda)));
    return *this;
  }

  /// A cross-fade: the transition is taken at once, but the resources of the states that it leaves
  /// last until `S` ends. `S` is a command of the target, and starts after the target's own.
  template <class S, class... Arguments>
  TransitionBuilder overlap(Arguments&&... arguments) const {
    draft_.set_overlap(detail::make_command<C, S>(std::forward<Arguments>(arguments)...));
    return *this;
  }

  /// The same for `[](Context<C>& self) -> Task`.
  template <int = 0, class F>
  TransitionBuilder overlap(F lambda) const {
    draft_.set_overlap(detail::make_lambda_command<C>(std::move(lambda)));
    return *this;
  }

  /// For a push: the commands of the state under it go on, though they hear no events. Its outcome
  /// is held until the pop.
  TransitionBuilder keep_running() const {
    draft_.set_keep_running();
    return *this;
  }

  /// Leaves and re-enters the source although the target lies inside it.
  TransitionBuilder reenter() const {
    draft_.set_reenter();
    return *this;
  }

  /// Keeps the event from the transitions of later regions.
  TransitionBuilder consume() const {
    draft_.set_consume();
    return *this;
  }

  /// Goes to that state. If it is the source or an ancestor, it is left and entered again.
  StateBuilder<C> to(const detail::Name& state) const { return finish(detail::Move::to, state); }

  /// Handles the trigger and leaves nothing.
  StateBuilder<C> stay() const { return finish(detail::Move::stay); }

  /// Leaves nothing, and skips the source's own command as `Handle::skip` does.
  StateBuilder<C> skip() const { return finish(detail::Move::skip); }

  /// Suspends the active sibling of `state`, and enters `state` on top of it.
  StateBuilder<C> push(const detail::Name& state) const {
    return finish(detail::Move::push, state);
  }

  /// Leaves the nearest pushed state around the source, or else the one directly inside it, and
  /// resumes what is under it. It is not enabled if there is none.
  StateBuilder<C> pop() const { return finish(detail::Move::pop); }

  /// Leaves all that lies over the suspended `state`, top first, and resumes it. It is not enabled
  /// while `state` is active, and a fault if that is neither active nor suspended.
  StateBuilder<C> pop_to(const detail::Name& state) const {
    return finish(detail::Move::pop_to, state);
  }

  /// Leaves the active sibling of `state` and enters `state`. What is suspended stays so.
  StateBuilder<C> replace(const detail::Name& state) const {
    return finish(detail::Move::replace, state);
  }

  /// Re-enters the sibling that was active before the source. It is not enabled if none was.
  StateBuilder<C> back() const { return finish(detail::Move::back); }

  /// Takes the highest score, and the first on a tie. A NaN score is never taken.
  StateBuilder<C> to_best(std::initializer_list<Scored<C>> targets) const {
    return to_best<>(targets);
  }

  /// The same for a range of `Scored<C>`.
  template <class Range>
  StateBuilder<C> to_best(const Range& targets) const {
    for (const Scored<C>& target : targets) draft_.add_candidate(target);
    return finish(detail::Move::best);
  }

  /// Draws a target with the machine's generator.
  StateBuilder<C> to_random(std::initializer_list<Weighted> targets) const {
    return to_random<>(targets);
  }

  /// The same for a range of `Weighted`.
  template <class Range>
  StateBuilder<C> to_random(const Range& targets) const {
    for (const Weighted& target : targets) draft_.add_candidate(target);
    return finish(detail::Move::random);
  }

 private:
  friend class StateBuilder<C>;
  explicit TransitionBuilder(detail::TransitionDraft draft) noexcept : draft_(draft) {}

  StateBuilder<C> finish(detail::Move move) const {
    draft_.set_move(move);
    return detail::Access::make<StateBuilder<C>>(draft_.source);
  }
  StateBuilder<C> finish(detail::Move move, const detail::Name& target) const {
    draft_.add_target(target);
    return finish(move);
  }

  detail::TransitionDraft draft_;
};

}  // namespace sceneflow

#pragma once

#include <source_location>
#include <string_view>
#include <utility>

#include <sceneflow/detail/draft.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/transition_builder.hpp>

namespace sceneflow {

/// What a history records.
enum class Depth : unsigned char {
  shallow,  ///< The active child, which is then entered by its initial state.
  deep,     ///< The active states at every depth.
};

/// For `history(name, shallow)`.
inline constexpr Depth shallow = Depth::shallow;

/// For `history(name, deep)`.
inline constexpr Depth deep = Depth::deep;

/// Describes a state. It is a cheap view into its `FlowBuilder`, and must not outlive that.
/// Mistakes are reported by `build()`, with the line on which they were written.
template <class C>
class StateBuilder {
  using Name = detail::Name;
  using Trigger = detail::Trigger;
  using Where = std::source_location;

 public:
  /// Adds a child. The first is the initial one.
  StateBuilder state(const Name& name) const { return add(name, detail::StateKind::ordinary); }

  /// Adds a child that runs an `S`. The arguments are stored once, and passed as `const&`.
  template <class S, class... Arguments>
  StateBuilder state(const Name& name, Arguments&&... arguments) const {
    return state(name).running(detail::make_command<C, S>(std::forward<Arguments>(arguments)...));
  }

  /// Adds a child that runs `[](Context<C>& self) -> Task`.
  template <int = 0, class F>
  StateBuilder state(const Name& name, F lambda) const {
    return state(name).running(detail::make_lambda_command<C>(std::move(lambda)));
  }

  /// Adds a child whose own children, its regions, are all active together.
  StateBuilder parallel(const Name& name) const { return add(name, detail::StateKind::parallel); }

  /// Adds a target that re-enters what was active in this state when it was last left.
  StateBuilder history(const Name& name, Depth depth = shallow) const {
    return add(
        name, depth == deep ? detail::StateKind::deep_history : detail::StateKind::shallow_history);
  }

  /// Names the descendant that is entered by default.
  StateBuilder initial(const Name& name) const {
    draft_.set_initial(name);
    return *this;
  }

  /// This state's success is its parent's. At the top level, its outcome ends the machine.
  StateBuilder final() const {
    draft_.set_final();
    return *this;
  }

  /// A restore runs this state's finished commands again, with the cause that they had, so that
  /// what they provided is there. Their outcomes are not routed twice.
  StateBuilder rebuild() const {
    draft_.set_rebuild();
    return *this;
  }

  /// Runs an `S` for as long as the state is active. Its success is ignored; its fault is the
  /// state's.
  template <class S, class... Arguments>
  StateBuilder with(Arguments&&... arguments) const {
    draft_.add_with(detail::make_command<C, S>(std::forward<Arguments>(arguments)...));
    return *this;
  }

  /// The same for `[](Context<C>& self) -> Task`.
  template <int = 0, class F>
  StateBuilder with(F lambda) const {
    draft_.add_with(detail::make_lambda_command<C>(std::move(lambda)));
    return *this;
  }

  /// Clean-up that takes time: any transition that would leave this state runs `S` first, as if it
  /// were its `via`.
  template <class S, class... Arguments>
  StateBuilder exit_via(Arguments&&... arguments) const {
    draft_.set_exit_via(detail::make_command<C, S>(std::forward<Arguments>(arguments)...));
    return *this;
  }

  /// The same for `[](Context<C>& self) -> Task`.
  template <int = 0, class F>
  StateBuilder exit_via(F lambda) const {
    draft_.set_exit_via(detail::make_lambda_command<C>(std::move(lambda)));
    return *this;
  }

  /// The route for the state's success. Without one, the state stays active.
  StateBuilder on_success(const Name& target) const { return on_success(target.where).to(target); }

  /// The route for its fault. Without one, the fault climbs to the parent.
  StateBuilder on_fault(const Name& target) const { return on_fault(target.where).to(target); }

  /// The route for either outcome.
  StateBuilder then(const Name& target) const { return then(target.where).to(target); }

  /// Begins a route for a success, whose guards and actions may take the `Outcome`.
  TransitionBuilder<C, Outcome> on_success(Where where = Where::current()) const {
    return TransitionBuilder<C, Outcome>{draft_.add_transition(Trigger::success, where)};
  }

  /// The same for a fault.
  TransitionBuilder<C, Outcome> on_fault(Where where = Where::current()) const {
    return TransitionBuilder<C, Outcome>{draft_.add_transition(Trigger::fault, where)};
  }

  /// The same for either outcome.
  TransitionBuilder<C, Outcome> then(Where where = Where::current()) const {
    return TransitionBuilder<C, Outcome>{draft_.add_transition(Trigger::outcome, where)};
  }

  /// Takes events of that name or of a name below it: "player" takes "player.died", and "*" all.
  TransitionBuilder<C, Event> on(const Name& event) const {
    return TransitionBuilder<C, Event>{
        draft_.add_transition(Trigger::event, event.where, {event.text})};
  }

  /// Takes events whose payload is an `E`, and for an empty `E` also its bare name.
  template <class E>
  TransitionBuilder<C, E> on(Where where = Where::current()) const {
    return TransitionBuilder<C, E>{
        draft_.add_transition(Trigger::event, where, pattern(detail::event_kind<E>))};
  }

  /// Tried once, that long after the entry on the machine's clock. Zero means the next frame.
  TransitionBuilder<C, Cause> after(detail::AnyDuration delay,
                                    Where where = Where::current()) const {
    return TransitionBuilder<C, Cause>{
        draft_.add_transition(Trigger::after, where, {}, delay.value())};
  }

  /// Polls `condition` on entry, after each macrostep and each frame. The transition is not enabled
  /// while its target is active, and fires at most once for each frame, event or deadline.
  template <class F>
  TransitionBuilder<C, Cause> when(F condition, Where where = Where::current()) const {
    return TransitionBuilder<C, Cause>{draft_.add_transition(Trigger::when, where)}.when(
        std::move(condition));
  }

  /// Runs before the state's commands start. An action takes `(C&)` or `(C&, const Cause&)`.
  template <class F>
  StateBuilder on_enter(F action) const {
    return acting(detail::Moment::enter, std::move(action));
  }

  /// Runs after the state's commands have ended, and before its resources are destroyed.
  template <class F>
  StateBuilder on_exit(F action) const {
    return acting(detail::Moment::exit, std::move(action));
  }

  /// Runs when a push or a modal suspends the state, after its commands' `on_pause`.
  template <class F>
  StateBuilder on_suspend(F action) const {
    return acting(detail::Moment::suspend, std::move(action));
  }

  /// Runs when the suspension is over, before its commands' `on_resume`.
  template <class F>
  StateBuilder on_resume(F action) const {
    return acting(detail::Moment::resume, std::move(action));
  }

  /// Holds events that neither this state nor its descendants take, until no active state does so.
  StateBuilder defer(const Name& event) const {
    draft_.add_defer({event.text});
    return *this;
  }

  /// The same for the events that `on<E>()` takes.
  template <class E>
  StateBuilder defer() const {
    draft_.add_defer(pattern(detail::event_kind<E>));
    return *this;
  }

  /// A name that this state had before, so that older saves still restore.
  StateBuilder was(const Name& former_name) const {
    draft_.add_former_name(former_name);
    return *this;
  }

  /// Free data for the game, which `Flow::meta` gives back.
  StateBuilder meta(Args data) const {
    draft_.set_meta(std::move(data));
    return *this;
  }

 protected:
  explicit StateBuilder(detail::StateDraft draft) noexcept : draft_(draft) {}

 private:
  friend struct detail::Access;

  static detail::EventPattern pattern(const detail::EventKind& kind) noexcept {
    return {kind.name, &kind};
  }

  StateBuilder add(const Name& name, detail::StateKind kind) const {
    return StateBuilder{draft_.add_state(name, kind)};
  }

  StateBuilder running(detail::CommandSpec&& command) const {
    draft_.set_command(std::move(command));
    return *this;
  }

  template <class F>
  StateBuilder acting(detail::Moment moment, F action) const {
    draft_.add_action(moment,
                      detail::make_callback<detail::Purpose::action, C, Cause>(std::move(action)));
    return *this;
  }

  detail::StateDraft draft_;
};

/// Describes a flow. It is itself the root state: its transitions are taken from anywhere, and its
/// `with` commands run beside all states.
template <class C>
class FlowBuilder : public StateBuilder<C> {
 public:
  /// A flow without a name.
  FlowBuilder(std::source_location where = std::source_location::current())
      : FlowBuilder(detail::make_draft({}, where)) {}

  /// A save remembers its flow's name, and a flow of another name refuses it.
  explicit FlowBuilder(const detail::Name& name)
      : FlowBuilder(detail::make_draft(name.text, name.where)) {}

  /// Declares a variable, of which each machine has its own. The first value gives it its type: an
  /// integer, a number, a `bool`, a duration or a text.
  template <class T>
  FlowBuilder& var(const detail::Name& name, const T& first) {
    detail::add_variable(*owned_, name, detail::to_value(name.text, first));
    return *this;
  }

  /// Checks the flow. The builder stays usable, and later changes do not reach the result.
  Result<Flow<C>> build() const {
    return detail::as_flow<C>(detail::build_draft(*owned_, detail::controller_id<C>));
  }

 private:
  explicit FlowBuilder(detail::OwnedDraft draft)
      : StateBuilder<C>({draft.get(), 0}), owned_(std::move(draft)) {}

  detail::OwnedDraft owned_;
};

}  // namespace sceneflow

#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/callback.hpp>
#include <sceneflow/detail/command_spec.hpp>
#include <sceneflow/detail/model_terms.hpp>
#include <sceneflow/duration.hpp>

#include "core/heap_optional.hpp"
#include "core/place.hpp"
#include "expression/expression.hpp"

// The one description of a flow. The builder and the file readers write it; `compile` checks it
// and fills in the fields marked so; diagrams, writers and the explorer read it.

namespace sceneflow::detail {

inline constexpr StateId root_state = 0;
inline constexpr StateId no_state = ~StateId{0};
inline constexpr std::size_t deepest_state = 64;
inline constexpr std::size_t most_variables = 10'000;

/// Whether a state's success or fault sets it off.
constexpr bool is_outcome(Trigger trigger) noexcept {
  return trigger == Trigger::success || trigger == Trigger::fault || trigger == Trigger::outcome;
}

/// Whether it takes one of its targets, by score or by chance.
constexpr bool picks_a_target(Move move) noexcept {
  return move == Move::best || move == Move::random;
}

/// Whether it resumes a suspended state.
constexpr bool pops(Move move) noexcept { return move == Move::pop || move == Move::pop_to; }

constexpr bool leaves_and_enters(Move move) noexcept {
  return move == Move::to || move == Move::replace || move == Move::back || picks_a_target(move);
}

constexpr bool leaves(Move move) noexcept { return leaves_and_enters(move) || pops(move); }

/// A state, by name.
struct Reference {
  std::string name;
  Place place;
  StateId id = no_state;  // compiled
};

using VariableId = std::uint32_t;
inline constexpr VariableId no_variable = ~VariableId{0};

/// A reader gives `first` or `initializer`, or for SCXML's `<data>` without `expr` neither.
struct Variable {
  std::string name;
  Place place;
  Value first{};                            // compiled, if there is an initializer
  std::optional<Expression> initializer{};  // of literals and earlier variables
  ValueType type = ValueType::none;         // compiled: that of `first`, or of what is assigned
};

/// A variable, by name.
struct VariableReference {
  std::string name;  // without a `$`
  Place place;
  VariableId id = no_variable;  // compiled
};

/// `compile` turns an expression that is only a guard's name, `in STATE`, `true` or `false`, with
/// or without `not`, into a guard of that kind.
struct Guard {
  enum class Kind : unsigned char { call, in_state, constant, expression };

  Kind kind = Kind::call;
  bool negated = false;  // a constant is true unless negated
  Callback callback;     // call
  Reference state;       // in_state
  /// call: what `{has: {item: key}}` gives it. Nothing for a bare name.
  std::optional<Args> args{};
  std::optional<Expression> expression{};  // expression, which is never `negated`
};

/// SCXML's `<param>`: an entry of an event's `Args` payload.
struct Parameter {
  std::string name;
  Expression value;
};

/// A call into the game, or something that the flow does by itself.
struct Action {
  enum class Kind : unsigned char { call, raise, send, cancel, log, choose, set, send_up };

  /// The first branch whose guards all hold is run.
  struct Branch {
    std::vector<Guard> guards;
    std::vector<Action> actions;
  };

  Kind kind = Kind::call;
  bool retimes = false;  // compiled: an entry action of a state whose `after` has a variable
  Callback callback;     // call
  std::string text;      // raise, send, send_up: the event; log: as it was written
  std::string id;        // send, cancel: the id of the send; log: the label
  Duration delay{};      // send
  std::vector<Branch> branches;  // choose
  Place place;
  /// call: what `{give: {item: potion}}` gives it, and nothing for a bare name.
  /// raise, send, send_up: the payload, which is a `std::string` if this is a text.
  std::optional<Args> args{};
  std::vector<Parameter> parameters{};  // raise, send, send_up: the payload, in place of `args`
  HeapOptional<VariableReference>
      variable{};  // set, which has one; a map of several is several actions
  /// set: the value. raise, send, send_up: a text payload, in place of `args`.
  /// log: what to log in place of `text`; `compile` drops one that it cannot read, without a word.
  HeapOptional<Expression> expression{};
};

/// The events that a transition takes or a state defers.
struct EventSpec {
  std::string name;
  const EventKind* kind = nullptr;

  [[nodiscard]] EventPattern pattern() const noexcept { return {name, kind}; }
};

struct Target {
  Reference state;
  Callback score;     // Move::best
  double weight = 1;  // Move::random
  /// Move::best, in place of `score`. `compile` turns a score's bare name into that.
  std::optional<Expression> expression{};
};

/// A line of a script. If its guards hold, it does what its kind says, and then runs its actions.
struct Line {
  enum class Kind : unsigned char {
    act,       // nothing but the actions
    run,       // `command`, to its end; its fault is the script's
    wait,      // `delay`
    wait_for,  // `event`, which the actions get as their cause
    skipped,   // until a skip begins
    any,       // the first of `lines` to end
    all,       // all of `lines`, side by side
    sequence,  // all of `lines`, one after the other
    fail,      // ends the script with a fault for `reason`, after the actions
  };

  Kind kind = Kind::act;
  std::string id;  // optional
  std::vector<Guard> guards;
  std::vector<Action> actions;
  std::optional<CommandSpec> command;
  Duration delay{};
  std::optional<VariableReference> delay_variable;  // `wait: $limit`, in place of `delay`
  EventSpec event;
  std::string reason;
  std::vector<Line> lines;
  Place place;
  std::string key;  // compiled: what a save knows it by, which is its id or a hash of its content
};

/// What `CommandSpec::script` points to.
struct Lines {
  std::vector<Line> lines;
  std::string content{};  // compiled: a hash, by which a reload knows that they are the same
};

struct Transition {
  Trigger trigger = Trigger::event;
  std::vector<EventSpec> events;  // Trigger::event: any of them
  Duration delay{};               // Trigger::after
  /// Trigger::after, in place of `delay`: a variable that is read when the state is entered.
  /// `compile` sets `delay` to its first value.
  std::optional<VariableReference> delay_variable;
  std::vector<Guard> guards;  // all must hold; for Trigger::when the first is the condition
  std::vector<Action> actions;
  HeapOptional<CommandSpec> via;
  HeapOptional<CommandSpec> overlap;  // takes over the resources of the states that are left
  Move move = Move::unfinished;
  std::vector<Target> targets;  // Move::to has several if it names a state in several regions
  bool reenter = false;
  bool keeps_parallel = false;  // from a region to itself: the regions restart, their parent stays
  bool consume = false;
  bool keep_running = false;      // Move::push: the commands under it are not paused
  bool own_success_only = false;  // not when the state succeeds because its children are complete
  Place place;
  StateId source = no_state;  // compiled
  std::uint32_t number = 0;   // compiled: counts the flow's transitions from 0
};

struct State {
  std::string name;  // empty for the root
  Place place;
  StateId parent = no_state;
  StateKind kind = StateKind::ordinary;
  bool final = false;
  bool rebuild = false;  // a restore runs its finished commands again
  /// Descendants to enter by default; for a history, while it has recorded nothing.
  std::vector<Reference> initial;
  std::vector<Action> initial_actions;  // run when that default is used
  std::optional<CommandSpec> command;
  std::vector<CommandSpec> with;
  HeapOptional<CommandSpec> exit_via;
  std::vector<Action> on_enter, on_exit, on_suspend, on_resume;
  std::vector<EventSpec> defers;
  std::vector<Transition> transitions;
  std::vector<Reference> former_names;
  Args meta;
  std::vector<StateId> children;  // compiled: in declaration order, histories too

  [[nodiscard]] bool is_history() const noexcept {
    return kind == StateKind::shallow_history || kind == StateKind::deep_history;
  }
  [[nodiscard]] bool ends_the_flow() const noexcept { return final && parent == root_state; }
};

/// The lists of actions that belong to a state itself, and not to its transitions.
auto action_lists(std::derived_from<State> auto& state) {
  return std::array{&state.initial_actions, &state.on_enter, &state.on_exit, &state.on_suspend,
                    &state.on_resume};
}

/// Visits each line, and after it those inside it.
void for_each_line(auto& lines, const auto& visit) {
  for (auto& line : lines) {
    visit(line);
    for_each_line(line.lines, visit);
  }
}

/// Visits a state's own command, its `with` commands, and those of its exits and overlaps.
void for_each_command(std::derived_from<State> auto& state, const auto& visit) {
  if (state.command) visit(*state.command);
  for (auto& command : state.with) visit(command);
  if (state.exit_via) visit(*state.exit_via);
  for (auto& transition : state.transitions) {
    if (transition.via) visit(*transition.via);
    if (transition.overlap) visit(*transition.overlap);
  }
}

struct Model {
  std::string name;                    // optional; a save that bears another name is refused
  const TypeId* controller = nullptr;  // its `controller_id`; null where no game is bound
  /// The root is first, and a parent precedes its children. `compile` sorts them depth first.
  std::vector<State> states{1};
  bool raises_done_events = false;    // SCXML's done.state.ID
  bool starts_commands_late = false;  // once the macrostep is over, if the state is still active
  /// The start ends in the first stable configuration. What it sends arrives once time moves on.
  bool rests_after_start = false;
  std::vector<const EventKind*> event_kinds;  // event types beyond those of the transitions
  std::vector<Variable> variables;
  /// Whether `$name` and `$$` mean something in the args of commands, guards, actions and events,
  /// as they do from version 2 on. Those args are kept as they were written.
  bool expands_args = false;
  std::vector<Callback> callbacks;  // compiled: the guards and scores that expressions call
  std::vector<Value> first_values;  // compiled: by VariableId
  std::map<std::string, VariableId, std::less<>> variable_ids;  // compiled

  /// `no_variable` if there is none.
  [[nodiscard]] VariableId find_variable(std::string_view variable) const noexcept {
    const auto found = variable_ids.find(variable);
    return found != variable_ids.end() ? found->second : no_variable;
  }
};

}  // namespace sceneflow::detail

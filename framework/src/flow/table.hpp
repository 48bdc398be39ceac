#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <sceneflow/assert.hpp>

#include "flow/event_index.hpp"
#include "flow/model.hpp"

// The model as the interpreter reads it: small records that lie side by side, with every name
// resolved and every fixed route worked out.

namespace sceneflow::detail {

struct CompiledState;

/// An activation counts the exit actions that it has run in 16 bits.
inline constexpr std::size_t most_exit_actions = 65'535;

/// Records that lie side by side. Unlike a span it keeps its end, which a loop would work out.
template <class T>
struct Run {
  const T* first = nullptr;
  const T* last = nullptr;

  [[nodiscard]] const T* begin() const noexcept { return first; }
  [[nodiscard]] const T* end() const noexcept { return last; }
  [[nodiscard]] bool empty() const noexcept { return first == last; }
  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(last - first); }
};

/// The states that a transition may leave. They are numbered depth first, so they are a range.
struct Reach {
  const CompiledState* domain = nullptr;  // the innermost state that stays; null if nothing is left
  StateId first = 0;
  StateId end = 0;

  [[nodiscard]] bool overlaps(const Reach& other) const noexcept {
    return first < other.end && other.first < end;
  }
  [[nodiscard]] bool covers(StateId state) const noexcept { return first <= state && state < end; }
};

/// What a transition leaves, and what it enters as far as that is known beforehand.
struct Route {
  Reach reach;
  std::span<const StateId> targets;  // ascending; empty for a state's default entry
  /// The states to enter, from the domain's child down. They end at a leaf, or else at a state
  /// that has regions, initial actions or a history to decide what follows.
  Run<const CompiledState*> entries;
  std::span<const StateId> targets_below;  // of the last of the entries
  const CompiledState* toward = nullptr;   // the domain's child in which the first target lies
  bool has_regions = false;                // the domain does
  bool ends_at_leaf = false;
};

/// An action. A call into the game needs no look at the model.
struct CompiledAction {
  Callback::Invoke invoke;  // null unless it is a call without args
  const void* function;
  const Action* action;
};

/// The ending `skip()` is a rule that stays, and has this as its last action.
SCENEFLOW_API const Action& skip_action() noexcept;

/// A guard, likewise.
struct CompiledGuard {
  Callback::Invoke invoke;  // null unless it is a call without args
  const void* function;     // without `invoke`: the `Decision` of an expression that has one
  const Guard* guard;
  double passes_with;  // what the call gives if the guard holds
};

/// A transition, once for each event that it names.
struct Rule {
  EventPattern event;
  Run<CompiledGuard> guards;
  Run<CompiledAction> actions;
  Route route;  // empty unless its targets are fixed
  Move move;
  /// Nothing is left to work out: it leaves its source for fixed targets, below a state without
  /// regions, and it is plain and not consuming.
  bool is_fixed;
  bool is_plain;  // it is taken at once, is not polled, and has no overlap
  bool graceful;  // it has a via
  bool may_wait;  // it may leave a state that has an exit_via
  bool polled;    // it is a `when`
  /// To ask it is to call its guards: none is `in_state`, and as a `when` it cannot be there
  /// already.
  bool only_calls_guards;
  bool is_decision;  // its only guard has a `Decision`, and it is not polled
  bool consumes;
  const Rule* next_alike;  // the state's next rule that may take an event that this one takes
  const Route* choices;    // for `Move::best` and `Move::random`, one for each target
  const Transition* transition;
  Duration delay;  // of an `after`
};

/// The `after` rules that share this are asked together.
inline std::pair<Duration, VariableId> timer_key(const Rule& rule) noexcept {
  const auto& variable = rule.transition->delay_variable;
  return {rule.delay, variable ? variable->id : no_variable};
}

/// The sets of rules that a state is asked for.
enum class Topic : unsigned char { event, success, fault, eventless, after };
inline constexpr std::array all_topics{Topic::event, Topic::success, Topic::fault, Topic::eventless,
                                       Topic::after};

struct CompiledState {
  enum class Shape : unsigned char { leaf, compound, parallel, history };

  StateId id;
  StateId end;  // one past its last descendant
  const CompiledState* parent;
  std::string_view name;
  Run<CompiledAction> entry_actions;
  Run<CompiledAction> exit_actions;
  EventIndex events;
  Shape shape;
  std::uint8_t depth;  // zero for the root
  bool final;
  bool runs_commands;     // its own, `with`, or a via
  bool has_with;          // it has `with` commands
  bool succeeds_at_once;  // a leaf without a command that is final or has a success route
  bool has_history;
  bool defers;
  bool siblings_defer;      // it, a sibling, or a state below one of them
  bool polls;               // it has a `when`
  bool has_guarded_always;  // it has an eventless rule that is no `when`, with a guard
  bool waits;               // it has `after` or eventless rules
  bool has_node;            // its entry starts a command or a timer
  bool enters_plainly;      // entering it only runs its entry actions, and leaving it nothing
  bool starts_commands_late;
  bool passes_cause_on;        // a state below it has actions or commands that its entry runs
  bool has_variable_delays;    // of an `after`
  const CommandSpec* command;  // its own, or null
  const State* model;
  std::array<const Rule*, 6> rule_bounds;  // by Topic
  Run<CompiledAction> suspend_actions;
  Run<CompiledAction> resume_actions;
  const CompiledState* const* path;  // from the root down to itself, by depth
  std::span<const StateId> initial;  // ascending
  Route default_route;               // into it, when nothing names a target there
  Route route_from_parent;           // to it, when that stays

  /// In declaration order; `Topic::after` by delay.
  [[nodiscard]] std::span<const Rule> rules(Topic topic) const noexcept {
    const auto at = static_cast<std::size_t>(topic);
    return {rule_bounds[at], rule_bounds[at + 1]};
  }

  /// Whether `other` is a proper descendant.
  [[nodiscard]] bool contains(StateId other) const noexcept { return id < other && other < end; }

  /// Any other state of the same table.
  [[nodiscard]] const CompiledState& beside(StateId other) const noexcept {
    return *(this - id + other);
  }

  /// The child that is `descendant`, or has it below.
  [[nodiscard]] const CompiledState& child_toward(StateId descendant) const noexcept {
    SCENEFLOW_ASSERT(contains(descendant), "only a descendant lies below a child");
    return *beside(descendant).path[depth + 1];
  }

  /// The child under which the first of `targets` (ascending) lies, if any lies below this state.
  [[nodiscard]] const CompiledState* child_toward(std::span<const StateId> targets) const noexcept {
    const auto first = std::ranges::upper_bound(targets, id);
    return first != targets.end() && *first < end ? &child_toward(*first) : nullptr;
  }

  /// All that is below this state.
  [[nodiscard]] Reach inside() const noexcept { return {this, id + 1, end}; }
};

/// What a transition from `source` to `targets` (ascending) leaves.
SCENEFLOW_API Reach reach_of(const CompiledState& source, std::span<const StateId> targets,
                             bool reenter) noexcept;

/// The route that leaves `reach` and enters `targets`, which must outlive it.
SCENEFLOW_API Route route_to(const Reach& reach, std::span<const StateId> targets) noexcept;

class SCENEFLOW_API Table {
 public:
  explicit Table(const Model& model);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  [[nodiscard]] const CompiledState& operator[](StateId id) const noexcept {
    SCENEFLOW_ASSERT(id < states_.size(), "the state belongs to this table");
    return states_[id];
  }
  [[nodiscard]] std::span<const CompiledState> states() const noexcept { return states_; }
  [[nodiscard]] std::size_t transition_count() const noexcept { return transition_count_; }

 private:
  void reserve(const Model& model);
  void add_shapes(const Model& model);
  void add_paths();
  void add_rules(CompiledState& state);
  void add_rule(const CompiledState& state, const Transition& transition);
  void add_routes(Rule& rule, const CompiledState& source);
  [[nodiscard]] bool may_wait(const Rule& rule) const noexcept;
  void add_event_indexes();
  Run<CompiledAction> add_actions(std::span<const Action> actions);
  Run<CompiledGuard> add_guards(std::span<const Guard> guards);
  std::span<const StateId> add_ids(std::vector<StateId> ids);
  std::span<const StateId> default_entry(const CompiledState& state);

  // Records point into these, so each gets all its room before it is filled.
  std::vector<CompiledState> states_;
  std::vector<Rule> rules_;
  std::vector<CompiledAction> actions_;
  std::vector<CompiledGuard> guards_;
  std::vector<Route> routes_;
  std::vector<StateId> ids_;
  std::vector<const CompiledState*> paths_;
  std::vector<EventIndex::Slot> slots_;
  std::vector<StateId> with_exit_via_;  // ascending
  std::size_t transition_count_ = 0;
};

}  // namespace sceneflow::detail

#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/place.hpp"
#include "machine/plan.hpp"
#include "machine/saved_parts.hpp"
#include "machine/state_node.hpp"

namespace sceneflow::detail {

/// A transition that has been chosen, and waits: first for its `via`, and then for the `exit_via`
/// of each state that it leaves.
struct GracefulExit {
  Plan plan;
  std::optional<Event> event;
  std::optional<Outcome> outcome;
  bool is_past_via = false;  // or it has none
  bool is_due = false;       // an internal event will take it further

  /// Null once it is past that.
  [[nodiscard]] const CommandSpec* via() const noexcept {
    return is_past_via ? nullptr : &*plan.rule->transition->via;
  }
  [[nodiscard]] bool may_leave(const Activation& state) const noexcept {
    return plan.move != Move::push && plan.route->reach.covers(state.compiled->id);
  }
  [[nodiscard]] Cause cause() const noexcept;
};

/// The graceful exits that a chart has under way: at most one for each state. What concerns
/// `exit_via` is defined in exit_via.cpp, and what concerns saves in saved_exits.cpp.
class SCENEFLOW_API GracefulExits final : public Part<GracefulExits, PartId::graceful_exits> {
 public:
  explicit GracefulExits(Chart& chart) noexcept : chart_(chart), exits_(&chart.pool()) {}

  /// Starts the plan's via, in place of the exit that its source may have under way.
  void begin(const Plan& plan, const Cause& cause, const Resumption* resumption = nullptr);

  /// If the plan leaves a state whose `exit_via` has yet to end, makes it wait for the first.
  [[nodiscard]] bool delay(const Plan& plan, const Cause& cause);

  /// The configuration or the exits have changed.
  void review() noexcept;
  /// At rest, fits the `exit_via` commands to the exits that are left. False if nothing had
  /// changed.
  bool reconsider();

  /// Null unless `state` has one under way.
  [[nodiscard]] const GracefulExit* find(const Activation& state) const noexcept;

  /// Whether one keeps the plan from being taken, as it does any other way out of its source.
  [[nodiscard]] bool absorbs(const Plan& plan) const noexcept;

  /// Ends the one of `state`, whose command has succeeded, and gives it.
  [[nodiscard]] GracefulExit take(Activation& state);

  /// Ends the one of `state`, if it has one, and terminates its via.
  static void cancel(Chart& chart, Activation& state) noexcept;
  static void on_via_ended(Chart& chart, Activation& state, CommandNode& command) noexcept;
  void on_exit_via_ended(Activation& state, CommandNode& command) noexcept;

  [[nodiscard]] SavedExit save(const Activation& state, Findings& findings) const;

  /// The rule of `state` that a saved exit stands for, or null. `command` names its via, or
  /// is empty if it is past that, and `targets` are those of `saved`.
  [[nodiscard]] static const Rule* find_rule(const CompiledState& state, const SavedExit& saved,
                                             std::string_view command,
                                             std::span<const StateId> targets);

  /// Starts a saved exit again. If `cause` is empty, the rule tells the event's name or the
  /// outcome's kind. `via` is null if it is past that.
  void restore(Activation& state, const Rule& rule, std::span<const StateId> targets,
               const Cause& cause, const Resumption* via);
  /// Starts the `exit_via` of a state again, after the exits that wait for it. Null says it is
  /// over.
  void restore_exit_via(Activation& state, const Resumption* resumption);

  /// For a reload: makes the exit of `state` that of a rule of the chart's new flow.
  void rebind(Activation& state, const Rule& rule, std::span<const StateId> targets) noexcept;

 private:
  using Filter = FunctionRef<bool(const GracefulExit&)>;

  GracefulExit& add(const Plan& plan, const Cause& cause);
  void make_due(GracefulExit& exit) noexcept;
  [[nodiscard]] const GracefulExit* first_where(Filter fits) const noexcept;
  void cancel_where(Filter fits) noexcept;
  [[nodiscard]] bool yields_to_exit_via(const Plan& plan) const noexcept;
  [[nodiscard]] const GracefulExit* find_leaving(const Activation& state) const noexcept;
  void run_exit_via(Activation& state, const Activation& source,
                    const Resumption* resumption = nullptr);

  Chart& chart_;
  std::pmr::map<const Activation*, GracefulExit> exits_;  // by their sources
  bool has_exit_progress_ = false;                        // some state's may not be idle
  bool needs_review_ = false;
};

}  // namespace sceneflow::detail

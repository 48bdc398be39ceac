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

/// A transition with a `via` that has been chosen, and waits for its command.
struct GracefulExit {
  Plan plan;
  std::optional<Event> event;
  std::optional<Outcome> outcome;

  [[nodiscard]] const CommandSpec& command() const noexcept { return *plan.rule->transition->via; }
  [[nodiscard]] Cause cause() const noexcept;
};

/// The graceful exits that a chart has under way: at most one for each state.
class SCENEFLOW_API GracefulExits final : public Part<GracefulExits, PartId::graceful_exits> {
 public:
  explicit GracefulExits(Chart& chart) noexcept : chart_(chart), exits_(&chart.pool()) {}

  /// Starts the plan's command, in place of the one that its source may have under way.
  void begin(const Plan& plan, const Cause& cause, const Resumption* resumption = nullptr);

  /// Null unless `state` has one under way.
  [[nodiscard]] const GracefulExit* find(const Activation& state) const noexcept;

  /// Whether one keeps the plan from being taken, as it does any other way out of its source.
  [[nodiscard]] bool absorbs(const Plan& plan) const noexcept;

  /// Ends the one of `state`, whose command has succeeded, and gives it.
  [[nodiscard]] GracefulExit take(Activation& state);

  /// Ends the one of `state`, if it has one, and terminates its command.
  static void cancel(Chart& chart, Activation& state) noexcept;
  static void on_command_ended(Chart& chart, Activation& state, CommandNode& command) noexcept;

  [[nodiscard]] SavedExit save(const Activation& state, Findings& findings) const;

  /// The rule of `state` that a saved exit stands for, or null. `command` names its via, and
  /// `targets` are those of `saved`.
  [[nodiscard]] static const Rule* find_rule(const CompiledState& state, const SavedExit& saved,
                                             std::string_view command,
                                             std::span<const StateId> targets);

  /// Starts a saved exit again. If `cause` is empty, the rule tells the event's name or the
  /// outcome's kind.
  void restore(Activation& state, const Rule& rule, std::span<const StateId> targets,
               const Cause& cause, const Resumption& resumption);

  /// For a reload: makes the exit of `state` that of a rule of the chart's new flow.
  void rebind(Activation& state, const Rule& rule, std::span<const StateId> targets) noexcept;

 private:
  Chart& chart_;
  std::pmr::map<const Activation*, GracefulExit> exits_;  // by their sources
};

}  // namespace sceneflow::detail

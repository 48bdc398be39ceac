#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "machine/chart.hpp"

namespace sceneflow::detail {

/// Answers in place of all the game's guards and scores, and of chance. It also hears of all that
/// a flow reads, since the prover takes a step to depend on nothing else.
class Oracle {
 public:
  /// `args` are as the file has them, and null for a bare name.
  virtual double answer(const Chart& chart, const Callback& asked, const Args* args) = 0;
  /// From 0 up to 1, as `Random::unit` gives.
  virtual double draw(std::span<const Target> targets) = 0;

  virtual void on_read(const Chart& chart, const Term& term, const Activation& reader) = 0;
  /// Outside an expression: for a `$name`, and for a guard that is only `in STATE`.
  virtual void on_read_variable(const Chart& chart, VariableId variable) = 0;
  virtual void on_read_state(const Chart& chart, StateId state) = 0;

 protected:
  ~Oracle() = default;
};

/// The observers of a chart that lies in a spawned flow. They hear only that chart and those inside
/// it, so that each of a crowd may have its own.
struct LocalMonitor final : Part<LocalMonitor, PartId::local_monitor> {
  explicit LocalMonitor(Monitor& own) noexcept : monitor(own) {}
  Monitor& monitor;
};

/// Visits those of a chart and of the charts around it.
template <class Visitor>
void for_each_local_monitor(Chart& chart, const Visitor& visit) {
  if (!chart.is_inner) return;
  const Retained<Chart> alive{chart};
  if (const auto* local = chart.parts.find<LocalMonitor>()) visit(local->monitor);
  if (const Node* owner = chart.owner()) for_each_local_monitor(chart_of(*owner), visit);
}

/// What observers, tests and tools have put into a machine: monitors, fixed values and stubs, and
/// the command that `apply_state` has constructed.
class SCENEFLOW_API Instrumentation final : public Part<Instrumentation, PartId::instrumentation> {
 public:
  explicit Instrumentation(Chart& outermost) noexcept : chart_(outermost) {}

  /// Of the machine that the chart belongs to.
  static Instrumentation& of(const Chart& chart) {
    return chart.outermost().part<Instrumentation>();
  }

  void attach(Monitor& monitor);
  void detach(Monitor& monitor) noexcept;

  template <class Visitor>
  SCENEFLOW_INLINE void for_each_monitor(unsigned interest, const Visitor& visit) const {
    // NOLINTNEXTLINE(modernize-loop-convert): a monitor may attach another
    for (std::size_t i = 0; i < monitors_.size(); ++i) {
      if (monitors_[i] != nullptr && (monitors_[i]->interests & interest) != 0) {
        visit(*monitors_[i]);
      }
    }
  }

  /// Makes every guard or score of that name give `value`; a guard holds unless it is zero.
  void fix_value(std::string name, double value);
  [[nodiscard]] const double* fixed_value(std::string_view name) const noexcept;

  /// Null takes it away.
  void consult(Oracle* oracle) noexcept;
  [[nodiscard]] Oracle* oracle() const noexcept { return oracle_; }

  /// From its next entry on, the state of that name runs `command`, in any of the machine's flows.
  void stub(std::string state, CommandSpec command);
  [[nodiscard]] const CommandSpec* stub_for(const CompiledState& state) const noexcept;

  /// From now on, what `run` gives takes the place of each command of that type as it starts.
  void stub_type(const TypeId& type, std::function<Task(CommandNode&)> run);
  bool replace_if_stubbed(CommandNode& command) const;

  /// Makes `command` run in place of the own command of `state`, when `chart` next enters that.
  /// Null takes that back.
  void substitute(Chart& chart, CommandNode* command, const CompiledState* state) noexcept;
  [[nodiscard]] CommandNode* take_substitute(const Chart& chart,
                                             const CompiledState& state) noexcept;

  /// What the machine's charts have to tell it of.
  [[nodiscard]] unsigned interests() const noexcept;
  /// Gives those, and the interests of their local monitors, to `top` and the charts inside it.
  void update_charts(Chart& top) const noexcept;

 private:
  void update_charts() const noexcept { update_charts(chart_); }

  Chart& chart_;
  std::vector<Monitor*> monitors_;  // null where one was detached
  std::map<std::string, double, std::less<>> fixed_;
  std::multimap<std::string, CommandSpec, std::less<>> stubs_;  // old ones may still be running
  Oracle* oracle_ = nullptr;
  std::vector<std::pair<const TypeId*, std::function<Task(CommandNode&)>>> stubbed_types_;
  CommandNode* substitute_ = nullptr;
  const CompiledState* substituted_ = nullptr;
};

SCENEFLOW_NOINLINE void tell_each_in_inner_flow(Chart& chart, unsigned interest,
                                                FunctionRef<void(Monitor&)> message) noexcept;

/// An exception from a monitor is a fault of the chart.
template <class Message>
SCENEFLOW_INLINE void tell(Chart& chart, Monitor& monitor, const Message& message) noexcept {
  attempt([&] { message(monitor); },
          [&](Outcome fault) { chart.queue_outcome(chart.root, std::move(fault), true); });
}

/// `Chart::tell_monitors` in line, for a chart that is watched for that interest.
template <class Message>
SCENEFLOW_INLINE void tell_each(Chart& chart, unsigned interest, const Message& message) noexcept {
  if (chart.is_inner) return tell_each_in_inner_flow(chart, interest, Message{message});
  chart.parts.find<Instrumentation>()->for_each_monitor(
      interest, [&](Monitor& monitor) { tell(chart, monitor, message); });
}

/// Null unless the machine consults one.
inline Oracle* oracle_of(const Chart& chart) noexcept {
  if (!chart.is_watched_for(Interest::overrides)) [[likely]] {
    return nullptr;
  }
  return chart.outermost().parts.find<Instrumentation>()->oracle();
}

/// Whether it is a spawned flow, or an inner flow of one.
[[nodiscard]] SCENEFLOW_API bool lies_in_spawned_flow(const Chart& chart) noexcept;

/// The command that a state runs as its own: its stub, or else the flow's. Null if it has none.
inline const CommandSpec* command_for(const Chart& chart, const CompiledState& state) noexcept {
  if (chart.is_watched_for(Interest::overrides)) {
    const CommandSpec* stub = chart.outermost().parts.find<Instrumentation>()->stub_for(state);
    // A stub is made for the machine's own controller, which a spawned flow does not have.
    if (stub != nullptr && !lies_in_spawned_flow(chart)) return stub;
  }
  return state.command;
}

inline CommandNode* take_substitute(const Chart& chart, const CompiledState& state) noexcept {
  auto* instrumentation = chart.outermost().parts.find<Instrumentation>();
  return instrumentation != nullptr ? instrumentation->take_substitute(chart, state) : nullptr;
}

}  // namespace sceneflow::detail

#include <sceneflow/observers.hpp>

#include "command/command_node.hpp"
#include "machine/instrumentation.hpp"
#include "machine/machine.hpp"

namespace sceneflow {
namespace detail {

/// Passes on to the signals what concerns one chart.
class ObserverMonitor final : public Part<ObserverMonitor, PartId::own_monitor>, Monitor {
 public:
  /// The machine has its instrumentation already, which therefore outlives this part.
  explicit ObserverMonitor(Chart& chart)
      : Monitor(Interest::states | Interest::arrivals | Interest::commands | Interest::life),
        chart_(chart) {
    if (!lies_in_spawned_flow(chart)) {
      Instrumentation::of(chart).attach(*this);
      return;
    }
    chart.parts.add<LocalMonitor>(chart.pool(), static_cast<Monitor&>(*this));
    Instrumentation::of(chart).update_charts(chart);
  }
  ~ObserverMonitor() override {
    if (!chart_.parts.has_any<LocalMonitor>()) Instrumentation::of(chart_).detach(*this);
  }

  Observers observers;

 private:
  void on_state(const Chart& chart, const CompiledState& state, Moment moment) override {
    if (!concerns(chart)) return;
    if (moment == Moment::enter) tell(observers.entered, entered_is_used_, state.name);
    if (moment == Moment::exit) tell(observers.exited, exited_is_used_, state.name);
  }

  void after_transition(const Chart& chart, const Plan& plan, const Cause& cause) override {
    if (!concerns(chart) || plan.to == nullptr) return;
    tell(observers.transitioned, transitioned_is_used_, plan.from->name, plan.to->name, cause);
  }

  void on_command_started(const CommandNode& command) override {
    if (runs(command)) tell(observers.command_started, started_is_used_, command.name());
  }

  void on_command_stopped(const CommandNode& command) override {
    if (runs(command)) {
      tell(observers.command_stopped, stopped_is_used_, command.name(), command.status());
    }
  }

  void on_finished(const Chart& chart) override {
    if (!concerns(chart) || observers.finished.empty()) return;
    chart.observe_outcome();
    observers.finished(chart.status());
  }

  /// What a slot refers to is often declared after the machine, and so is gone by now. This also
  /// ends an emission that is under way.
  void on_destroyed() override {
    is_disconnected_ = true;
    observers.entered.disconnect_all_slots();
    observers.exited.disconnect_all_slots();
    observers.transitioned.disconnect_all_slots();
    observers.command_started.disconnect_all_slots();
    observers.command_stopped.disconnect_all_slots();
    observers.finished.disconnect_all_slots();
  }

  /// Nothing is emitted after the disconnect. Signals2 keeps half of a connection for which memory
  /// ran out, and an emission that tidies that away crashes.
  [[nodiscard]] bool concerns(const Chart& chart) const {
    return &chart == &chart_ && !is_disconnected_;
  }

  [[nodiscard]] bool runs(const CommandNode& command) const {
    const Node* node = &command;
    while (node != nullptr && &node->host() != &chart_) node = node->parent();
    return node != nullptr && concerns(chart_);
  }

  /// Asking whether a signal has a slot is cheaper than emitting it, and is not needed again once
  /// it has had one.
  template <class Signal, class... Arguments>
  static void tell(Signal& signal, bool& is_used, const Arguments&... arguments) {
    is_used = is_used || !signal.empty();
    if (is_used) signal(arguments...);
  }

  Chart& chart_;
  bool entered_is_used_ = false;
  bool exited_is_used_ = false;
  bool transitioned_is_used_ = false;
  bool started_is_used_ = false;
  bool stopped_is_used_ = false;
  bool is_disconnected_ = false;
};

}  // namespace detail

Observers& MachineRef::observers() const {
  detail::Chart& chart = detail::chart_of(*this);
  const detail::TeardownLock lock{chart.scheduler.loop};
  detail::Instrumentation::of(chart);
  return chart.part<detail::ObserverMonitor>().observers;
}

}  // namespace sceneflow

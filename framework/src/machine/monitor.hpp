#pragma once

#include <sceneflow/cause.hpp>

#include "machine/plan.hpp"

namespace sceneflow::detail {

class Chart;
class CommandNode;

/// The calls that a monitor wants, as bits. A machine pays only for those that one does.
struct Interest {
  static constexpr unsigned events = 1U << 0U;
  static constexpr unsigned departures = 1U << 1U;
  static constexpr unsigned arrivals = 1U << 2U;
  static constexpr unsigned states = 1U << 3U;
  static constexpr unsigned actions = 1U << 4U;
  static constexpr unsigned commands = 1U << 5U;
  static constexpr unsigned life = 1U << 6U;
  static constexpr unsigned transitions = departures | arrivals;
  static constexpr unsigned all = events | transitions | states | actions | commands | life;

  /// Not a monitor's: a guard has a fixed value, or there is a stub or a substitute.
  static constexpr unsigned overrides = 1U << 7U;
};

/// Hears what happens in a machine, in its inner flows too. A monitor is called inside the step,
/// and may destroy the machine. An exception from one is a fault of the flow. It must be detached
/// before it dies.
class Monitor {
 public:
  explicit Monitor(unsigned wanted = Interest::all) noexcept : interests(wanted) {}
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  const unsigned interests;

  // Interest::events.
  /// `send` or a mailbox gave the machine an event. It is `from_outside` unless the machine's own
  /// code sent it.
  virtual void on_sent(const Chart& /*chart*/, const Event& /*event*/, bool /*from_outside*/) {}
  /// The chart is about to send an event to the one that runs it, if there is one.
  virtual void on_sent_up(const Chart& /*chart*/, const Event& /*event*/) {}
  /// An event has had its turn. A deferred one is `queued`, and has another turn later.
  virtual void on_delivered(const Chart& /*chart*/, const Event& /*event*/, Delivery /*how*/) {}

  // Interest::departures, and Interest::arrivals.
  /// Around the exits, actions and entries; for a graceful exit, once its command has succeeded.
  /// The plan's activations are valid only in `before_transition`.
  virtual void before_transition(const Chart& /*chart*/, const Plan& /*plan*/,
                                 const Cause& /*cause*/) {}
  virtual void after_transition(const Chart& /*chart*/, const Plan& /*plan*/,
                                const Cause& /*cause*/) {}

  // Interest::states.
  /// Before the actions for an entry or a resumption, and after them for an exit or a suspension.
  virtual void on_state(const Chart& /*chart*/, const CompiledState& /*state*/, Moment /*moment*/) {
  }

  // Interest::actions.
  /// Before a call into the game, or for SCXML's `log`.
  virtual void on_action(const Chart& /*chart*/, const Action& /*action*/) {}

  /// A variable has been set. That is `from_outside` unless the machine's own code did it.
  virtual void on_variable_set(const Chart& /*chart*/, VariableId /*id*/, bool /*from_outside*/) {}

  // Interest::commands.
  /// Hidden commands are not reported.
  virtual void on_command_started(const CommandNode& /*command*/) {}
  virtual void on_command_stopped(const CommandNode& /*command*/) {}
  /// A command, which may be hidden, is about to be given a signal's emission.
  virtual void on_signal(const CommandNode& /*command*/) {}

  /// A skip has been asked of a command, `from_outside` unless by the machine's own code.
  virtual void on_skip(const CommandNode& /*command*/, bool /*from_outside*/) {}

  // Interest::life.
  virtual void on_paused(bool /*paused*/) {}
  virtual void on_finished(const Chart& /*chart*/) {}
  /// The machine or its loop is being destroyed. The last exits follow.
  virtual void on_destroyed() {}
};

}  // namespace sceneflow::detail

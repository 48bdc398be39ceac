#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sceneflow/detail/make_command.hpp>
#include <sceneflow/detail/stub.hpp>
#include <sceneflow/state_machine.hpp>
#include <sceneflow/testing/coverage.hpp>

namespace sceneflow::testing {

/// A harness, whatever its controller. This is what the matchers take.
class AnyHarness {
 public:
  AnyHarness(const AnyHarness&) = delete;
  AnyHarness& operator=(const AnyHarness&) = delete;

  /// From its next entry on, the state ends with `outcome` after `delay`, in place of running its
  /// command. An unknown state is refused.
  void stub(std::string_view state, Outcome outcome, detail::AnyDuration delay = Duration::zero());

  /// The same with a command that waits for `succeed` or `fail`.
  void stub(std::string_view state);

  /// From now on every `S` ends with `outcome` after `delay`, however it is started. It is
  /// constructed and destroyed, and none of its other code runs.
  template <class S>
  void stub_command(Outcome outcome, detail::AnyDuration delay = Duration::zero()) {
    stub_type(detail::TypeStub::of<S>(std::move(outcome), delay));
  }

  /// From now on, the function of each `offload` runs only after that much time, as if the threads
  /// were busy. If its command ends or times out before then, it never runs. The delay stands still
  /// while the command is paused or suspended.
  void delay_offloads(detail::AnyDuration delay);

  /// As `MachineRef::start`. A harness does not start by itself, so that stubs can be set first.
  void start();

  /// Starts in that state, and never enters the initial one.
  void start_at(std::string_view state);

  /// As `MachineRef::send`. No time passes.
  template <class E>
  Delivery send(E&& event) {
    return base_machine().send(std::forward<E>(event));
  }

  /// In 60 Hz frames, skipping those that nothing waits for. Offloaded work runs on this thread,
  /// before time moves on, so `advance(0s)` finishes it, unless it is delayed.
  void advance(detail::AnyDuration total);

  /// Ends a state's command from outside, in success. A state that is not running is refused.
  void succeed(std::string_view state);

  /// The same with a fault. It also takes the name of any running command.
  void fail(std::string_view name, std::string_view reason = {});

  /// Plays a script, starting the machine if it never has. It stops at the first step that fails,
  /// and the problem names that step and its line. A `# with seed N` before the first step replaces
  /// the machine's seed, and fails if the machine has already drawn numbers with another.
  ///
  /// `events` are samples of the types that the flow does not name or that have no text form, as
  /// they were given to the explorer. An event that is ignored for want of its payload fails.
  Result<void> replay(std::string_view script, const std::vector<Event>& events = {});

  /// For other machines that are to share the harness's time.
  [[nodiscard]] Loop& loop() noexcept { return loop_; }

  /// The states entered so far, in order, each parent before its children.
  [[nodiscard]] std::vector<std::string> visited() const;

  /// The lines of a `Tracer`, from the beginning.
  [[nodiscard]] const std::vector<std::string>& trace() const noexcept;

  /// What this harness has entered and taken so far. Those of several tests add up.
  [[nodiscard]] const Coverage& coverage() const noexcept;

  /// The trace, and the tree of active states and running commands.
  friend std::ostream& operator<<(std::ostream& out, const AnyHarness& harness);

 protected:
  AnyHarness();
  ~AnyHarness();

  void watch(detail::MachineBase& machine);
  Handle follow(Handle command);
  void stub_with(std::string_view state, detail::CommandSpec command);

 private:
  friend struct detail::Access;

  void stub_type(const detail::TypeStub& stub);
  [[nodiscard]] const MachineRef& base_machine() const noexcept;

  struct Parts;
  Loop loop_;
  std::unique_ptr<Parts> impl_;
};

/// A stepped loop, a machine on it, and a trace of all that the machine does. The controller must
/// outlive it.
template <class C>
class Harness : public AnyHarness {
 public:
  /// Nothing runs until `start`, `start_at` or `replay`.
  Harness(const Flow<C>& flow, C& controller, const MachineOptions& options = {})
      : machine_(loop(), flow, controller, options) {
    watch(machine_);
  }

  /// Without a flow, for `run`.
  explicit Harness(C& controller, const MachineOptions& options = {})
      : machine_(loop(), controller, options) {
    watch(machine_);
  }

  /// Starts an `S`, as `execute` does. Without a flow, `Succeeded` and `Faulted` are about the
  /// command that was started last.
  template <class S, class... Arguments>
  Handle run(Arguments&&... arguments) {
    return follow(machine_.template execute<S>(std::forward<Arguments>(arguments)...));
  }

  using AnyHarness::stub;

  /// The state runs an `S` in place of its own command.
  template <class S, class... Arguments>
  void stub(std::string_view state, Arguments&&... arguments) {
    stub_with(state, detail::make_command<C, S>(std::forward<Arguments>(arguments)...));
  }

  /// For what the harness has no call of its own for, such as a pause or a snapshot.
  [[nodiscard]] StateMachine<C>& machine() noexcept { return machine_; }

  /// The same, to ask it only.
  [[nodiscard]] const StateMachine<C>& machine() const noexcept { return machine_; }

 private:
  StateMachine<C> machine_;
};

}  // namespace sceneflow::testing

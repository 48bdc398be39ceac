#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include <sceneflow/command.hpp>
#include <sceneflow/flow.hpp>
#include <sceneflow/loop.hpp>
#include <sceneflow/machine_options.hpp>
#include <sceneflow/machine_ref.hpp>
#include <sceneflow/result.hpp>
#include <sceneflow/snapshot.hpp>

namespace sceneflow {
namespace detail {

/// The part of `StateMachine<C>` that does not depend on the controller.
class SCENEFLOW_API MachineBase : public MachineRef {
 public:
  MachineBase(MachineBase&& other) noexcept;
  MachineBase& operator=(MachineBase&& other) noexcept;

  /// Runs every `on_stop` and exit action before it returns, even from inside one of them.
  /// Observers are disconnected first.
  ~MachineBase();

  /// Fails unless the machine has a flow, is running, and is between macrosteps.
  [[nodiscard]] Result<Snapshot> snapshot() const;

  /// Leaves the present states and takes up the snapshot's, without their entry actions. Unfinished
  /// commands start again from their beginning. If it fails, nothing has changed.
  ///
  /// `load` puts the game's own saved data in place. It runs after the exit actions and before the
  /// commands start, and not at all for a save that is refused. In a macrostep or a pause that is
  /// later than this call, so it should capture by value. An exception from it is a fault of the
  /// flow.
  Result<void> restore(const Snapshot& snapshot, std::function<void()> load = {});

 protected:
  MachineBase(Loop& loop, const AnyFlow& flow, void* controller, const MachineOptions& options);
  MachineBase(Loop& loop, const TypeId& controller_type, void* controller,
              const MachineOptions& options);

  Result<void> reload_flow(const AnyFlow& flow);
};

}  // namespace detail

/// Runs a flow on a loop. The controller must outlive the machine, and also any Asio operation or
/// offload that is still in flight then; `async_wait` tells when there is none.
template <class C>
class StateMachine : public detail::MachineBase {
 public:
  /// Nothing runs until `start()`. The machine keeps a copy of the flow.
  StateMachine(Loop& loop, const Flow<C>& flow, C& controller, const MachineOptions& options = {})
      : MachineBase(loop, flow, &controller, options) {}

  /// Without a flow: any command can be applied as the state, which is then named after it.
  StateMachine(Loop& loop, C& controller, const MachineOptions& options = {})
      : MachineBase(loop, detail::controller_id<C>, &controller, options) {}

  /// Does not compile, and says that the flow is for another controller type.
  template <class Other>
    requires(!std::is_same_v<Other, C>)
  StateMachine(Loop& loop, const Flow<Other>& /*flow*/, C& controller,
               const MachineOptions& options = {})
      : StateMachine(loop, controller, options) {
    static_assert(std::is_same_v<Other, C>,
                  "sceneflow: this flow is for another controller type than this machine");
  }

  using MachineRef::apply_state;

  /// As on `MachineRef`, but a command of another controller type does not compile.
  template <class S, class... Arguments>
  void apply_state(Arguments&&... arguments) {
    apply_for<C, S>(std::forward<Arguments>(arguments)...);
  }

  /// As on `MachineRef`, but a command of another controller type does not compile.
  template <class S, class... Arguments>
  Handle execute(Arguments&&... arguments) {
    return execute_for<C, S>(std::forward<Arguments>(arguments)...);
  }

  /// The same for `[](Context<C>& self) -> Task`.
  template <int = 0, class F>
  Handle execute(F lambda) {
    return execute<detail::Lambda<C, F>>(std::move(lambda));
  }

  /// Swaps the flow between macrosteps. An active state whose name, parent, commands and arguments
  /// are unchanged runs on untouched, and a changed one is entered again. Where one is gone, its
  /// parent enters its initial state. It fails for a machine without a flow.
  Result<void> reload(const Flow<C>& flow) { return reload_flow(flow); }
};

}  // namespace sceneflow

#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <utility>

#include <sceneflow/detail/load.hpp>
#include <sceneflow/loop.hpp>
#include <sceneflow/registry.hpp>
#include <sceneflow/state_machine.hpp>

namespace sceneflow {
namespace detail {

/// The part of `FlowWatcher<C>` that does not depend on the controller.
class WatcherBase {
 public:
  /// Gets the problems and warnings of each reload. It must not throw.
  using Report = std::function<void(const Result<void>&)>;

  /// Looks at the files now, and reloads without waiting for them to settle. This is for a game
  /// whose loop stands still while it waits for the player.
  void check();

 protected:
  WatcherBase(Loop& loop, std::filesystem::path path, Bindings bindings, Report report);
  WatcherBase(WatcherBase&& other) noexcept;
  WatcherBase& operator=(WatcherBase&& other) noexcept;
  ~WatcherBase();

  [[nodiscard]] const Loaded& loaded() const;
  void add_machine(const MachineRef& machine);

 private:
  class Watch;

  [[nodiscard]] Watch& watch() const;

  std::shared_ptr<Watch> watch_;
};

}  // namespace detail

/// Loads a flow file, and reloads it into running machines when it or a file that it includes has
/// changed. If the new text has problems, the old flow runs on.
///
/// It looks ten times a second of the loop's time, and waits until the files have stayed the same
/// for 300 ms, so that it does not read half of a save. It keeps `Loop::run()` going while it
/// lives.
template <class C>
class FlowWatcher : public detail::WatcherBase {
 public:
  /// Loads the file at once; `flow()` has the result. The registry is copied.
  FlowWatcher(Loop& loop, std::filesystem::path path, const Registry<C>& registry, Report report)
      : WatcherBase(loop, std::move(path), detail::Access::impl(registry), std::move(report)) {}

  /// The last flow that loaded. If none has, the problems of the last try.
  Result<Flow<C>> flow() const { return detail::as_flow<C>(loaded()); }

  /// Reloads this machine from now on. It may be moved, and may die before the watcher.
  void add(StateMachine<C>& machine) { add_machine(machine); }
};

}  // namespace sceneflow

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <sceneflow/detail/compare_views.hpp>
#include <sceneflow/detail/explorer.hpp>
#include <sceneflow/detail/stub.hpp>
#include <sceneflow/testing/harness.hpp>  // which replays a finding
#include <sceneflow/testing/report.hpp>

namespace sceneflow::testing {

/// Runs a flow's real commands under seeded schedules of events, waits, pauses, faults and stops.
/// `explore` makes one.
template <class C>
class Explorer {
 public:
  /// `holds` takes the controller, or also a `const MachineRef&`. It is asked after the start and
  /// after each step, also once the machine has ended.
  template <class F>
  Explorer& invariant(std::string name, F holds) {
    const auto ask = [holds](void* controller, [[maybe_unused]] const MachineRef& machine) -> bool {
      if constexpr (std::is_invocable_v<const F&, C&>) {
        return holds(*static_cast<C*>(controller));
      } else if constexpr (std::is_invocable_v<const F&, C&, const MachineRef&>) {
        return holds(*static_cast<C*>(controller), machine);
      } else {
        static_assert(sizeof(F) == 0,
                      "sceneflow: an invariant takes (const Controller&), or that and a "
                      "const MachineRef&");
        return false;
      }
    };
    settings_.invariants.push_back({std::move(name), ask});
    return *this;
  }

  /// More events or names to send. The explorer finds those that the table names or a command waits
  /// for, but it cannot make up a payload.
  template <class... E>
  Explorer& events(E&&... events) {
    (settings_.events.push_back(detail::as_event(std::forward<E>(events))), ...);
    return *this;
  }

  /// As `Harness::stub`, for a command that would touch the real world.
  Explorer& stub(std::string state, Outcome outcome, detail::AnyDuration delay = Duration::zero()) {
    settings_.stubs.emplace_back(std::move(state), detail::stub_script(std::move(outcome), delay));
    return *this;
  }

  /// As `Harness::stub_command`.
  template <class S>
  Explorer& stub_command(Outcome outcome, detail::AnyDuration delay = Duration::zero()) {
    settings_.type_stubs.push_back(detail::TypeStub::of<S>(std::move(outcome), delay));
    return *this;
  }

  /// Also saves at points of a schedule, restores into a new machine with a copy of the controller,
  /// and plays the rest on both. A difference in the states or in `view` is a finding. `view` takes
  /// what an invariant does, and gives a value that has `==`, such as a tuple.
  template <class View>
  Explorer& check_saves(View view) {
    static_assert(std::is_copy_constructible_v<C>,
                  "sceneflow: check_saves copies the controller, as the game's own part of a save");
    settings_.copy_controller = [](const void* controller) -> std::shared_ptr<void> {
      return std::make_shared<C>(*static_cast<const C*>(controller));
    };
    settings_.save_checks.push_back(detail::compare_views<C>(std::move(view)));
    return *this;
  }

  /// The same for a run that skips the command of that state and one that watches it. An unknown
  /// state is refused.
  template <class View>
  Explorer& check_skips(std::string state, View view) {
    settings_.skip_checks.emplace_back(std::move(state), detail::compare_views<C>(std::move(view)));
    return *this;
  }

  /// As `Harness::delay_offloads`. Without it an offload takes no time, so that few steps meet one.
  Explorer& delay_offloads(detail::AnyDuration delay) {
    settings_.offload_delay = delay.value();
    return *this;
  }

  /// Injects faults into all commands, not only into those with a fault route above them.
  Explorer& fail_anything() {
    settings_.fail_anything = true;
    return *this;
  }

  /// A fault whose reason contains `text` is one of the flow's proper ends, and no finding.
  Explorer& allow_fault(std::string text) {
    settings_.allowed_faults.push_back(std::move(text));
    return *this;
  }

  /// Also fixes each `named` guard to true and to false, and each named score, as `set` does. It
  /// reaches what only the rest of the game could bring about, and also what nothing could.
  Explorer& vary_guards() {
    settings_.vary_guards = true;
    return *this;
  }

  /// Picks the schedules. Most runs' machines get it too, and the rest get seeds that follow it.
  Explorer& seed(std::uint64_t value) {
    settings_.machine.seed = value;
    return *this;
  }

  /// The search ends after `runs` (100) schedules of `steps` (40) steps have covered nothing new.
  /// Zero is refused.
  Explorer& runs(std::size_t count) {
    settings_.runs = count;
    return *this;
  }

  /// The length of a schedule: 40 unless set. Zero is refused.
  Explorer& steps(std::size_t count) {
    settings_.steps = count;
    return *this;
  }

  /// For the machine of each run.
  Explorer& limits(const Limits& value) {
    settings_.machine.limits = value;
    return *this;
  }

  /// Searches, on this thread and on fake time. It may be called again.
  [[nodiscard]] Report run() const { return detail::run_explorer(settings_); }

 private:
  friend struct detail::Access;

  explicit Explorer(detail::ExplorerSettings settings) : settings_(std::move(settings)) {}

  detail::ExplorerSettings settings_;
};

/// `make_controller` gives each run a fresh controller, by value. It need not be movable.
template <class C, class F>
[[nodiscard]] Explorer<C> explore(const Flow<C>& flow, F make_controller) {
  static_assert(std::is_same_v<std::invoke_result_t<const F&>, C>,
                "sceneflow: explore needs a function that returns the flow's controller by value, "
                "such as [] { return Game{}; }");
  detail::ExplorerSettings settings{flow};
  settings.make_controller = [make_controller] {
    return std::shared_ptr<void>{new C(make_controller())};
  };
  return detail::Access::make<Explorer<C>>(std::move(settings));
}

}  // namespace sceneflow::testing

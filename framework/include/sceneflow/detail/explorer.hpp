#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sceneflow/detail/command_spec.hpp>
#include <sceneflow/detail/stub.hpp>
#include <sceneflow/state_machine.hpp>
#include <sceneflow/testing/report.hpp>

namespace sceneflow::detail {

/// What to explore, without the controller's type.
struct ExplorerSettings {
  struct Invariant {
    std::string name;
    std::function<bool(void* controller, const MachineRef& machine)> holds;
  };

  /// One of two runs that should be alike.
  struct Side {
    void* controller;
    const MachineRef& machine;
  };

  /// Gives both views as text if they differ.
  using Compare = std::function<std::optional<std::pair<std::string, std::string>>(Side, Side)>;

  explicit ExplorerSettings(const AnyFlow& explored) : flow(explored) {}

  AnyFlow flow;
  std::function<std::shared_ptr<void>()> make_controller;
  std::vector<Invariant> invariants;
  std::vector<Event> events;
  std::vector<std::pair<std::string, CommandSpec>> stubs;  // by state
  std::vector<TypeStub> type_stubs;
  std::vector<Compare> save_checks;
  std::vector<std::pair<std::string, Compare>> skip_checks;           // by state
  std::function<std::shared_ptr<void>(const void*)> copy_controller;  // if saves are checked
  std::vector<std::string> allowed_faults;
  Duration offload_delay{};
  MachineOptions machine;
  std::size_t runs = 100;
  std::size_t steps = 40;
  bool fail_anything = false;
  bool vary_guards = false;
  bool succeed_commands = false;  // they are stand-ins, which end only when a step says so
};

testing::Report run_explorer(const ExplorerSettings& settings);

}  // namespace sceneflow::detail

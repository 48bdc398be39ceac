#include <algorithm>
#include <ostream>

#include <sceneflow/testing/matchers.hpp>

#include "explorer/comma_list.hpp"
#include "introspect/view_queries.hpp"
#include "machine/machine.hpp"
#include "machine/paths.hpp"
#include "testing/harness_parts.hpp"

namespace sceneflow {
namespace detail {
namespace {

using testing::AnyHarness;

const TestDriver& driver_of(const AnyHarness& harness) { return Access::impl(harness)->driver; }

/// How the harness's machine has ended, or without a flow the command that it runs.
struct Ending {
  explicit Ending(const AnyHarness& harness) {
    const MachineRef& machine = driver_of(harness).machine();
    const std::optional<Handle>& command = Access::impl(harness)->command;
    const bool is_of_command = command && machine.status() != RunStatus::faulted;
    status = is_of_command ? command->status() : machine.status();
    has_started = command || machine.finished();
    if (status != RunStatus::faulted) return;
    reason = (is_of_command ? observed_outcome(*command) : *machine.outcome()).reason();
  }

  [[nodiscard]] std::string describe() const {
    if (status == RunStatus::running) return "is running";
    if (status == RunStatus::succeeded) return "has succeeded";
    if (status == RunStatus::faulted) return "has faulted: " + reason;
    return has_started ? "was stopped" : "has not started";
  }

  RunStatus status;
  bool has_started;
  std::string reason;
};

}  // namespace

bool HarnessMatcher::MatchAndExplain(const AnyHarness& harness, std::ostream* explanation) const {
  std::string found;
  const bool matches = holds(harness, found);
  if (explanation != nullptr) *explanation << "which " << found;
  return matches;
}

void HarnessMatcher::DescribeTo(std::ostream* out) const { *out << claim; }
void HarnessMatcher::DescribeNegationTo(std::ostream* out) const { *out << negated; }

HarnessMatcher match_visited(std::vector<std::string> states) {
  const auto holds = [states](const AnyHarness& harness, std::string& found) {
    const TestDriver& driver = driver_of(harness);
    std::vector<std::string> counted;
    for (const auto& [state, has_children] : Access::impl(harness)->log.visits()) {
      if (!has_children || std::ranges::count(states, state) > 0) counted.push_back(state);
    }
    const StateIndex& index = running_definition(driver.machine()).index;
    for (const std::string& state : states) {
      // A reload may have removed one that was visited.
      if (index.find(state) == no_state && std::ranges::count(counted, state) == 0) {
        refuse("Visited: " + index.unknown(state));
      }
    }
    found = "visited " + comma_list(counted);
    return counted == states;
  };
  const std::string names = comma_list(states);
  return {"visited exactly " + names, "did not visit exactly " + names, holds};
}

HarnessMatcher match_in(std::vector<std::string> states) {
  const auto holds = [states](const AnyHarness& harness, std::string& found) {
    const TestDriver& driver = driver_of(harness);
    found = "is in " + comma_list(driver.machine().active());
    const FlowView view = inspect(driver.machine());
    const auto is_missing = [&](const std::string& state) {
      const Result<StatePlace> place = locate_state(chart_of(driver.machine()), state);
      if (!place) driver.require_state("IsIn", state);
      return !is_active(view, state) && !(place && place.value().is_active);
    };
    return std::ranges::count_if(states, is_missing) == 0;
  };
  return {"is in " + comma_list(states), "is not in " + comma_list(states), holds};
}

HarnessMatcher match_running(const TypeId& command) {
  const auto holds = [command](const AnyHarness& harness, std::string& found) {
    std::vector<std::string_view> names;
    bool is_running = false;
    const auto note = [&](const CommandView& view) {
      if (!view.running) return;
      names.push_back(view.name);
      is_running = is_running || view.type->id == command;
    };
    visit_commands(inspect(driver_of(harness).machine()), note);
    found = "is running " + comma_list(names);
    return is_running;
  };
  const std::string name{command.short_name()};
  return {"is running " + name, "is not running " + name, holds};
}

}  // namespace detail

detail::HarnessMatcher testing::Succeeded() {
  const auto holds = [](const AnyHarness& harness, std::string& found) {
    const detail::Ending ending{harness};
    found = ending.describe();
    return ending.status == RunStatus::succeeded;
  };
  return {"has succeeded", "has not succeeded", holds};
}

detail::HarnessMatcher testing::Faulted(std::string_view text) {
  const auto holds = [part = std::string{text}](const AnyHarness& harness, std::string& found) {
    const detail::Ending ending{harness};
    found = ending.describe();
    return ending.status == RunStatus::faulted && ending.reason.find(part) != std::string::npos;
  };
  const std::string with = text.empty() ? "" : " with '" + std::string{text} + "' in its reason";
  return {"has faulted" + with, "has not faulted" + with, holds};
}

}  // namespace sceneflow

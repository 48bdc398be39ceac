// The calls of `StateMachine` that save, restore and reload.

#include <sceneflow/state_machine.hpp>

#include "machine/machine.hpp"
#include "machine/replaced_flows.hpp"
#include "persist/reload.hpp"
#include "persist/restore.hpp"

namespace sceneflow::detail {

Result<Snapshot> MachineBase::snapshot() const {
  Chart& chart = chart_of(*this);
  const char* why = nullptr;
  if (!has_flow()) why = "the machine has no flow";
  if (!chart.running()) why = "the machine is not running";
  if (chart.scheduler.in_step()) {
    why = "it is taken between steps, not in a command, action or observer";
  }
  if (why != nullptr) return Result<Snapshot>{failure(std::string{"no snapshot: "} + why)};
  return take_snapshot(chart);
}

Result<void> MachineBase::restore(const Snapshot& snapshot, std::function<void()> load) {
  Chart& chart = chart_of(*this);
  if (!has_flow()) return failure("cannot restore: the machine has no flow");
  if (chart.scheduler.dead()) return failure("cannot restore: the machine's loop is gone");
  if (!Access::impl(snapshot)) return failure("cannot restore: the snapshot is empty");
  Findings findings;
  check_snapshot(*chart.definition(), save_of(snapshot), findings);
  if (findings.has_errors()) return findings.result();

  const Retained<Chart> alive{chart};
  const bool brings_freeze = save_of(snapshot).freeze > Duration::zero();
  if (brings_freeze) chart.scheduler.end_freeze();
  chart.scheduler.call([flow = Retained<Chart>{chart}, checked = chart.definition(), snapshot,
                        load = std::move(load)] {
    if (flow->definition() != checked) {  // a reload came first
      Findings again;
      check_snapshot(*flow->definition(), save_of(snapshot), again);
      if (again.has_errors()) {
        return flow->queue_outcome(flow->root, fault(Errc::misuse, again.result().message()), true);
      }
    }
    detail::restore_machine(*flow, save_of(snapshot), load);
  });
  return findings.result();
}

Result<void> MachineBase::reload_flow(const AnyFlow& flow) {
  return reload_machine(*this, definition_of(flow));
}

}  // namespace sceneflow::detail

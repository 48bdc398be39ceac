#pragma once

#include <functional>

#include <sceneflow/result.hpp>

#include "core/place.hpp"
#include "machine/chart.hpp"
#include "persist/save.hpp"
#include "persist/wait_order.hpp"

namespace sceneflow::detail {

/// The chart must be running and at rest.
[[nodiscard]] SCENEFLOW_API Result<Snapshot> take_snapshot(Chart& chart);

/// Reports all that keeps a flow from taking up a save.
void check_snapshot(const Definition& flow, const Save& save, Findings& findings);

/// Builds the states of a save that has passed the check, in an inner flow that has not started.
void restore_inner_flow(Chart& inner, const Save& save, WaitOrder& order);

/// Leaves the machine's states, calls `load`, and builds the states and the clock of a save that
/// has passed the check.
SCENEFLOW_API void restore_machine(Chart& outermost, const Save& save,
                                   const std::function<void()>& load);

}  // namespace sceneflow::detail

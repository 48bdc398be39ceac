#pragma once

#include <string>
#include <vector>

#include <sceneflow/machine_ref.hpp>

namespace sceneflow::detail {

class Chart;

/// What `MachineRef::explain` puts into text. Each line is safe to print.
struct Explanation {
  Delivery delivery = Delivery::refused;     // what `send` would give
  Delivery in_its_turn = Delivery::refused;  // if the event had its turn as things stand
  std::string headline;
  std::vector<std::string> reasons;  // those of an inner flow are indented
};

SCENEFLOW_API Explanation explanation_of(const MachineRef& machine, const Event& event);

/// The reasons, for a monitor that is told that the event was ignored. Where only one guard can
/// have said no, that one is not asked again.
SCENEFLOW_API std::vector<std::string> why_ignored(const Chart& flow, const Event& event);

}  // namespace sceneflow::detail

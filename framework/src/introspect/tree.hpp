#pragma once

#include <string>

#include <sceneflow/machine_ref.hpp>

namespace sceneflow::detail {

/// A line for each active or suspended state and each running command, indented by ownership.
SCENEFLOW_API std::string print_tree(const MachineRef& machine, const std::string& indent);

}  // namespace sceneflow::detail

#pragma once

#include <string>

#include <sceneflow/machine_ref.hpp>

namespace sceneflow::detail {

/// A line for each active or suspended state and each running command, indented by ownership.
std::string print_tree(const MachineRef& machine);

}  // namespace sceneflow::detail

#pragma once

#include <string>
#include <vector>

#include <sceneflow/machine_ref.hpp>

#include "flow/model.hpp"

// How tools see and set variables.

namespace sceneflow::detail {

class Chart;

struct VariableView {
  std::string path;  // as `var` takes it
  Value value;

  bool operator==(const VariableView&) const = default;
};

/// The machine's own in their order, and then those of the inner flows that states run.
SCENEFLOW_API std::vector<VariableView> variables_in(const MachineRef& machine);

/// For a `Monitor`. The path is empty if none leads there, as for a flow that is a subcommand.
SCENEFLOW_API VariableView variable_in(const Chart& flow, VariableId id);

/// "herbs = 2", "item = 'herb'"
SCENEFLOW_API std::string describe_variable(const VariableView& variable);

/// Reads the text as the variable's type, and sets it. Gives what is wrong, or nothing.
SCENEFLOW_API std::string set_variable_from_text(const MachineRef& machine, std::string_view path,
                                                 std::string_view text);

}  // namespace sceneflow::detail

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/result.hpp>

#include "machine/chart.hpp"

// A path such as "quest/herbs" names something in the inner flow of the state "quest".

namespace sceneflow::detail {

struct VariablePlace {
  const Model* flow;
  Chart* chart;  // null while an inner flow is not running
  VariableId id;

  [[nodiscard]] const Variable& variable() const noexcept { return flow->variables[id]; }
  /// Without a chart, its first value.
  [[nodiscard]] SCENEFLOW_API const Value& value() const noexcept;
};

struct StatePlace {
  Activation* activation;  // null unless the state is active or suspended
  bool is_active;          // and neither it nor a state that runs its flow is suspended
};

/// These fail for a path that the flows do not have, whatever is running now.
SCENEFLOW_API Result<VariablePlace> locate_variable(Chart& chart, std::string_view path);
SCENEFLOW_API Result<StatePlace> locate_state(Chart& chart, std::string_view path);

/// Whatever is running.
SCENEFLOW_API Result<VariablePlace> locate_variable(const Definition& flow, std::string_view path);
SCENEFLOW_API Result<const CompiledState*> locate_state(const Definition& flow,
                                                        std::string_view path);

/// What stands before the names of `flow` in a path from `top`, such as "quest/". Nothing unless
/// each flow on the way is a state's own command.
SCENEFLOW_API std::optional<std::string> path_to(const Chart& flow, const Chart& top);

}  // namespace sceneflow::detail

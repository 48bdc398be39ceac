#pragma once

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
};

/// These fail for a path that the flows do not have, whatever is running now.
SCENEFLOW_API Result<VariablePlace> locate_variable(Chart& chart, std::string_view path);
SCENEFLOW_API Result<StatePlace> locate_state(Chart& chart, std::string_view path);

}  // namespace sceneflow::detail

#pragma once

#include <string>

#include <sceneflow/flow.hpp>
#include <sceneflow/result.hpp>

namespace sceneflow::detail {

/// `to_yaml` and `to_scxml`, with what the format cannot say as problems.
Result<std::string> write_yaml(const AnyFlow& flow);
Result<std::string> write_scxml(const AnyFlow& flow);

}  // namespace sceneflow::detail

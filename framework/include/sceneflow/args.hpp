#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <sceneflow/detail/config.hpp>

namespace sceneflow {

/// Free data from a flow file.
class SCENEFLOW_API Args {
 public:
  bool operator==(const Args& other) const = default;
};

}  // namespace sceneflow

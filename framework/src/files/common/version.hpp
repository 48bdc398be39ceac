#pragma once

#include "flow/model.hpp"

namespace sceneflow::detail {

/// Whether the flow has a part that version 1 lacks in both formats.
bool needs_version_2(const Model& model);

}  // namespace sceneflow::detail

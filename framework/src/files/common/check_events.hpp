#pragma once

#include <sceneflow/result.hpp>

#include "flow/definition.hpp"

namespace sceneflow::detail {

/// Nothing declares events or their args, so a typo in one can only show as a mismatch. This warns
/// of those between all that a flow and its inner flows send and take, in files of version 2.
Result<void> check_events(const Definition& outermost);

}  // namespace sceneflow::detail

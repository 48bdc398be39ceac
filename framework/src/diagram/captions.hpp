#pragma once

#include <string>
#include <vector>

#include "flow/model.hpp"

// The words in a diagram. They follow UML: `trigger [guard] / action`.

namespace sceneflow::detail {

/// What a state runs and does.
std::vector<std::string> captions_of(const State& state);

/// In phrases, between which a line may break. `target` is null for the transition as a whole.
SCENEFLOW_API std::vector<std::string> phrases_of(const Transition& transition,
                                                  const Target* target);

}  // namespace sceneflow::detail

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "flow/model.hpp"

// The words in a diagram. They follow UML: `trigger [guard] / action`.

namespace sceneflow::detail {

/// One caption, in parts between which a line may break.
using Phrases = std::vector<std::string>;

/// With dots in place of what follows its first 60 characters.
SCENEFLOW_API std::string shortened(std::string_view text);

/// What a state runs and does.
std::vector<Phrases> captions_of(const State& state);

/// A transition's label. `target` is null for the transition as a whole.
SCENEFLOW_API Phrases phrases_of(const Transition& transition, const Target* target,
                                 bool shows_args = false);

}  // namespace sceneflow::detail

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/duration_text.hpp"
#include "flow/phrases.hpp"

// The words in a diagram. They follow UML: `trigger [guard] / action`.

namespace sceneflow::detail {

/// The delay of an `after` or of a script's `wait`: "2min" or "$limit".
std::string delay_text(const auto& waiter) {
  return waiter.delay_variable ? '$' + waiter.delay_variable->name : format_duration(waiter.delay);
}

/// What a state runs and does.
std::vector<Phrases> captions_of(const State& state);

/// A flow's variables, with their first values.
Phrases caption_of(const std::vector<Variable>& variables);

/// A transition's label. `target` is null for the transition as a whole.
SCENEFLOW_API Phrases phrases_of(const Transition& transition, const Target* target,
                                 bool shows_args = false);

}  // namespace sceneflow::detail

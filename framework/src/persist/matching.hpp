#pragma once

#include <optional>

#include "flow/definition.hpp"
#include "persist/save.hpp"

// Finding, in a flow that may have been edited, what a snapshot or an older flow speaks of.

namespace sceneflow::detail {

/// How many of a state's `after` rules are over once the one with that delay is.
[[nodiscard]] std::size_t timers_up_to(const CompiledState& state, std::optional<Duration> passed);

/// What a snapshot has of a state's own command, or of its `with` command at that position. Null if
/// the state ran no command of that name then.
[[nodiscard]] const Save::Command* saved_command(const Save::State& saved,
                                                 const CommandSpec& command);
[[nodiscard]] const Save::Command* saved_exit_via(const Save::State& saved, const State& state);
const Save::Command* saved_with(const Save::State& saved, const State& state, std::size_t position);

}  // namespace sceneflow::detail

#pragma once

#include <array>
#include <string_view>

// The keys of the YAML format. The reader refuses all others, and a test compares the schema with
// these.

namespace sceneflow::detail {

inline constexpr auto flow_keys = std::to_array<std::string_view>(
    {"sceneflow", "name", "vars", "initial", "states", "with", "meta", "enter", "exit", "suspend",
     "resume", "defer", "fault", "then", "after", "when", "on"});

inline constexpr auto state_keys = std::to_array<std::string_view>(
    {"run",     "args",   "flow",    "script", "with", "meta",     "final",  "history", "was",
     "initial", "states", "regions", "enter",  "exit", "suspend",  "resume", "defer",   "success",
     "fault",   "then",   "after",   "when",   "on",   "exit_via", "rebuild"});

inline constexpr auto command_keys =
    std::to_array<std::string_view>({"run", "args", "flow", "script"});

inline constexpr auto transition_keys = std::to_array<std::string_view>(
    {"to",     "push", "pop",     "pop_to",  "replace", "back",        "best",
     "random", "skip", "if",      "do",      "set",     "send",        "send_up",
     "args",   "via",  "overlap", "reenter", "consume", "keep_running"});

inline constexpr auto line_keys = std::to_array<std::string_view>(
    {"run", "args", "flow", "wait", "wait_for", "skipped", "any", "all", "script", "fail", "id",
     "if", "do", "set", "send", "send_up"});

/// Those that version 1 lacks, wherever they stand.
inline constexpr auto version_2_keys =
    std::to_array<std::string_view>({"vars", "script", "exit_via", "rebuild", "pop_to", "skip",
                                     "set", "send", "send_up", "overlap", "keep_running"});

}  // namespace sceneflow::detail

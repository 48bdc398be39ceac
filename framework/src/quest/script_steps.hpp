#pragma once

#include <string_view>

// The names of the steps inside that of a script's line. Saves hold them.

namespace sceneflow::detail {

inline constexpr std::string_view condition_step = "if";
inline constexpr std::string_view delay_step = "delay";  // reads the variable of a `wait`
inline constexpr std::string_view timer_step = "wait";

}  // namespace sceneflow::detail

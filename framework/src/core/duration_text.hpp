#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/duration.hpp>

namespace sceneflow::detail {

/// Reads a number and a unit (ns, us, ms, s, min, h), such as "250ms", "1.5s" or "2 min". Gives
/// nothing for any other text, and for a duration too long to count.
SCENEFLOW_API std::optional<Duration> parse_duration(std::string_view text);

/// Text that `parse_duration` reads back exactly, in the unit that a person would choose.
SCENEFLOW_API std::string format_duration(Duration duration);

}  // namespace sceneflow::detail

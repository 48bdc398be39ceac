#pragma once

#include <span>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

/// A name as messages show it: in single quotes, and cut short if it is very long.
SCENEFLOW_API std::string in_quotes(std::string_view name);

/// "; did you mean 'x'?" for the nearest of `known`, or nothing if none is near.
SCENEFLOW_API std::string suggestion(std::string_view name,
                                     std::span<const std::string_view> known);

}  // namespace sceneflow::detail

#pragma once

#include <optional>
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

/// The same for a name that may well be right, so that only a slip of the finger counts as near.
SCENEFLOW_API std::string typo_suggestion(std::string_view name,
                                          std::span<const std::string_view> known);

/// For a word such as `yes` or `False`, which is no boolean here but is one elsewhere.
SCENEFLOW_API std::optional<bool> boolean_meant_by(std::string_view word) noexcept;

}  // namespace sceneflow::detail

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/args.hpp>

#include "files/common/game_names.hpp"

// In the args of version 2, `$name` is a variable and `$$` a dollar sign. In those of version 1 and
// of C++, `$` is a character like any other. These go from one to the other.

namespace sceneflow::detail {

Args with_dollars_doubled(const Args& args);

/// The reverse, for args that name no variable.
Args with_dollars_single(const Args& args);

/// An expression as a text of args: "$herbs" for a variable, and its value for a number, a boolean
/// or a text without escapes. Nothing for any other.
std::optional<std::string> as_args_text(std::string_view expression, const VariableNames& variables,
                                        bool expands_args);

/// What stands between the quotes of a script's string literal. Other text comes back as it is.
std::string_view unquoted(std::string_view text);

}  // namespace sceneflow::detail

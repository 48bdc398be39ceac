#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/function_ref.hpp>

#include "expression/value.hpp"

// `$name` in the texts of args stands for a variable's value, and `$$` for a dollar sign.

namespace sceneflow::detail {

/// The most bytes that variables may add to one command's or action's args.
inline constexpr std::size_t longest_expansion = 16 * longest_text;

/// Whether one of its texts has a `$`.
[[nodiscard]] SCENEFLOW_API bool has_placeholders(const Args& args) noexcept;

/// Visits each `$name`, with the text that has it and the offset of the `$` there. The name is
/// empty for a `$` that stands alone.
SCENEFLOW_API void for_each_placeholder(
    const Args& args,
    FunctionRef<void(std::string_view name, const Args& text, std::size_t offset)> visit);

/// The args with values in place of names. Nothing if that is past `longest_expansion`.
[[nodiscard]] SCENEFLOW_API std::optional<Args> expand_placeholders(
    const Args& args, FunctionRef<const Value&(std::string_view name)> value_of);

}  // namespace sceneflow::detail

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <sceneflow/args.hpp>

#include "core/place.hpp"
#include "files/limits.hpp"

// YAML text to `Args` and back. Nothing else knows of yaml-cpp.

namespace sceneflow::detail {

struct YamlText {
  std::string_view text;                     // as `decode_text` gives it
  std::function<Place(std::size_t)> locate;  // the place of one of its bytes
};

// Two for each level of states, and as many again as there are levels for what is in a state.
inline constexpr std::size_t deepest_yaml = 200;

[[nodiscard]] Unreadable too_deep(const Place& place);

/// yaml-cpp needs seconds for a file with too many states or values, or with too many levels near
/// its end. A glance at the text shows nearly all such files at once, and throws `Unreadable`.
void survey_yaml(const YamlText& yaml, const Allowances& allowances);

/// Reads the one document, with its aliases and merge keys resolved. A mistake that leaves the rest
/// readable goes to `findings`; any other throws `Unreadable`.
Args parse_yaml_tree(const YamlText& yaml, Findings& findings, Allowances& allowances);

/// Text that `parse_yaml_tree` reads back as the same tree. What is short stays on one line.
std::string emit_yaml_tree(const Args& tree);

}  // namespace sceneflow::detail

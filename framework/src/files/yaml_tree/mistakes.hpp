#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "files/io/limits.hpp"
#include "files/yaml_tree/tree.hpp"

// Common typing mistakes in YAML, which yaml-cpp accepts or reports as something else.

namespace sceneflow::detail {

/// What is wrong with a scalar that has no quotes, if anything.
std::optional<std::string> mistake_in_plain_scalar(std::string_view scalar);

/// The length of the quoted text at the start, with its quotes. `npos` if it has no end.
std::size_t quoted_length(std::string_view text);

/// Whether `text` begins with a quote that nothing closes.
bool opens_unclosed_quote(std::string_view text);

/// The likely cause of yaml-cpp's `message` about the byte at `offset`.
Unreadable explain_syntax_error(const YamlText& yaml, std::size_t offset,
                                const std::string& message);

/// Finds `{text: Well, hello}`, which YAML reads as two entries.
void warn_of_cut_texts(const Args& tree, Findings& findings);

}  // namespace sceneflow::detail

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

/// Removes the first character from `text`, which must not be empty. Where the text is not UTF-8,
/// it removes one byte and gives nothing.
SCENEFLOW_API std::optional<char32_t> take_character(std::string_view& text) noexcept;

/// Removes up to `count` characters from `text`, and gives them.
std::string_view take_characters(std::string_view& text, std::size_t count) noexcept;

/// The text, with dots in place of what follows its first `count` characters.
std::string abridged(std::string_view text, std::size_t count);

SCENEFLOW_API void append_character(std::string& text, char32_t character);

/// Whether a terminal would obey the character and not show it.
SCENEFLOW_API bool is_control(char32_t character) noexcept;

/// The text with each control character and each byte that is not UTF-8 replaced by a symbol.
SCENEFLOW_API std::string printable(std::string_view text);

/// How many cells of a terminal the text takes.
SCENEFLOW_API std::size_t width_of(std::string_view text) noexcept;

}  // namespace sceneflow::detail

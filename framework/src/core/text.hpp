#pragma once

#include <charconv>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/detail/config.hpp>

namespace sceneflow::detail {

/// Each item as `spell` gives it, with `separator` between them.
template <class Items, class Spell = std::identity>
std::string join_text(const Items& items, std::string_view separator, const Spell& spell = {}) {
  std::string text;
  std::string_view gap;
  for (const auto& item : items) {
    (text += gap) += std::invoke(spell, item);
    gap = separator;
  }
  return text;
}

/// Without the spaces, tabs and line ends around it.
SCENEFLOW_API std::string_view trimmed(std::string_view text);

/// With one space for each run of white space, and none at the ends.
SCENEFLOW_API std::string with_single_spaces(std::string_view text);

/// Without a byte order mark, and with "\n" between lines.
SCENEFLOW_API std::string plain_lines(std::string text);

/// Two digits, in lower case.
SCENEFLOW_API std::string in_hex(char byte);

/// These read the whole text or give nothing, whatever the locale. A number is finite.
SCENEFLOW_API std::optional<bool> parse_bool(std::string_view text);
SCENEFLOW_API std::optional<double> parse_number(std::string_view text);

/// Whether the whole text is a decimal integer that fits `number`.
template <class Integer>
bool read_digits(std::string_view text, Integer& number) {
  const char* const first = text.data();
  const char* const end = first + text.size();
  const auto [stop, error] = std::from_chars(first, end, number);
  return error == std::errc{} && stop == end;
}

}  // namespace sceneflow::detail

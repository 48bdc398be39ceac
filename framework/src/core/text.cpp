#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

namespace sceneflow::detail {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\n\r") + 1);
}

std::string with_single_spaces(std::string_view text) {
  std::string result;
  for (text = trimmed(text); !text.empty();) {
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
    (result += result.empty() ? "" : " ") += word;
    text = trimmed(text.substr(word.size()));
  }
  return result;
}

std::string plain_lines(std::string text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  std::size_t from = 0;
  while (std::string_view{text}.substr(from).starts_with(mark)) from += mark.size();
  std::size_t to = 0;
  for (; from < text.size(); ++from) {
    if (text[from] == '\r' && text[from + 1] == '\n') continue;
    text[to++] = text[from] == '\r' ? '\n' : text[from];
  }
  text.resize(to);
  return text;
}

std::string in_hex(char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  const unsigned code = static_cast<unsigned char>(byte);
  return {digits[code / 16], digits[code % 16]};
}

std::optional<bool> parse_bool(std::string_view text) {
  for (const std::string_view yes : {"true", "True", "TRUE", "yes", "Yes", "YES"}) {
    if (text == yes) return true;
  }
  for (const std::string_view no : {"false", "False", "FALSE", "no", "No", "NO"}) {
    if (text == no) return false;
  }
  return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) return std::nullopt;
  // libc++ 19 has no std::from_chars for a double.
  std::istringstream stream{std::string{text}};
  stream.imbue(std::locale::classic());
  double number = 0;
  stream >> number;
  // libc++ reads a subnormal number, but reports it as out of range.
  const bool is_read = !stream.fail() || std::fpclassify(number) == FP_SUBNORMAL;
  if (!is_read || !stream.eof() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace sceneflow::detail

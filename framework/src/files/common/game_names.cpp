#include "files/common/game_names.hpp"

#include <algorithm>
#include <array>

namespace sceneflow::detail {
namespace {

constexpr auto expression_keywords = std::to_array<std::string_view>(
    {"and", "or", "not", "in", "In", "true", "false", "event", "_event"});

bool is_word(std::string_view text) {
  const auto is_part = [](unsigned char c) {
    return c >= 0x80 || c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
           (c >= 'A' && c <= 'Z');
  };
  return !text.empty() && std::ranges::all_of(text, is_part) &&
         std::ranges::count(expression_keywords, text) == 0;
}

bool begins_with_digit(std::string_view text) { return text.find_first_of("0123456789") == 0; }

}  // namespace

bool is_one_word(std::string_view text) { return is_word(text) && !begins_with_digit(text); }

bool is_only_words(std::string_view text, const VariableNames& variables) {
  if (begins_with_digit(text)) return false;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" -.:", start), text.size());
    const std::string_view word = text.substr(start, end - start);
    if (!is_word(word) || variables.contains(word)) return false;
  }
  return true;
}

}  // namespace sceneflow::detail

#include <algorithm>

#include "expression/parser.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::size_t longest_gap = 256;  // of quotes, escapes and indentation between two letters

bool is_white_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

}  // namespace

/// The file has the letters of the text in their order, with other things between them.
Place place_in(const Expression& expression, std::size_t offset) {
  const Place& start = expression.place;
  if (!start.source || start.column < 1 || start.source->line(start.line).empty()) return start;
  const std::string_view file = start.source->text();
  std::size_t next = static_cast<std::size_t>(start.source->line(start.line).data() - file.data()) +
                     static_cast<std::size_t>(start.column - 1);
  std::size_t found = next;
  const bool has_entities = expression.dialect != Dialect::yaml;
  for (const char letter : std::string_view{expression.text}.substr(0, offset + 1)) {
    if (is_white_space(letter)) continue;
    const std::string_view ahead = file.substr(std::min(next, file.size()), longest_gap);
    const std::size_t gap =
        std::min(ahead.find(letter), has_entities ? ahead.find('&') : ahead.npos);
    if (gap == ahead.npos) return start;
    found = next + gap;
    const std::size_t end = has_entities && ahead[gap] == '&' ? ahead.find(';', gap) : gap;
    next += (end != ahead.npos ? end : gap) + 1;
  }
  return place_at(start.source, offset < expression.text.size() ? found : next);
}

}  // namespace sceneflow::detail

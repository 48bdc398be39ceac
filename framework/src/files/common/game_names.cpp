#include "files/common/game_names.hpp"

#include <algorithm>

#include "expression/vocabulary.hpp"

namespace sceneflow::detail {

bool is_one_word(std::string_view text) { return is_identifier(text) && !is_keyword(text); }

bool is_only_words(std::string_view text, const VariableNames& variables) {
  if (!is_identifier(leading_word(text))) return false;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" -.:", start), text.size());
    const std::string_view word = text.substr(start, end - start);
    if (word.empty() || leading_word(word) != word) return false;
    if (is_keyword(word) || variables.contains(word)) return false;
  }
  return true;
}

}  // namespace sceneflow::detail

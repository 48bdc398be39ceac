#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

// A game may give a guard or a state any name, and an expression can only hold some of them. These
// tell such a name from an expression, for the readers and for the writers.

namespace sceneflow::detail {

using VariableNames = std::set<std::string, std::less<>>;

/// Whether it is one word that an expression takes for a variable, a guard or a score.
bool is_one_word(std::string_view text);

/// Whether it is only words, with spaces, `-`, `.` or `:` between them, and none is a keyword or
/// one of `variables`. "door-open" and "sees exit" are, and no condition can be written like that.
bool is_only_words(std::string_view text, const VariableNames& variables = {});

}  // namespace sceneflow::detail

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "flow/model.hpp"

// Guards and args in words, as diagrams, explanations and the program show them.

namespace sceneflow::detail {

inline constexpr std::size_t most_items = 24;  // that are shown of args, or of variables

/// One caption, in parts between which a line may break.
using Phrases = std::vector<std::string>;

/// With dots in place of what follows its first 60 characters.
SCENEFLOW_API std::string shortened(std::string_view text);

/// `kind` stands for one that has no name.
inline std::string name_or(const Callback& callback, const char* kind) {
  return callback.name.empty() ? kind : callback.name;
}

/// Appends args as YAML would have them on one line, with a new phrase after each comma. Dots stand
/// for the rest of a long text or list.
void append_args(Phrases& phrases, const Args& args);

/// A name, and after it the args if there are any.
std::string with_args(const std::string& name, const std::optional<Args>& args);

/// The args on one line, with nothing left out.
SCENEFLOW_API std::string whole_args(const Args& args);

std::string words_for(const Expression& expression);
std::string words_for(const Guard& guard);

}  // namespace sceneflow::detail

#pragma once

#include <optional>
#include <string_view>

#include "core/names.hpp"

namespace sceneflow::detail {

/// What to write in place of a first value that is a text, but looks like a boolean, a number or a
/// duration. The reader warns of such a text unless it has quotes, so the writer gives it quotes.
[[nodiscard]] inline std::optional<std::string_view> advice_for_lookalike(std::string_view text) {
  if (const std::optional<bool> meant = boolean_meant_by(text)) {
    return *meant ? "write true for a boolean" : "write false for a boolean";
  }
  if (text.find_first_of("0123456789") == 0) {
    return "write a number, or a duration in ms, s, min or h";
  }
  return std::nullopt;
}

}  // namespace sceneflow::detail

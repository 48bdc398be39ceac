#pragma once

#include <string>

namespace sceneflow::detail {

/// The names with commas between them, or "nothing".
template <class Names>
std::string comma_list(const Names& names) {
  std::string text;
  for (const auto& name : names) (text += text.empty() ? "" : ", ") += name;
  return text.empty() ? "nothing" : text;
}

}  // namespace sceneflow::detail

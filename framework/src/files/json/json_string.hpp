#pragma once

#include <string>
#include <string_view>

#include "core/utf8.hpp"
#include "files/json/boost_json.hpp"

namespace sceneflow::detail {

/// JSON must be UTF-8, and Boost.JSON writes a string's bytes as they are. So here, any other
/// byte becomes U+FFFD.
inline json::string json_string(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    append_character(text, take_character(bytes).value_or(U'\ufffd'));
  }
  return json::string{json::string_view{text}};
}

}  // namespace sceneflow::detail

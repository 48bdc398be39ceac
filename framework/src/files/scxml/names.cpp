#include "files/scxml/names.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include "core/utf8.hpp"

namespace sceneflow::detail {
namespace {

struct Range {
  char32_t first;
  char32_t last;
};

// Letters that every edition of XML allows in a name. Schema validators follow the older editions,
// which allow far fewer than the latest.
constexpr auto letters = std::to_array<Range>(
    {{'A', 'Z'},       {'_', '_'},       {'a', 'z'},      {0xc0, 0xd6},     {0xd8, 0xf6},
     {0xf8, 0x131},    {0x134, 0x13e},   {0x141, 0x148},  {0x14a, 0x17e},   {0x180, 0x1c3},
     {0x388, 0x38a},   {0x38e, 0x3a1},   {0x3a3, 0x3ce},  {0x401, 0x40c},   {0x40e, 0x44f},
     {0x451, 0x45c},   {0x45e, 0x481},   {0x490, 0x4c4},  {0x5d0, 0x5ea},   {0x621, 0x63a},
     {0x641, 0x64a},   {0x905, 0x939},   {0xe01, 0xe2e},  {0x1ea0, 0x1ef9}, {0x3041, 0x3094},
     {0x30a1, 0x30fa}, {0x4e00, 0x9fa5}, {0xac00, 0xd7a3}});

bool is_letter(char32_t c) {
  return std::ranges::any_of(letters, [c](Range r) { return r.first <= c && c <= r.last; });
}

bool is_event_character(char32_t c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '-'; }

/// The last two are Japanese marks that repeat and lengthen.
bool is_id_character(char32_t c) {
  return is_event_character(c) || c == '.' || c == 0x3005 || c == 0x30fc;
}

/// The code in "_x" and that many hexadecimal digits, at the start of `text`.
std::optional<char32_t> code_at(std::string_view text, std::size_t digits) {
  if (text.size() < digits + 2 || !text.starts_with("_x")) return std::nullopt;
  std::uint32_t code = 0;
  const char* const last = text.data() + digits + 2;
  if (std::from_chars(text.data() + 2, last, code, 16).ptr != last) return std::nullopt;
  const bool is_character = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
  return is_character ? std::optional<char32_t>{code} : std::nullopt;
}

void append_escape(std::string& token, char32_t c) {
  token += "_x";
  for (unsigned digit = c > 0xffff ? 8 : 4; digit-- > 0;) {
    token += "0123456789ABCDEF"[c >> (4 * digit) & 0xfU];
  }
  token += '_';
}

std::string escape_token(std::string_view name, bool is_id, bool force = false) {
  std::string token;
  while (!name.empty()) {
    force = force || code_at(name, 4);
    const char32_t c = take_character(name).value_or(0xfffd);
    const bool fits_id = token.empty() ? is_letter(c) : is_id_character(c);
    // A dot in an event stands between two parts, and neither may be empty.
    const bool fits_event =
        c == '.' ? !token.empty() && token.back() != '.' && !name.empty() : is_event_character(c);
    !force && (is_id ? fits_id : fits_event) ? append_character(token, c) : append_escape(token, c);
    force = false;
  }
  return token;
}

}  // namespace

std::string escape_id(std::string_view name) {
  // As a condition, these two would be constants.
  return escape_token(name, true, name == "true" || name == "false");
}

std::string escape_first_letter(std::string_view name) { return escape_token(name, true, true); }

std::string escape_event(std::string_view name) { return escape_token(name, false); }

std::string escape_text(std::string_view text) {
  std::string value;
  while (!text.empty()) {
    const bool looks_escaped = code_at(text, 4).has_value();
    const char32_t c = take_character(text).value_or(0xfffd);
    const bool is_lost =
        c < ' ' || c == 0xfffe || c == 0xffff || (c == ' ' && (value.empty() || text.empty()));
    looks_escaped || is_lost ? append_escape(value, c) : append_character(value, c);
  }
  return value;
}

std::string unescape_name(std::string_view token) {
  std::string name;
  while (!token.empty()) {
    const std::size_t digits = token.size() > 6 && token[6] == '_' ? 4 : 8;
    const std::optional<char32_t> code = code_at(token, digits);
    if (code && token.substr(digits + 2).starts_with('_')) {
      append_character(name, *code);
      token.remove_prefix(digits + 3);
    } else {
      name += token.front();
      token.remove_prefix(1);
    }
  }
  return name;
}

bool is_plain_name(std::string_view text) {
  const auto is_part = [](unsigned char c) { return c >= 0x80 || is_id_character(c); };
  return !text.empty() && std::ranges::all_of(text, is_part) &&
         std::string_view{"0123456789-."}.find(text.front()) == std::string_view::npos;
}

}  // namespace sceneflow::detail

#include "core/utf8.hpp"

#include <algorithm>
#include <array>
#include <iterator>

// Keeps MSVC from asking for Boost's compiled library.
#ifndef BOOST_LOCALE_NO_LIB
#define BOOST_LOCALE_NO_LIB
#endif
#include <boost/locale/utf.hpp>

namespace sceneflow::detail {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

constexpr char32_t replacement = 0xfffd;
constexpr char32_t control_pictures = 0x2400;

struct Block {
  char32_t first;
  char32_t last;
  std::size_t width;
};

// Combining marks and joiners; East Asian scripts and emoji. The first block that fits counts.
constexpr std::array<Block, 17> blocks{{{0x0300, 0x036f, 0},
                                        {0x1ab0, 0x1aff, 0},
                                        {0x1dc0, 0x1dff, 0},
                                        {0x200b, 0x200f, 0},
                                        {0x20d0, 0x20ff, 0},
                                        {0x3099, 0x309a, 0},
                                        {0xfe00, 0xfe0f, 0},
                                        {0x1100, 0x115f, 2},
                                        {0x2e80, 0xa4cf, 2},
                                        {0xac00, 0xd7a3, 2},
                                        {0xf900, 0xfaff, 2},
                                        {0xfe30, 0xfe6f, 2},
                                        {0xff00, 0xff60, 2},
                                        {0xffe0, 0xffe6, 2},
                                        {0x1f300, 0x1f6ff, 2},
                                        {0x1f900, 0x1faff, 2},
                                        {0x20000, 0x3fffd, 2}}};

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) noexcept {
  auto next = text.begin();
  const char32_t character = Utf8::decode(next, text.end());
  if (character == boost::locale::utf::illegal || character == boost::locale::utf::incomplete) {
    text.remove_prefix(1);
    return std::nullopt;
  }
  text = {next, text.end()};
  return character;
}

std::string_view take_characters(std::string_view& text, std::size_t count) noexcept {
  const std::string_view whole = text;
  for (; count > 0 && !text.empty(); --count) take_character(text);
  return whole.substr(0, whole.size() - text.size());
}

std::string abridged(std::string_view text, std::size_t count) {
  const std::string kept{take_characters(text, count)};
  return kept + (text.empty() ? "" : "...");
}

void append_character(std::string& text, char32_t character) {
  Utf8::encode(character, std::back_inserter(text));
}

bool is_control(char32_t character) noexcept {
  const bool reorders =
      (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
  return character < ' ' || (character >= 0x7f && character < 0xa0) || reorders;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    char32_t character = take_character(text).value_or(replacement);
    if (is_control(character)) {
      character = character < ' ' ? control_pictures + character : replacement;
    }
    append_character(shown, character);
  }
  return shown;
}

std::size_t width_of(std::string_view text) noexcept {
  std::size_t width = 0;
  while (!text.empty()) {
    const char32_t character = take_character(text).value_or(replacement);
    const auto block = std::ranges::find_if(blocks, [&](const Block& candidate) {
      return candidate.first <= character && character <= candidate.last;
    });
    width += block != blocks.end() ? block->width : 1;
  }
  return width;
}

}  // namespace sceneflow::detail

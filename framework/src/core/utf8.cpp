#include "core/utf8.hpp"

#include <algorithm>
#include <array>

namespace sceneflow::detail {
namespace {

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
  const char32_t lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;

  constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
  const std::size_t more = std::size_t{1} + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (lead < 0xc0 || lead > 0xf4 || text.size() < more) return std::nullopt;
  char32_t character = lead & (0x3fU >> more);
  for (const char next : text.substr(0, more)) {
    const char32_t byte = static_cast<unsigned char>(next);
    if ((byte & 0xc0U) != 0x80) return std::nullopt;
    character = character << 6U | (byte & 0x3fU);
  }
  const bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
  if (character < least[more] || character > 0x10ffff || is_surrogate) return std::nullopt;
  text.remove_prefix(more);
  return character;
}

void append_character(std::string& text, char32_t character) {
  constexpr std::array<char32_t, 4> leads{0, 0xc0, 0xe0, 0xf0};
  unsigned more = 0;
  for (const char32_t bound : {0x80U, 0x800U, 0x10000U}) more += character >= bound ? 1U : 0U;
  text += static_cast<char>(leads[more] | character >> (6 * more));
  while (more-- > 0) text += static_cast<char>(0x80U | (character >> (6 * more) & 0x3fU));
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

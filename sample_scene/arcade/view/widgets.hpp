#pragma once

#include <string_view>
#include <vector>

#include "view/canvas.hpp"

// The pieces that several screens are made of.

namespace arcade {

inline constexpr Vec screen_size{800, 680};
inline constexpr float middle = screen_size.x / 2;
inline constexpr float item_height = 40;

struct Hint {
  std::string_view key;
  std::string_view effect;
};

using Hints = std::vector<Hint>;

void draw_stars(const Canvas& canvas, Vec area);
void draw_hints(const Canvas& canvas, const Hints& hints);
void draw_heading(const Canvas& canvas, std::string_view text, float y, float zoom, Colour colour);
void draw_item(const Canvas& canvas, std::string_view label, float y, bool chosen);

/// Dims what is below, and puts a frame in the middle of the arena.
void draw_panel(const Canvas& canvas, Vec size, Colour colour);

/// A panel with a heading and one line.
void draw_notice(const Canvas& canvas, std::string_view heading, Colour colour,
                 std::string_view line);

}  // namespace arcade

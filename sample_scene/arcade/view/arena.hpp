#pragma once

#include <string_view>

#include "game.hpp"
#include "view/canvas.hpp"

namespace arcade {

/// Draws nothing before the sprites have loaded.
void draw_sprite(const Canvas& canvas, const Game& game, std::string_view name, Vec centre,
                 float zoom, float alpha = 1);

/// The world, with the canvas's origin at the arena's corner.
void draw_arena(const Canvas& canvas, const Game& game);

/// The score, lives and time, just above the arena.
void draw_status(const Canvas& canvas, const Game& game);

}  // namespace arcade

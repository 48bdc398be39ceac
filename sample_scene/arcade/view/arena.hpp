#pragma once

#include "rules/level.hpp"
#include "view/canvas.hpp"

// The parts of a round. Each takes a canvas whose origin is the arena's corner.

namespace arcade {

inline constexpr Vec arena_corner{20, 92};

/// A factor for `faded` that blinks as `time` goes by.
float flicker(float time);

void draw_floor(const Canvas& canvas, const World& world);
void draw_galaxy(const Canvas& canvas, const Galaxy& galaxy);

/// The pickups, the ship and the sparks.
void draw_world(const Canvas& canvas, const World& world);

/// An enemy that is about to appear. `arrived` goes from 0 to 1.
void draw_arrival(const Canvas& canvas, const Body& enemy, float arrived);

/// The ship or an enemy, with its trail.
void draw_flyer(const Canvas& canvas, const Body& body);

/// The score, lives and time, just above the arena.
void draw_status(const Canvas& canvas, const World& world, int hearts, int best);

}  // namespace arcade

#pragma once

#include <sceneflow/machine_ref.hpp>

#include "game.hpp"

namespace arcade {

inline constexpr Vec screen_size{800, 680};

/// Draws the screen of the machine's present state in the middle of `area`. It changes nothing.
void draw_game(const Game& game, const sceneflow::MachineRef& machine, Vec area);

}  // namespace arcade

#pragma once

#include <chrono>

#include <sceneflow/machine_ref.hpp>

#include "game.hpp"

namespace arcade {

/// Watches the opening and plays one round with a player's controls, takes one break in it, and
/// closes the game.
class Pilot {
 public:
  static constexpr std::chrono::milliseconds frame_length{20};

  /// Call it before each frame.
  void fly(Game& game, const sceneflow::MachineRef& machine);

 private:
  int idle_frames_ = 0;
  bool had_break_ = false;
};

}  // namespace arcade

#pragma once

#include "../game.hpp"

// Of one size, so that nothing but their identity tells them apart.
struct Coin {
  static constexpr auto event_name = "coin";
  int value;
};
struct Hit {
  static constexpr auto event_name = "hit";
  int damage;
};

/// A coin adds its value to the score, and a hit takes a hundred times its damage.
__attribute__((visibility("default"))) sceneflow::Flow<Game> plugin_flow();

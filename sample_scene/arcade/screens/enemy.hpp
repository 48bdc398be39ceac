#pragma once

#include <sceneflow/flow.hpp>

#include "screens/screen.hpp"

namespace arcade {

/// What an enemy sends up to the round.
struct ShipHit {
  static constexpr auto event_name = "ship.hit";
};

/// The controller of one enemy's flow.
struct Enemy {
  Body body;
  World& world;
};

/// The role by which the pilot sees the enemies.
struct Hazard : sceneflow::Role<Hazard> {
  [[nodiscard]] virtual Body& body() const = 0;
};

/// One flow, which all enemies share.
const sceneflow::Flow<Enemy>& enemy_flow();

}  // namespace arcade

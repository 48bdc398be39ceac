#pragma once

#include <sceneflow/duration.hpp>
#include <sceneflow/flow.hpp>

namespace patrol {

inline constexpr int full_health = 10;

/// A place is in metres along the wall, whose guardhouse is at 0.
struct Fighter {
  double place = 0;
  int health = full_health;
};

struct Wall {
  Fighter guard;
  Fighter intruder{10};
};

/// Stops the guard in its tracks.
struct Spell {
  static constexpr auto event_name = "spell";
  sceneflow::Duration length;
};

sceneflow::Flow<Wall> make_flow();

}  // namespace patrol

#include "host/pilot.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace arcade {
namespace {

/// How good it looks to hold a course for the next moments: near a pickup, and far from enemies.
float appeal(const World& world, Vec course) {
  const Vec velocity = direction(course) * ship_speed;
  float nearest_pickup = length(arena_size);
  float danger = 0;
  for (const Body& body : world.bodies) {
    if (!is_enemy(body.kind)) {
      const float gap = distance(world.ship.at + velocity * 0.1F, body.at);
      nearest_pickup = std::min(nearest_pickup, body.kind == Kind::clock ? gap / 2 : gap);
      continue;
    }
    for (const float ahead : {0.1F, 0.25F}) {
      const float gap = distance(world.ship.at + velocity * ahead, body.at + body.velocity * ahead);
      danger += std::max(5 * body_radius - gap, 0.F);
    }
  }
  return -nearest_pickup - 3 * danger;
}

Vec best_course(const World& world) {
  constexpr std::array<Vec, 9> courses{
      {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  return std::ranges::max(courses, {}, [&world](Vec course) { return appeal(world, course); });
}

}  // namespace

void Pilot::fly(Game& game, const sceneflow::MachineRef& machine) {
  if (machine.is_in("play")) {
    game.steering = best_course(game.world);
    if (game.world.time > 5 && !std::exchange(had_break_, true)) machine.send("back");
    return;
  }
  if (++idle_frames_ % 50 != 0 || game.curtain.falling()) {
    return;  // it reads a screen before it answers
  }
  if (machine.is_in("title")) {
    machine.send("accept");
  } else if (machine.is_in("paused")) {
    machine.send("back");
  } else if (machine.is_in("results") || machine.is_in("failed")) {
    machine.send("close");
  }
}

}  // namespace arcade

#include "host/pilot.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "screens/enemy.hpp"
#include "screens/loading.hpp"
#include "screens/over.hpp"
#include "screens/round.hpp"
#include "screens/stack.hpp"

namespace arcade {
namespace {

/// How good it looks to hold a course for the next moments: near a pickup, and far from enemies.
float appeal(const World& world, const MachineRef& machine, Vec course) {
  const Vec velocity = direction(course) * ship_speed;
  float nearest_pickup = length(arena_size);
  for (const Body& pickup : world.pickups) {
    const float gap = distance(world.ship.at + velocity * 0.1F, pickup.at);
    nearest_pickup = std::min(nearest_pickup, pickup.kind == Kind::clock ? gap / 2 : gap);
  }
  float danger = 0;
  machine.each<Hazard>([&](const Hazard& hazard) {
    const Body& body = hazard.body();
    for (const float ahead : {0.1F, 0.25F}) {
      const float gap = distance(world.ship.at + velocity * ahead, body.at + body.velocity * ahead);
      danger += std::max(5 * body_radius - gap, 0.F);
    }
  });
  return -nearest_pickup - 3 * danger;
}

Vec best_course(const World& world, const MachineRef& machine) {
  constexpr std::array<Vec, 9> courses{
      {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  return std::ranges::max(courses, {}, [&](Vec course) { return appeal(world, machine, course); });
}

}  // namespace

void Pilot::fly(Game& game, const sceneflow::MachineRef& machine) {
  if (topmost<Play>(machine) != nullptr) {
    game.steering = best_course(game.world, machine);
    if (game.world.time > 5 && !std::exchange(had_break_, true)) press(machine, Key::back);
  } else if (++idle_frames_ % 50 == 0) {  // it reads a screen before it answers
    if (topmost<Results>(machine) != nullptr || topmost<Failed>(machine) != nullptr) {
      machine.send("close");
    } else {
      press(machine, Key::accept);  // the first item of each menu leads on
    }
  }
}

}  // namespace arcade

// The guard meets an intruder who knows one spell. A row is printed at each blow or new state.

#include <cmath>
#include <iomanip>
#include <iostream>
#include <string>

#include <sceneflow/sceneflow.hpp>

#include "guard.hpp"

namespace {

using namespace std::chrono_literals;

std::string picture(const patrol::Wall& wall) {
  std::string strip(27, '_');
  const auto column = [](double place) { return static_cast<std::size_t>(std::lround(place * 2)); };
  strip[column(wall.intruder.place) + 1] = wall.intruder.health > 0 ? 'I' : 'x';
  strip[column(wall.guard.place)] = 'G';
  return strip;
}

}  // namespace

int main() {
  patrol::Wall wall;
  sceneflow::Loop loop;
  sceneflow::StateMachine<patrol::Wall> guard{loop, patrol::make_flow(), wall, {.seed = 0}};
  guard.start();

  std::cout
      << "The guard (G) flees when it is weaker than the intruder (I), or loses its nerve.\n\n"
      << "   time  the wall                     guard  intruder  the guard's state\n";
  std::string shown;
  int shown_health = 0;
  while (loop.now() < 60s) {
    if (loop.now() == 3500ms) guard.send(patrol::Spell{2s});

    std::string state{guard.active()[0]};
    if (guard.paused()) state += " (frozen)";
    if (wall.guard.health < wall.intruder.health) state += " (the weaker)";
    if (state != shown || wall.intruder.health != shown_health) {
      std::cout << std::setw(5) << loop.now() / 1ms << "ms  " << picture(wall) << std::setw(7)
                << wall.guard.health << std::setw(10) << wall.intruder.health << "  " << state
                << '\n';
      shown = state;
      shown_health = wall.intruder.health;
    }
    if (wall.intruder.health <= 0) break;
    loop.advance(20ms);
  }
  std::cout << (wall.intruder.health <= 0 ? "The wall is safe.\n" : "The intruder holds out.\n");
}

#include <iostream>

#include <sceneflow/tracer.hpp>

#include "coins.hpp"

int main() {
  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game};
  sceneflow::Tracer tracer{machine, [](std::string_view line) { std::cout << line << '\n'; }};
  machine.start();

  for (int frame = 1; !machine.finished(); ++frame) {
    loop.advance(20ms);
    if (frame % 100 == 0) machine.send(CoinsFound{1});  // stands in for the player
  }
  std::cout << machine.active()[0] << ", with " << game.coins << " coins\n";
}

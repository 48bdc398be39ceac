#include "game.hpp"

int main() {
  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game};
  machine.start();
  loop.advance(std::chrono::milliseconds{3500});
  machine.send(PlayerDied{});
  loop.advance(std::chrono::seconds{10});
  require(machine.finished() && game.score == 3, "the scene ends with a score of 3");
}

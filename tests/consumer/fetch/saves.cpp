// A game without exceptions can save and read flow files, and gets bad ones back as problems.

#include <sceneflow/files.hpp>
#include <sceneflow/saves.hpp>

#include "../game.hpp"

int main() {
  sceneflow::Registry<Game> registry;
  registry.command<Play>("Play");
  const auto flow =
      parse_flow("states: {play: {run: Play, then: over}, over: {final: true}}", registry);
  require(!parse_flow("states: {play: [", registry), "a broken YAML file is a problem");
  require(!parse_flow("<scxml><state>", registry), "a broken SCXML file is a problem");

  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, flow.value(), game};
  machine.start();
  const std::string save = to_json(machine.snapshot().value()).value();
  machine.send(PlayerDied{});
  require(!sceneflow::parse_snapshot(save.substr(0, 20)), "half a save is a problem");
  machine.restore(sceneflow::parse_snapshot(save).value()).value();
  require(machine.is_in("play"), "a whole one is restored");
}

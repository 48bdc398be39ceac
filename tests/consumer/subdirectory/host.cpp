#include <sceneflow/asio.hpp>
#include <sceneflow/observers.hpp>

#include "plugin.hpp"

int main() {
  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, plugin_flow(), game};
  int entries = 0;
  machine.observers().entered.connect([&](std::string_view) { ++entries; });
  machine.apply_state<Play>();
  require(machine.is_in("play"), "a command type is the same type in the plugin");

  // The plugin names these types in the other order.
  machine.send(Hit{2});
  machine.send(Coin{7});
  require(game.score == -193, "each event reaches its own handler");

  boost::asio::post(loop.executor(), [&] { machine.send(PlayerDied{}); });
  loop.advance(std::chrono::milliseconds{16});
  require(machine.finished() && entries == 2, "the host's handler ends the plugin's command");
}

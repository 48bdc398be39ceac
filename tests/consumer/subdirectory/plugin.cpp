#include "plugin.hpp"

sceneflow::Flow<Game> plugin_flow() {
  sceneflow::FlowBuilder<Game> flow;
  auto play = flow.state<Play>("play").then("over");
  play.on<Coin>().act([](Game& game, const Coin& coin) { game.score += coin.value; }).stay();
  play.on<Hit>().act([](Game& game, const Hit& hit) { game.score -= 100 * hit.damage; }).stay();
  flow.state("over").final();
  return flow.build().value();
}

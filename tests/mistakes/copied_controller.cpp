#include <sceneflow/sceneflow.hpp>

struct Game {
  int hits = 0;
};

void declare(sceneflow::FlowBuilder<Game>& scene) {
#ifdef MISTAKE
  // says: this action would change a copy of the controller
  scene.on("hit").act([](Game game) { return ++game.hits; }).stay();
#else
  scene.on("hit").act([](Game& game) { return ++game.hits; }).stay();
#endif
}

#include <sceneflow/sceneflow.hpp>

struct Game {
  int hits = 0;
};

void declare(sceneflow::FlowBuilder<Game>& scene) {
#ifdef MISTAKE
  // says: a guard, action or score cannot be mutable, since machines share a flow
  scene.on("hit").when([hits = 0](Game&) mutable { return ++hits == 3; }).to("over");
#else
  scene.on("hit").when([](Game& game) { return game.hits == 3; }).to("over");
#endif
}

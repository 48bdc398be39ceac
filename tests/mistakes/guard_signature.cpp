#include <sceneflow/sceneflow.hpp>

struct Game {
  int health = 0;
};

void declare(sceneflow::FlowBuilder<Game>& scene) {
#ifdef MISTAKE
  // says: a guard, action or score takes (Controller&), or (Controller&, const X&)
  scene.on("hit").when([](int health) { return health <= 0; }).to("over");
#else
  scene.on("hit").when([](Game& game) { return game.health <= 0; }).to("over");
#endif
}

#include <sceneflow/sceneflow.hpp>

struct Game {};

void declare(sceneflow::FlowBuilder<Game>& scene) {
  // says: a guard, action or score takes (Controller&), or (Controller&, const X&)
  scene.on("hit").when([](int health) { return health <= 0; }).to("over");
}

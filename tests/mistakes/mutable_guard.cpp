#include <sceneflow/sceneflow.hpp>

struct Game {};

void declare(sceneflow::FlowBuilder<Game>& scene) {
  // says: a guard, action or score cannot be mutable, since machines share a flow
  scene.on("hit").when([hits = 0](Game&) mutable { return ++hits == 3; }).to("over");
}

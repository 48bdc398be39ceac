#include <sceneflow/sceneflow.hpp>

struct Game {};
struct Play : sceneflow::Command<Game> {
  explicit Play(int /*lives*/) {}
};

void declare(sceneflow::FlowBuilder<Game>& scene) {
#ifdef MISTAKE
  // says: the command has no constructor for these arguments
  scene.state<Play>("play", "hard");
#else
  scene.state<Play>("play", 3);
#endif
}

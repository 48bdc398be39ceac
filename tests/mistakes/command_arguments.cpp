#include <sceneflow/sceneflow.hpp>

struct Game {};
struct Play : sceneflow::Command<Game> {
  explicit Play(int /*lives*/) {}
};

void declare(sceneflow::FlowBuilder<Game>& scene) {
  // says: the command has no constructor for these arguments
  scene.state<Play>("play", "hard");
}

#include <sceneflow/sceneflow.hpp>

struct Game {};
struct Editor {};
struct ShowGrid : sceneflow::Command<Editor> {};

void declare(sceneflow::FlowBuilder<Game>& scene) {
  // says: this command is for another controller type than this flow or machine
  scene.state<ShowGrid>("grid");
}

#include <sceneflow/sceneflow.hpp>

struct Game {};
struct Editor {};
struct ShowGrid : sceneflow::Command<Editor> {};
struct ShowMap : sceneflow::Command<Game> {};

void declare(sceneflow::FlowBuilder<Game>& scene) {
#ifdef MISTAKE
  // says: this command is for another controller type than this flow or machine
  scene.state<ShowGrid>("grid");
#else
  scene.state<ShowMap>("map");
#endif
}

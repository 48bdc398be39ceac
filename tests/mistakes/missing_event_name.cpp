#include <sceneflow/sceneflow.hpp>

struct Game {};
struct PlayerDied {};

void declare(sceneflow::FlowBuilder<Game>& scene) {
  // says: an event type needs a name. Add to it: static constexpr auto event_name =
  scene.on<PlayerDied>().to("over");
}

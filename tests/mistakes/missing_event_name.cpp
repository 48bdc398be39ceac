#include <sceneflow/sceneflow.hpp>

struct Game {};
struct PlayerDied {};
struct PlayerWon {
  static constexpr auto event_name = "player.won";
};

void declare(sceneflow::FlowBuilder<Game>& scene) {
#ifdef MISTAKE
  // says: an event type needs a name. Add to it: static constexpr auto event_name =
  scene.on<PlayerDied>().to("over");
#else
  scene.on<PlayerWon>().to("over");
#endif
}

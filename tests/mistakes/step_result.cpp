#include <vector>

#include <sceneflow/sceneflow.hpp>
#include <sceneflow/scripts.hpp>

struct Game {
  std::vector<int> bag;
};

sceneflow::Task count(sceneflow::Context<Game>& self) {
#ifdef MISTAKE
  // says: a save must hold this step's result
  co_await sceneflow::step(self, "look", [&] { return self.controller().bag; });
#else
  co_await sceneflow::step(self, "look", [&] { return self.controller().bag.size(); });
#endif
  co_return sceneflow::success();
}

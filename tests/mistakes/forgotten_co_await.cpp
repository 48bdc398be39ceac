#include <sceneflow/sceneflow.hpp>

struct Game {};

struct Countdown : sceneflow::Command<Game> {
  sceneflow::Task run() override {
#ifdef MISTAKE
    // says: this does not wait without co_await
    wait(std::chrono::seconds{3});
#else
    co_await wait(std::chrono::seconds{3});
#endif
    co_return sceneflow::success();
  }
};

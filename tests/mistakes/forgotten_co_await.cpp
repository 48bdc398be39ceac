#include <sceneflow/sceneflow.hpp>

struct Game {};

struct Countdown : sceneflow::Command<Game> {
  sceneflow::Task run() override {
    // says: this does not wait without co_await
    wait(std::chrono::seconds{3});
    co_return sceneflow::success();
  }
};

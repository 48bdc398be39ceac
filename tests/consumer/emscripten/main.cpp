#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>

#include <sceneflow/asio.hpp>
#include <sceneflow/sceneflow.hpp>

// Declared here, so that this can be checked where Emscripten is not installed.
extern "C" std::uintptr_t emscripten_stack_get_base();
extern "C" std::uintptr_t emscripten_stack_get_end();

struct Game {};

struct Load : sceneflow::Command<Game> {
  sceneflow::Task run() override {
    const int level = co_await offload(sceneflow::executor(*this), [] { return 7; });
    throw std::runtime_error{"no level " + std::to_string(level)};
  }
};

int main() {
  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, game};
  machine.apply_state<Load>();
  loop.run();
  std::cout << "fault: " << machine.outcome()->reason() << '\n'
            << "stack: " << emscripten_stack_get_base() - emscripten_stack_get_end() << '\n';
}

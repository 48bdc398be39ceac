// Every command and coroutine frame lies in the game's memory, and none comes from the heap.

#include <array>
#include <cstddef>
#include <functional>
#include <memory_resource>

#include "../game.hpp"

namespace {

using sceneflow::Context, sceneflow::Task;

std::array<std::byte, 1 << 20> arena;
int heap_allocations = 0;
int in_arena = 0;

void note(const void* address) {
  const std::less<const void*> before;
  if (!before(address, &arena.front()) && before(address, &arena.back())) ++in_arena;
}

sceneflow::Async<> helper(Context<Game>& self) {
  const int local = 0;
  co_await self.next_frame();
  note(&local);
}

struct Worker : sceneflow::Command<Game> {
  Task run() override {
    const std::array<std::byte, 3000> large_local{};
    co_await helper(*this);
    note(this);
    note(&large_local);
    co_return sceneflow::success();
  }
};

Task lambda_body(Context<Game>& self) {
  co_await helper(self);
  note(&self);
  co_return sceneflow::success();
}

}  // namespace

void* operator new(std::size_t size) {
  ++heap_allocations;
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

int main() {
  // [memory]
  std::pmr::monotonic_buffer_resource memory{arena.data(), arena.size(),
                                             std::pmr::null_memory_resource()};
  sceneflow::Loop loop{&memory};
  // [/memory]
  Game game;
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game};
  machine.start();

  const auto run_commands = [&](int count) {
    for (int i = 0; i < count; ++i) {
      machine.execute<Worker>();
      machine.execute([](Context<Game>& self) { return lambda_body(self); });
    }
    loop.advance(std::chrono::milliseconds{16});
  };
  run_commands(1);
  heap_allocations = 0;
  run_commands(100);
  require(in_arena == 101 * 5, "each command and frame lies in the arena");
  require(heap_allocations == 0, "200 more commands take nothing from the heap");
}

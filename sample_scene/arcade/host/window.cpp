// How an engine embeds Sceneflow. The engine keeps its own main loop, and in each frame it offers
// input, advances time, and draws what it finds.

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include <sceneflow/inspector.hpp>
#include <sceneflow/sceneflow.hpp>

#include "flow.hpp"
#include "host/bookmark.hpp"
#include "host/display.hpp"
#include "host/host.hpp"
#include "host/layout.hpp"
#include "host/sdl.hpp"
#include "screens/stack.hpp"

namespace arcade {
namespace {

class FrameClock {
 public:
  /// The time since the last call. A stall, as in a debugger, counts as one slow frame.
  std::chrono::duration<float> tick() {
    using namespace std::chrono_literals;
    std::this_thread::sleep_until(last_ + 4ms);  // in case nothing waits for the screen
    const auto before = std::exchange(last_, Clock::now());
    return std::min<Clock::duration>(last_ - before, 50ms);
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

SDL_Keycode key_pressed(const SDL_Event& event) {
  return event.type == SDL_KEYDOWN && event.key.repeat == 0 ? event.key.keysym.sym : SDLK_UNKNOWN;
}

/// What it means is up to the screens.
std::optional<Key> key_of(const SDL_Event& event) {
  const SDL_Keycode key = key_pressed(event);
  if (key == SDLK_UP || key == SDLK_w) return Key::up;
  if (key == SDLK_DOWN || key == SDLK_s) return Key::down;
  if (key == SDLK_RETURN || key == SDLK_KP_ENTER || key == SDLK_SPACE) return Key::accept;
  if (key == SDLK_ESCAPE || key == SDLK_p) return Key::back;
  if (event.type == SDL_MOUSEBUTTONDOWN && !ImGui::GetIO().WantCaptureMouse) return Key::click;
  return std::nullopt;
}

Vec held_steering() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto held = [keys](SDL_Scancode arrow, SDL_Scancode letter) {
    return keys[arrow] != 0 || keys[letter] != 0 ? 1.F : 0.F;
  };
  return {held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
          held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S) - held(SDL_SCANCODE_UP, SDL_SCANCODE_W)};
}

}  // namespace

sceneflow::Outcome play_in_window(Game& game, std::uint64_t seed) {
  Display display{Display::Target::window, window_size};
  FrameClock clock;

  // [main_loop]
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, make_flow(), game, {.seed = seed}};
  std::optional<sceneflow::Inspector> inspector{machine};
  bool inspecting = false;

  start_or_resume(machine, game.story);
  while (!machine.finished()) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      display.take(event);
      if (key_pressed(event) == SDLK_F1) inspecting = !inspecting;
      if (const auto key = key_of(event)) press(machine, *key);
      if (event.type == SDL_QUIT) {
        inspector.reset();  // or its pause would hold the machine back
        close_game(machine, game.story);
      }
    }
    game.steering = held_steering();

    const auto elapsed = clock.tick();
    loop.advance(elapsed);

    Vec area = display.begin_frame(elapsed.count());
    if (inspector && inspecting) area = draw_docked(*inspector, area);
    draw_game(game, machine, area);
    display.end_frame();
  }
  // [/main_loop]
  return *machine.outcome();
}

}  // namespace arcade

#include "screens/stack.hpp"

#include "screens/cross_fade.hpp"

namespace arcade {

using sceneflow::top_first;

// [input]
void press(const MachineRef& machine, Key key) {
  const bool taken = machine.each<Screen>(top_first, [key](Screen& screen, Standing standing) {
    return standing == Standing::active && screen.handle(key);
  });
  if (taken) return;
  if (key == Key::accept || key == Key::click) machine.send("accept");
  if (key == Key::back) machine.send("back");
}
// [/input]

Hints hints_of(const MachineRef& machine) {
  Hints hints;
  machine.each<Screen>(top_first, [&hints](const Screen& screen, Standing standing) {
    if (standing == Standing::active) hints = screen.hints();
    return !hints.empty();
  });
  return hints;
}

void draw_game(const Game& game, const MachineRef& machine, Vec area) {
  const Canvas window{game.sprites, in_seconds(machine.now())};
  const Canvas canvas = window.from((area - screen_size) * 0.5F);
  draw_stars(window, area);

  // [draw]
  float arrived = 1;
  machine.each<CrossFade>([&](const CrossFade& fade) { arrived = fade.progress; });
  machine.each<Screen>([&](const Screen& screen, Standing standing) {
    screen.draw(canvas.faded(standing == Standing::leaving ? 1 - arrived : arrived));
  });
  // [/draw]
  Hints hints = hints_of(machine);
  if (game.has_inspector) hints.push_back({"F1", "inspector"});
  draw_hints(canvas, hints);
}

}  // namespace arcade

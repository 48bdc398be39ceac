#pragma once

#include <string_view>

#include "view/canvas.hpp"

// The opening's stage, which is two screens wide.

namespace arcade {

struct Actor {
  std::string_view name;
  std::string_view sprite;
  Colour colour;
  float x = 0;
};

struct Set {
  float camera = 0;  // the x at the screen's left edge
  Actor pip{"PIP", "ship", colour::green, -80};
  Actor maw{"OLD MAW", "hunter", colour::violet, 1700};
  std::string_view gift;  // a sprite
  float gift_flown = 0;   // from 0 at Old Maw to 1 at Pip
};

struct Speech {
  const Actor* actor = nullptr;  // null while nobody speaks
  std::string_view line;
  float typed = 0;  // from 0 to 1
};

void draw_set(const Canvas& canvas, const Set& set);
void draw_speech(const Canvas& canvas, const Speech& speech);

}  // namespace arcade

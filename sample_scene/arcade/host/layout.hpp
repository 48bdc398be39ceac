#pragma once

#include <imgui.h>

#include <sceneflow/inspector.hpp>

#include "view/widgets.hpp"

namespace arcade {

inline constexpr float inspector_width = 440;
inline constexpr Vec window_size{screen_size.x + inspector_width, screen_size.y};

/// Draws the inspector down the right edge of `area`, and gives what is left for the game.
inline Vec draw_docked(sceneflow::Inspector& inspector, Vec area) {
  ImGui::SetNextWindowPos({area.x - inspector_width, 0});
  ImGui::SetNextWindowSize({inspector_width, area.y});
  inspector.draw();
  return area - Vec{inspector_width, 0};
}

}  // namespace arcade

#pragma once

#include <string_view>

#include "view/canvas.hpp"

// All the drawing that a platform must do. host/paint.cpp does it with Dear ImGui, and
// web/paint.cpp on a page's canvas. Places are whole pixels from the window's corner.

namespace arcade::paint {

void box(Vec from, Vec to, Colour colour);

/// One line, in which each letter takes `letter_size`.
void text(std::string_view line, Vec corner, Vec letter_size, Colour colour);

void begin_clip(Vec from, Vec to);
void end_clip();

}  // namespace arcade::paint

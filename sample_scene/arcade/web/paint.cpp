#include "view/paint.hpp"

#include <algorithm>

#include "web/page.hpp"

namespace arcade::paint {

void box(Vec from, Vec to, Colour colour) {
  page_box(from.x, from.y, to.x - from.x, to.y - from.y, colour.rgb,
           std::clamp(colour.alpha, 0.F, 1.F));
}

void text(std::string_view line, Vec corner, Vec letter_size, Colour colour) {
  page_text(line.data(), line.size(), corner.x, corner.y, letter_size.x, letter_size.y, colour.rgb,
            std::clamp(colour.alpha, 0.F, 1.F));
}

void begin_clip(Vec from, Vec to) { page_begin_clip(from.x, from.y, to.x - from.x, to.y - from.y); }
void end_clip() { page_end_clip(); }

}  // namespace arcade::paint

// Paints behind ImGui's windows, in its current frame.

#include "view/paint.hpp"

#include <algorithm>

#include <imgui.h>

namespace arcade::paint {
namespace {

ImU32 packed(Colour colour) {
  const auto alpha = static_cast<ImU32>(std::clamp(colour.alpha, 0.F, 1.F) * 255);
  return IM_COL32(colour.rgb >> 16U, (colour.rgb >> 8U) & 255U, colour.rgb & 255U, alpha);
}

ImDrawList& list() { return *ImGui::GetBackgroundDrawList(); }

}  // namespace

void box(Vec from, Vec to, Colour colour) {
  list().AddRectFilled({from.x, from.y}, {to.x, to.y}, packed(colour));
}

void text(std::string_view line, Vec corner, Vec letter_size, Colour colour) {
  list().AddText(ImGui::GetFont(), letter_size.y, {corner.x, corner.y}, packed(colour), line.data(),
                 line.data() + line.size());
}

void begin_clip(Vec from, Vec to) { list().PushClipRect({from.x, from.y}, {to.x, to.y}); }
void end_clip() { list().PopClipRect(); }

}  // namespace arcade::paint

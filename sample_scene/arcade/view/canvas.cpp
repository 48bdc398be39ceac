#include "view/canvas.hpp"

#include <algorithm>
#include <numbers>

#include <imgui.h>

namespace arcade {
namespace {

ImU32 packed(Colour colour) {
  const auto alpha = static_cast<ImU32>(std::clamp(colour.alpha, 0.F, 1.F) * 255);
  return IM_COL32(colour.rgb >> 16U, (colour.rgb >> 8U) & 255U, colour.rgb & 255U, alpha);
}

ImVec2 snapped(Vec at) { return {std::floor(at.x), std::floor(at.y)}; }

}  // namespace

Canvas::Canvas(float time) : list_(ImGui::GetBackgroundDrawList()), time_(time) {}

Canvas Canvas::from(Vec origin) const {
  Canvas moved = *this;
  moved.origin_ = origin_ + origin;
  return moved;
}

void Canvas::box(Vec corner, Vec size, Colour colour) const {
  list_->AddRectFilled(snapped(origin_ + corner), snapped(origin_ + corner + size), packed(colour));
}

void Canvas::outline(Vec corner, Vec size, float width, Colour colour) const {
  box(corner - Vec{width, width}, {size.x + 2 * width, width}, colour);
  box(corner + Vec{-width, size.y}, {size.x + 2 * width, width}, colour);
  box(corner - Vec{width, 0}, {width, size.y}, colour);
  box(corner + Vec{size.x, 0}, {width, size.y}, colour);
}

void Canvas::bar(Vec corner, Vec size, float filled, Colour colour) const {
  box(corner, size, colour::grid);
  box(corner, {size.x * std::clamp(filled, 0.F, 1.F), size.y}, colour);
}

void Canvas::dot(Vec centre, float size, Colour colour) const {
  box(centre - Vec{size, size} * 0.5F, {size, size}, colour);
}

void Canvas::ring(Vec centre, float radius, float turn, Colour colour) const {
  for (int i = 0; i < 12; ++i) {
    const float angle = turn + static_cast<float>(i) * std::numbers::pi_v<float> / 6;
    dot(centre + from_angle(angle) * radius, 3, colour);
  }
}

void Canvas::sprite(const Sprite& sprite, Vec centre, float zoom, float alpha) const {
  const Vec corner = centre - sprite.size * (zoom / 2);
  for (const Sprite::Pixel& pixel : sprite.pixels) {
    box(corner + pixel.at * zoom, {zoom, zoom}, {pixel.rgb, alpha});
  }
}

void Canvas::text(std::string_view text, Vec at, float zoom, Colour colour, Align align) const {
  if (text.empty()) return;
  const float before = text_width(text, zoom) * static_cast<float>(align) / 2;
  const Vec corner = origin_ + at - Vec{before, letter.y * zoom / 2};
  list_->AddText(ImGui::GetFont(), letter.y * zoom, snapped(corner), packed(colour), text.data(),
                 text.data() + text.size());
}

void Canvas::paragraph(std::string_view text, Vec at, float zoom, Colour colour,
                       std::size_t columns, int rows) const {
  for (; rows > 0 && !text.empty(); --rows) {
    std::size_t size = text.size();
    if (size > columns) size = std::min(text.find_last_of(" /", columns - 1), columns - 1) + 1;
    this->text(text.substr(0, size), at, zoom, colour);
    text.remove_prefix(size);
    at.y += (letter.y + 2) * zoom;
  }
}

}  // namespace arcade

#include "view/canvas.hpp"

#include <algorithm>
#include <numbers>

#include "view/paint.hpp"

namespace arcade {
namespace {

Vec snapped(Vec at) { return {std::floor(at.x), std::floor(at.y)}; }

}  // namespace

Canvas::Canvas(const Sprites& sprites, float time) : sprites_(&sprites), time_(time) {}

Canvas Canvas::from(Vec origin) const {
  Canvas moved = *this;
  moved.origin_ = origin_ + origin;
  return moved;
}

Canvas Canvas::faded(float factor) const {
  Canvas fainter = *this;
  fainter.alpha_ *= std::clamp(factor, 0.F, 1.F);
  return fainter;
}

void Canvas::clip(Vec corner, Vec size, const std::function<void()>& draw) const {
  paint::begin_clip(snapped(origin_ + corner), snapped(origin_ + corner + size));
  draw();
  paint::end_clip();
}

void Canvas::box(Vec corner, Vec size, Colour colour) const {
  paint::box(snapped(origin_ + corner), snapped(origin_ + corner + size), colour.faded(alpha_));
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

void Canvas::sprite(std::string_view name, Vec centre, float zoom) const {
  const auto found = sprites_->find(name);
  if (found == sprites_->end()) return;
  const Sprite& sprite = found->second;
  const Vec corner = centre - sprite.size * (zoom / 2);
  for (const Sprite::Pixel& pixel : sprite.pixels) {
    box(corner + pixel.at * zoom, {zoom, zoom}, {pixel.rgb});
  }
}

void Canvas::text(std::string_view text, Vec at, float zoom, Colour colour, Align align) const {
  if (text.empty()) return;
  const float before = text_width(text, zoom) * static_cast<float>(align) / 2;
  const Vec corner = origin_ + at - Vec{before, letter.y * zoom / 2};
  paint::text(text, snapped(corner), letter * zoom, colour.faded(alpha_));
}

void Canvas::paragraph(std::string_view text, Vec at, float zoom, Colour colour,
                       std::size_t columns, int rows, float shown) const {
  auto left = static_cast<std::size_t>(shown * static_cast<float>(text.size()));
  for (; rows > 0 && !text.empty(); --rows) {
    std::size_t size = text.size();
    if (size > columns) size = std::min(text.find_last_of(" /", columns - 1), columns - 1) + 1;
    const std::string_view row = text.substr(0, size);
    this->text(row.substr(0, left), at - Vec{text_width(row, zoom) / 2, 0}, zoom, colour,
               Align::left);
    left -= std::min(left, size);
    text.remove_prefix(size);
    at.y += (letter.y + 2) * zoom;
  }
}

}  // namespace arcade

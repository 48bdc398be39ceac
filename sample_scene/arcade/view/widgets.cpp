#include "view/widgets.hpp"

#include <sceneflow/random.hpp>

namespace arcade {

void draw_stars(const Canvas& canvas, Vec area) {
  canvas.box({}, area, colour::night);
  sceneflow::Random random;  // the same stars each frame
  const auto next = [&random] { return static_cast<float>(random.unit()); };
  for (int star = 0; star < 110; ++star) {
    const float nearness = next();
    const Vec at{next() * area.x,
                 std::fmod(next() * area.y + canvas.time() * 22 * nearness, area.y)};
    canvas.dot(at, nearness > 0.8F ? 3 : 2, colour::grey.faded(0.1F + 0.35F * nearness));
  }
}

void draw_hints(const Canvas& canvas, const Hints& hints) {
  const auto width = [](const Hint& hint) {
    return text_width(hint.key, 2) + text_width(hint.effect, 2) + 46;
  };
  Vec at{middle + 10, 648};
  for (const Hint& hint : hints) at.x -= width(hint) / 2;
  for (const Hint& hint : hints) {
    const float cap_width = text_width(hint.key, 2) + 16;
    canvas.box(at - Vec{0, 15}, {cap_width, 30}, colour::frame);
    canvas.text(hint.key, at + Vec{8, 0}, 2, colour::white, Align::left);
    canvas.text(hint.effect, at + Vec{cap_width + 10, 0}, 2, colour::grey, Align::left);
    at.x += width(hint);
  }
}

void draw_heading(const Canvas& canvas, std::string_view text, float y, float zoom, Colour colour) {
  for (const float x : {middle - zoom / 2, middle}) {  // twice makes it bold
    canvas.text(text, {x, y + zoom / 2}, zoom, colour.faded(0.15F));
    canvas.text(text, {x, y}, zoom, colour);
  }
}

void draw_item(const Canvas& canvas, std::string_view label, float y, bool chosen) {
  if (chosen) canvas.box({middle - 160, y - 16}, {320, 34}, colour::frame);
  canvas.text(label, {middle, y}, 2, chosen ? colour::white : colour::grey);
}

void draw_panel(const Canvas& canvas, Vec size, Colour colour) {
  const Vec corner = Vec{middle, 352} - size * 0.5F;
  canvas.box({}, screen_size, colour::night.faded(0.45F));
  canvas.box(corner, size, colour::night);
  canvas.outline(corner, size, 3, colour);
}

void draw_notice(const Canvas& canvas, std::string_view heading, Colour colour,
                 std::string_view line) {
  draw_panel(canvas, {500, 180}, colour);
  draw_heading(canvas, heading, 326, 5, colour);
  canvas.text(line, {middle, 396}, 2, colour::grey);
}

}  // namespace arcade

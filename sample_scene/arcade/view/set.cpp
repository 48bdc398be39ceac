#include "view/set.hpp"

#include <numbers>

#include "view/widgets.hpp"

namespace arcade {
namespace {

constexpr float ground = 390;
constexpr float flight = 200;  // the height at which the actors hover

/// A ridge that goes by more slowly than the actors, the further off it is.
void draw_ridge(const Canvas& canvas, float scrolled, float height, Colour colour) {
  constexpr float width = 16;
  const int first = static_cast<int>(scrolled / width);
  for (int column = first; column <= first + static_cast<int>(screen_size.x / width); ++column) {
    const float x = static_cast<float>(column) * width;
    const float swell = 0.6F + 0.25F * std::sin(x / 90 + height) + 0.15F * std::sin(x / 37);
    const float top = 8 * std::round(height * swell / 8);
    canvas.box({x - scrolled, ground - top}, {width, top}, colour);
  }
}

void draw_hoard(const Canvas& canvas, Vec foot) {
  for (int row = 0; row < 5; ++row) {
    for (int coin = row - 4; coin <= 4 - row; coin += 2) {
      const Vec offset{17 * static_cast<float>(coin), -16 - 24 * static_cast<float>(row)};
      canvas.sprite("coin", foot + offset, 4);
    }
  }
}

}  // namespace

void draw_set(const Canvas& canvas, const Set& set) {
  canvas.clip({20, 20}, {screen_size.x - 40, ground}, [&] {
    draw_ridge(canvas, set.camera * 0.3F, 170, colour::floor);
    draw_ridge(canvas, set.camera * 0.6F, 90, colour::grid);
    canvas.box({0, ground}, {screen_size.x, 20}, colour::frame);

    const Canvas stage = canvas.from({-set.camera, 0});
    draw_hoard(stage, {1470, ground});
    stage.sprite(set.maw.sprite, {set.maw.x, flight + 5 * std::sin(2 * canvas.time())}, 12);
    stage.sprite(set.pip.sprite, {set.pip.x, flight + 7 * std::sin(3 * canvas.time())}, 7);
    if (set.gift_flown > 0) {
      const float arc =
          70 * set.gift_flown + 80 * std::sin(std::numbers::pi_v<float> * set.gift_flown);
      stage.sprite(set.gift, {std::lerp(set.maw.x, set.pip.x, set.gift_flown), flight - arc}, 5);
    }
  });
  canvas.outline({20, 20}, {screen_size.x - 40, ground}, 3, colour::frame);
}

void draw_speech(const Canvas& canvas, const Speech& speech) {
  if (speech.actor == nullptr) return;
  canvas.box({20, 430}, {760, 180}, colour::night);
  canvas.outline({20, 430}, {760, 180}, 3, speech.actor->colour);
  canvas.text(speech.actor->name, {middle, 456}, 2, speech.actor->colour);
  canvas.paragraph(speech.line, {middle, 494}, 2, colour::white, 48, 3, speech.typed);
}

}  // namespace arcade

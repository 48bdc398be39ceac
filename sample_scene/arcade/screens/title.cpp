#include "screens/title.hpp"

#include <array>

namespace arcade {
namespace {

struct Poster : Screen {
  explicit Poster(int best_score) : best(best_score) {}

  void draw(const Canvas& canvas) const override {
    canvas.sprite("ship", {middle, 82 + 7 * std::sin(2 * canvas.time())}, 8);
    draw_heading(canvas, "STAR PURSE", 190, 9, colour::gold);
    canvas.text("Sixty seconds. Three lives. Get rich.", {middle, 266}, 2, colour::white);
    if (best > 0) {
      canvas.text("BEST " + std::to_string(best), {780, 30}, 2, colour::grey, Align::right);
    }

    constexpr std::array<std::array<std::string_view, 2>, 4> legend{
        {{"coin", "collect"}, {"clock", "slow time"}, {"mine", "dodge"}, {"hunter", "outrun"}}};
    float x = middle - 240;
    for (const auto& [sprite, advice] : legend) {
      canvas.sprite(sprite, {x, 346 + 3 * std::sin(3 * canvas.time() + x)}, 4);
      canvas.text(advice, {x, 396}, 2, colour::grey);
      x += 160;
    }
  }

  int best;
};

}  // namespace

Task Title::run() {
  provide<Poster>(controller().best);
  return until_quit("Leave the game?");
}

void Title::draw(const Canvas& canvas) const { draw_items(canvas, 484); }

bool Title::handle(Key key) {
  if (key != Key::back) return Menu::handle(key);
  send("quit");
  return true;
}

std::vector<Menu::Item> Title::items() const {
  return {{"Play", "play"}, {"Watch the opening", "watch"}, {"Leave", "quit"}};
}

}  // namespace arcade

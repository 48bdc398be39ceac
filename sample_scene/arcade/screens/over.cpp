#include "screens/over.hpp"

#include "rules/best_score.hpp"

namespace arcade {
namespace {

struct Scoreboard : Screen {
  explicit Scoreboard(const Game& shown) : game(shown) {}

  void draw(const Canvas& canvas) const override {
    const World& world = game.world;
    draw_heading(canvas, "GAME OVER", 130, 6, colour::white);
    draw_heading(canvas, std::to_string(world.score), 270, 11, colour::gold);
    canvas.text(std::to_string(world.coins) + (world.coins == 1 ? " coin in " : " coins in ") +
                    std::to_string(std::lround(world.time)) + " s",
                {middle, 365}, 2, colour::grey);
    canvas.text(game.new_best ? "NEW BEST!" : "BEST " + std::to_string(game.best), {middle, 440}, 3,
                game.new_best ? colour::green : colour::white);
  }

  const Game& game;
};

}  // namespace

void ShowScore::on_start() {
  provide<Scoreboard>(controller());
  finish(success());
}

Task SaveBest::run() {
  Game& game = controller();
  const int best = game.best;
  if (best <= game.saved_best) co_return success();

  const auto write = [file = game.best_file, best] { return write_best(file, best); };
  Outcome outcome = co_await offload(game.workers, write);
  if (outcome.ok()) game.saved_best = best;
  co_return outcome;
}

void SaveBest::draw(const Canvas& canvas) const {
  canvas.text("Saving...", {middle, 500}, 2, colour::grey);
}

void Results::draw(const Canvas& canvas) const {
  canvas.paragraph(controller().problem, {middle, 500}, 2, colour::red, 50, 4);
}

}  // namespace arcade

#include "screens/loading.hpp"

#include <algorithm>

#include "rules/best_score.hpp"

namespace arcade {

void ReadFiles::on_start() {
  Game& game = controller();
  game.problem.clear();
  game.saved_best = read_best(game.best_file);
  game.best = std::max(game.best, game.saved_best);

  Outcome read = read_sprites(game.asset_folder / "sprites.txt");
  if (read.ok()) game.sprites = *read.take<Sprites>();
  finish(read);
}

Task LoadLevel::run() {
  auto& bar = provide<ProgressBar>();
  for (;; ++bar.attempt) {
    Outcome level = co_await with_timeout(30s, load(bar.progress));
    if (level.code() == sceneflow::Errc::timed_out) {
      co_return fault(level.code(), "the level did not load within 30 s");
    }
    if (level.ok() || bar.attempt == 3) co_return level;
    co_await wait(250ms);
  }
}

// [progress]
Task LoadLevel::load(std::shared_ptr<Progress> progress) {
  const Game& game = controller();
  const LevelSource source{game.asset_folder, game.galaxy_stars, random()()};
  const auto work = [source, progress](sceneflow::StopToken stop) {  // it owns all that it touches
    return load_level(source, [&](float done) {
      progress->store(done);  // a std::atomic<float>, which the bar reads when it is drawn
      return !stop.stop_requested();
    });
  };
  co_return co_await offload(game.workers, work);
}
// [/progress]

void ProgressBar::draw(const Canvas& canvas) const {
  const float done = progress->load();
  draw_heading(canvas, "LOADING", 230, 6, colour::white);
  canvas.sprite("ship", {180 + 440 * done, 326}, 3);
  canvas.bar({180, 356}, {440, 24}, done, colour::green);
  canvas.text(std::to_string(std::lround(100 * done)) + "%", {middle, 416}, 2, colour::grey);
  if (attempt > 1) {
    canvas.text("attempt " + std::to_string(attempt), {middle, 456}, 2, colour::gold);
  }
}

void Failed::draw(const Canvas& canvas) const {
  draw_heading(canvas, "SOMETHING WENT WRONG", 230, 4, colour::red);
  canvas.paragraph(controller().problem, {middle, 320}, 2, colour::white, 50, 9);
}

}  // namespace arcade

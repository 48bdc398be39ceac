#pragma once

#include "rules/best_score.hpp"
#include "stages/stage.hpp"

namespace arcade {

inline const auto keep_best = named("keep best", [](Game& game) {
  game.new_best = game.world.score > game.best;
  if (game.new_best) game.best = game.world.score;
});

/// Writes a best score that is not yet on disk, while the frames go on.
struct SaveBest : Command {
  Task run() override {
    Game& game = controller();
    const int best = game.best;
    if (best <= game.saved_best) co_return success();

    const auto write = [file = game.best_file, best] { return write_best(file, best); };
    Outcome outcome = co_await offload(game.workers, write);
    if (outcome.ok()) game.saved_best = best;
    co_return outcome;
  }
};

}  // namespace arcade

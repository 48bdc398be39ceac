#pragma once

#include "screens/screen.hpp"

namespace arcade {

/// Provides the scenery that shows the last round's score.
struct ShowScore : Command {
  void on_start() override;
};

/// Writes a best score that is not yet on disk, while the frames go on.
struct SaveBest : Command, Screen {
  Task run() override;
  void draw(const Canvas& canvas) const override;
};

struct Results : Command, Screen {
  void draw(const Canvas& canvas) const override;
  [[nodiscard]] Hints hints() const override { return {{"Enter", "play again"}, {"Esc", "title"}}; }
};

inline const auto keep_best = named("keep best", [](Game& game) {
  game.new_best = game.world.score > game.best;
  if (game.new_best) game.best = game.world.score;
});

}  // namespace arcade

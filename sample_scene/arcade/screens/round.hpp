#pragma once

#include <utility>

#include "rules/level.hpp"
#include "screens/screen.hpp"

namespace arcade {

struct ClockTaken {
  static constexpr auto event_name = "clock.taken";
};

/// The scenery of a round: all but the enemies, which draw themselves. It owns the level.
struct Arena : Screen {
  Arena(const Game& shown, Level loaded) : game(shown), level(std::move(loaded)) {}

  void draw(const Canvas& canvas) const override;

  const Game& game;
  Level level;
};

/// Provides the arena, with the level that the loading screen has made.
struct OpenArena : Command {
  Task run() override;
};

struct Countdown : Command, Screen {
  Task run() override;
  void draw(const Canvas& canvas) const override;
  [[nodiscard]] Hints hints() const override { return {{"Arrows/WASD", "steer"}}; }

  int count = 3;
  std::string tip;
};

/// Succeeds when the last life is lost. What it has spawned stands still under the pause menu, and
/// ends with it.
struct Play : Command, Screen {
  Task run() override;
  void on_update(Duration elapsed) override;
  void draw(const Canvas& /*canvas*/) const override {}  // the arena shows it all
  [[nodiscard]] Hints hints() const override {
    return {{"Arrows/WASD", "steer"}, {"Esc", "pause"}};
  }
};

/// Lets the last sparks fly.
struct Outro : Command, Screen {
  Task run() override;
  void on_update(Duration elapsed) override;
  void draw(const Canvas& canvas) const override;
};

inline const auto begin_round = named("begin round", [](Game& game) {
  game.world = {};
  game.world.lives += game.story.spare_lives;
  game.world.score += game.story.head_start;
  game.problem.clear();
});

inline const auto award_bonus = named("award bonus", [](Game& game) { pay_bonus(game.world); });

}  // namespace arcade

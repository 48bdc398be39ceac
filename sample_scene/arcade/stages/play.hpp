#pragma once

#include "stages/stage.hpp"

namespace arcade {

struct ShipHit {
  static constexpr auto event_name = "ship.hit";
};

struct ClockTaken {
  static constexpr auto event_name = "clock.taken";
};

struct Countdown : Command {
  Task run() override;
};

/// Succeeds when the last life is lost. What it has spawned stands still under the pause menu, and
/// ends with it.
struct Play : Command {
  Task run() override;
  void on_update(Duration elapsed) override;
};

/// Lets the last sparks fly.
struct Outro : Command {
  Task run() override;
  void on_update(Duration elapsed) override;
};

inline const auto begin_round = named("begin round", [](Game& game) {
  game.world = {};
  game.problem.clear();
});

inline const auto award_bonus = named("award bonus", [](Game& game) { pay_bonus(game.world); });

}  // namespace arcade

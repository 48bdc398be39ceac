#pragma once

#include "stages/stage.hpp"

namespace arcade {

/// Loads the assets side by side. Its fault names the file that is missing, wrong or late.
struct Initialize : Command {
  Task run() override;
};

inline const auto note_problem = named("note problem", [](Game& game, const Cause& cause) {
  if (const Outcome* outcome = cause.outcome()) game.problem = outcome->reason();
});

}  // namespace arcade

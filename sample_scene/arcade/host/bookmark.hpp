#pragma once

#include <sceneflow/state_machine.hpp>

#include "game.hpp"

// Quitting in the middle of the opening, and going on from there at the next start.

namespace arcade {

/// Starts the machine, at the story's bookmark if there is one. One that cannot be used is named on
/// standard error, and the opening starts over.
void start_or_resume(sceneflow::StateMachine<Game>& machine, const Story& story);

/// Sends "close", after it has put a bookmark in the story if the opening is under way.
void close_game(sceneflow::StateMachine<Game>& machine, Story& story);

}  // namespace arcade

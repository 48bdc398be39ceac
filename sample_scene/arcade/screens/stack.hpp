#pragma once

#include "screens/screen.hpp"

// All that a main loop does with screens. None of it knows which screens there are.

namespace arcade {

/// Offers a key to the active screens, from the top. One that none takes goes to the flow.
void press(const MachineRef& machine, Key key);

/// Those of the topmost active screen that has any.
Hints hints_of(const MachineRef& machine);

/// Draws all screens in the middle of `area`, from the bottom. It changes nothing.
void draw_game(const Game& game, const MachineRef& machine, Vec area);

/// The topmost active command or resource that is a `T`, or null. Do not keep it past this frame.
template <class T>
T* topmost(const MachineRef& machine) {
  T* found = nullptr;
  machine.each<T>(sceneflow::top_first, [&found](T& candidate, Standing standing) {
    if (standing == Standing::active) found = &candidate;
    return found != nullptr;
  });
  return found;
}

}  // namespace arcade

#include "host/bookmark.hpp"

#include <iostream>

#include <sceneflow/saves.hpp>

#include "screens/opening.hpp"
#include "screens/stack.hpp"

namespace arcade {

void start_or_resume(sceneflow::StateMachine<Game>& machine, const Story& story) {
  if (!story.bookmark.empty()) {
    const auto snapshot = sceneflow::parse_snapshot(story.bookmark, "the bookmark");
    sceneflow::Result<void> restored = snapshot;
    if (snapshot) restored = machine.restore(snapshot.value());
    if (restored) return;
    std::cerr << "arcade: " << restored.message() << '\n';
  }
  machine.start();
}

void close_game(sceneflow::StateMachine<Game>& machine, Story& story) {
  if (topmost<Opening>(machine) != nullptr) {
    story.bookmark = sceneflow::to_json(machine.snapshot().value()).value();
  }
  machine.send("close");
}

}  // namespace arcade

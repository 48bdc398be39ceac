#pragma once

#include <string>

#include <sceneflow/registry.hpp>
#include <sceneflow/sceneflow.hpp>

namespace castle {

struct Player {
  std::string sees;
};

/// Every room of the map. One with an `ending` ends the game.
class Room : public sceneflow::Command<Player> {
 public:
  explicit Room(const sceneflow::Args& args)
      : text_(args.get<std::string>("text")), ending_(args.get("ending", "")) {}

  // This also runs when a save is loaded, and when the room's text has been edited.
  void on_start() override {
    controller().sees = text_;
    if (ending_.empty()) return;
    controller().sees += "\n\n" + ending_;
    finish(sceneflow::success());
  }

 private:
  std::string text_;
  std::string ending_;
};

inline sceneflow::Registry<Player> make_registry() {
  sceneflow::Registry<Player> registry;
  registry.command<Room>("Room");
  return registry;
}

}  // namespace castle

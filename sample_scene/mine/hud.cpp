// The machine's observers tell the HUD of stages and commands, and the game's own signal tells it
// of the gold. It polls nothing.

#include "hud.hpp"

#include <sceneflow/observers.hpp>

namespace mine {

Hud::Hud(const sceneflow::MachineRef& machine, Mine& mine) {
  using sceneflow::RunStatus;
  // [hud]
  const auto follow = [this](auto& signal, auto slot) {
    connections_.emplace_back(signal.connect(slot));
  };
  sceneflow::Observers& scene = machine.observers();
  follow(scene.entered, [this](std::string_view state) { stage_ = state; });
  follow(scene.finished, [this](RunStatus) { stage_ = "Daylight"; });
  follow(scene.command_started, [this](std::string_view command) {
    if (command == "Blast") ++fuses_;
  });
  follow(scene.command_stopped, [this](std::string_view command, RunStatus) {
    if (command == "Blast") --fuses_;
  });
  follow(mine.gold_changed, [this](int gold) { gold_ = gold; });
  // [/hud]
}

std::string Hud::text() const {
  return stage_ + " | gold " + std::to_string(gold_) + (fuses_ > 0 ? " | a fuse is burning" : "");
}

}  // namespace mine

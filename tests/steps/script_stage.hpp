#pragma once

#include <charconv>

#include <sceneflow/saves.hpp>
#include <sceneflow/screens.hpp>
#include <sceneflow/scripts.hpp>

#include "support/stage.hpp"

namespace stage {

inline constexpr Duration frame{16'666'667};

struct Loot {
  static constexpr auto event_name = "loot";
  int gold = 0;

  [[nodiscard]] std::string to_text() const { return std::to_string(gold); }
  static std::optional<Loot> from_text(std::string_view text) {
    Loot loot;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), loot.gold);
    return read.ec == std::errc{} ? std::optional{loot} : std::nullopt;
  }
};

/// A step that notes a line with the machine's time.
inline auto effect(Self& self, const char* line) {
  return step(self, line, [&self, line] { stamp(self, line); });
}

/// A stage whose machine can be saved, and taken up by a new one.
class ScriptStage : public Stage {
 protected:
  /// Runs a lambda as the state "scene", and notes how it ends.
  template <class F>
  void play(F script) {
    FlowBuilder<Game> scene;
    finish(scene, scene.state("scene", std::move(script)));
  }

  template <class S>
  void play() {
    FlowBuilder<Game> scene;
    finish(scene, scene.state<S>("scene"));
  }

  void begin(const FlowBuilder<Game>& scene) {
    flow = scene.build().value();
    machine = std::make_unique<StateMachine<Game>>(*loop, *flow, game);
    machine->start();
  }

  std::string json() { return to_json(machine->snapshot().value()).value(); }

  /// Goes on in a new machine. What the old one notes as it ends is dropped.
  void load(const std::string& text) {
    const Game kept = game;
    machine = std::make_unique<StateMachine<Game>>(*loop, *flow, game);
    game = kept;
    const Result<void> restored = machine->restore(parse_snapshot(text).value());
    ASSERT_TRUE(restored) << restored.message();
  }

  void checkpoint() { load(json()); }

  /// Saves and restores after each tenth of a second.
  void advance_with_checkpoints(Duration time) {
    for (Duration passed{}; passed < time; passed += 100ms) {
      loop->advance(100ms);
      checkpoint();
    }
  }

  std::optional<Flow<Game>> flow;

 private:
  void finish(FlowBuilder<Game>& scene, const StateBuilder<Game>& state) {
    const auto note = [](Game& noted, const Outcome& outcome) { noted.note(text(outcome)); };
    state.on("escape").skip().on<Hit>().stay().on<Loot>().stay().on<Ping>().stay();
    state.on_success().act(note).to("done").on_fault().act(note).to("done");
    scene.state("done").on("end").to("end");
    scene.state("end").final();
    begin(scene);
  }
};

}  // namespace stage

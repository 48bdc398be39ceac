#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <sceneflow/files.hpp>
#include <sceneflow/sceneflow.hpp>

// The game of flows/scene.yaml and flows/everything.yaml. All of it writes to one log.

namespace arena {

using namespace std::chrono_literals;
using sceneflow::Args;
using sceneflow::Command;
using sceneflow::Task;

struct Game {
  int health = 2;
  bool at_exit = false;
  std::vector<std::string> log;
};

struct Hit {
  static constexpr auto event_name = "hit";
  int damage = 1;
};

struct Initialize : Command<Game> {
  Task run() override {
    co_await wait(500ms);
    co_return sceneflow::success();
  }
};

// [command]
struct Play : Command<Game> {
  explicit Play(const Args& args) : lives(args.get<int>("lives", 3)) {}
  Task run() override;
  int lives;
};
// [/command]

inline Task Play::run() {
  controller().log.push_back("play with " + std::to_string(lives));
  co_await next("goal");
  co_return sceneflow::success();
}

struct Music : Command<Game> {
  explicit Music(const Args& args) : track(args.get("track", "silence")) {}
  void on_start() override { controller().log.push_back("music " + track); }
  void on_stop(sceneflow::RunStatus /*status*/) override { controller().log.emplace_back("hush"); }
  std::string track;
};

inline Task fade_out(sceneflow::Context<Game>& self, const Args& args) {
  co_await self.wait(args.get("length", 300ms));
  co_return sceneflow::success();
}

inline bool is_dead(const Game& game) { return game.health <= 0; }
inline bool sees_exit(const Game& game) { return game.at_exit; }
inline void show_hud(Game& game) { game.log.emplace_back("hud"); }

inline void flash(Game& game, const sceneflow::Cause& cause) {
  if (const Hit* hit = cause.event<Hit>()) game.health -= hit->damage;
  game.log.emplace_back("flash");
}

inline sceneflow::Registry<Game> make_registry() {
  // [registry]
  sceneflow::Registry<Game> registry;
  registry.command<Initialize>("Initialize").command<Play>("Play").command<Music>("Music");
  registry.command("FadeOut", fade_out).event<Hit>();
  registry.guard("is_dead", is_dead).guard("sees_exit", sees_exit);
  registry.action("show_hud", show_hud).action("flash", flash);
  // [/registry]
  registry.score("pride", [](Game& game) { return game.health; });
  registry.score("despair", [](Game&) { return 1.5; });
  return registry;
}

}  // namespace arena

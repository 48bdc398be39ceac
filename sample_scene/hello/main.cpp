// [hello]
#include <iostream>

#include <sceneflow/sceneflow.hpp>

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task, sceneflow::success, sceneflow::fault;

struct Game {  // your own type, which every command can reach
  int score = 0;
  bool assets_ok = true;
};

struct PlayerDied {
  static constexpr auto event_name = "player.died";
};

struct Initialize : Command<Game> {
  Task run() override {
    co_await wait(500ms);
    if (!controller().assets_ok) co_return fault("assets are missing");
    co_return success();
  }
};

struct UpdateScore : Command<Game> {
  Task run() override {
    while (true) {
      co_await wait(1s);
      ++controller().score;
    }
  }
};

struct Play : Command<Game> {
  Task run() override {
    spawn<UpdateScore>();  // lives no longer than Play
    co_await next<PlayerDied>();
    co_return success();
  }
};

struct Over : Command<Game> {
  void on_start() override { finish(success()); }  // a plain hook will do, too
};

int main() {
  sceneflow::FlowBuilder<Game> scene;
  scene.state<Initialize>("initialize").on_success("play").on_fault("over");
  scene.state<Play>("play").then("over");
  scene.state<Over>("over").final();

  Game game;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Game> machine{loop, scene.build().value(), game};
  machine.start();
  loop.advance(3500ms);        // once a frame in a game; here, one long leap
  machine.send(PlayerDied{});  // ends Play, and the scoring with it

  std::cout << "score: " << game.score << '\n';  // score: 3
}
// [/hello]

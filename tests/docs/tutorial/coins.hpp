// [controller]
#pragma once

#include <sceneflow/sceneflow.hpp>

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task, sceneflow::success;

struct Game {
  int coins = 0;
  bool muted = false;
};

struct CoinsFound {
  static constexpr auto event_name = "coins.found";
  int count;
};
// [/controller]

// [commands]
struct Load : Command<Game> {
  Task run() override {
    co_await wait(1s);  // where a real game would await its loader
    co_return success();
  }
};

struct Collect : Command<Game> {
  explicit Collect(int coins) : goal(coins) {}

  Task run() override {
    while (controller().coins < goal) {
      const CoinsFound found = co_await next<CoinsFound>();
      controller().coins += found.count;
    }
    co_return success();
  }

  int goal;
};

struct PauseMenu : Command<Game> {
  void on_start() override { controller().muted = true; }
  void on_stop(sceneflow::RunStatus) override { controller().muted = false; }
};
// [/commands]

// [flow]
inline sceneflow::Flow<Game> make_flow() {
  sceneflow::FlowBuilder<Game> flow;
  flow.state<Load>("load").on_success("play").on_fault("lost");

  auto play = flow.state<Collect>("play", 3);
  play.on_success("won");
  play.after(10s).to("lost");
  play.on("pause").push("paused");

  auto paused = flow.state<PauseMenu>("paused");
  paused.on("pause").pop();
  paused.on("quit").to("lost");

  flow.state("won").final();
  flow.state("lost").final();
  return flow.build().value();
}
// [/flow]

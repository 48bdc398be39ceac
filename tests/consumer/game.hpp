#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include <sceneflow/sceneflow.hpp>

struct Game {
  int score = 0;
};

struct PlayerDied {
  static constexpr auto event_name = "player.died";
};

struct UpdateScore : sceneflow::Command<Game> {
  sceneflow::Task run() override {
    while (true) {
      co_await wait(std::chrono::seconds{1});
      ++controller().score;
    }
  }
};

struct Play : sceneflow::Command<Game> {
  sceneflow::Task run() override {
    spawn<UpdateScore>();
    co_await next<PlayerDied>();
    co_return sceneflow::success();
  }
};

inline sceneflow::Flow<Game> make_flow() {
  sceneflow::FlowBuilder<Game> flow;
  flow.state<Play>("play").then("over");
  flow.state("over").final();
  return flow.build().value();
}

/// For the programs that are built without a test framework.
inline void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not so: %s\n", claim);
  std::exit(1);
}

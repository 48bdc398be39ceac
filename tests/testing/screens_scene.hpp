#pragma once

#include <sceneflow/screens.hpp>
#include <sceneflow/scripts.hpp>
#include <sceneflow/testing.hpp>

// A game with a download, modals, a covered state and spawned flows, for the tests of the tools.

namespace screens_scene {

using namespace std::chrono_literals;
using namespace sceneflow;
using namespace sceneflow::testing;
using ::testing::AllOf, ::testing::Contains, ::testing::ElementsAre, ::testing::HasSubstr,
    ::testing::IsEmpty, ::testing::Not;

struct Game {
  int score = 0;
  int hooks = 0;
  std::optional<FlowHandle> enemy;
};

struct Enemy {
  int steps = 0;
};

using Self = Context<Game>;

/// It waits for the engine.
struct Download : Command<Game> {
  Task run() override {
    ++controller().hooks;
    const Completion<void> done = completion<void>();
    co_await done;
    co_return success();
  }
  void on_start() override { ++controller().hooks; }
  void on_update(Duration /*elapsed*/) override { ++controller().hooks; }
  void on_stop(RunStatus /*status*/) override { ++controller().hooks; }
  [[nodiscard]] std::string on_save() const override {
    return std::to_string(++controller().hooks);
  }
};

struct Shop : Command<Game> {
  explicit Shop(int given) : price(given) {}
  Task run() override {
    const Outcome prices = co_await spawn<Download>();
    if (!prices.ok()) co_return prices;
    controller().score -= price;
    co_return success();
  }
  int price;
};

struct Confirm : Command<Game> {
  Task run() override {
    const Winner answer = co_await any(next("yes"), next("no"));
    co_return answer.index == 0 ? success() : fault("no");
  }
};

struct Net : Command<Game> {
  Task run() override {
    listen("chat", [this] { ++controller().hooks; });
    co_await wait(7min);
    ++controller().score;
    co_return success();
  }
};

inline Flow<Game> make_dialog() {
  FlowBuilder<Game> dialog{"quit"};
  dialog.state("ask").on("yes").to("really").on("no").to("closed");
  dialog.state("really").on("sure").act([](Game& game) { game.score = -1; }).to("closed");
  dialog.state("closed").final();
  return dialog.build().value();
}

inline Task opens_a_flow(Self& self) {
  co_await self.next("menu");
  co_await modal<RunFlow<Game>>(self, make_dialog());
  co_return success();
}

inline Flow<Enemy> make_enemy() {
  FlowBuilder<Enemy> enemy{"bat"};
  enemy.state("sleep").after(3s).to("fly").on("noise").to("fly");
  enemy.state("fly").on("hit").to("dead");
  enemy.state("dead").final();
  return enemy.build().value();
}

inline Task spawns_bats(Self& self) {
  spawn_flow(self, make_enemy(), Enemy{});
  self.controller().enemy = spawn_flow(self, make_enemy(), Enemy{});
  co_await self.next("leave");
  co_return success();
}

/// "play" runs the command, and then the flow ends.
template <class Body>
Flow<Game> flow_of(Body body) {
  FlowBuilder<Game> scene;
  scene.state("play", body).then("end");
  scene.state("end").final();
  return scene.build().value();
}

inline Flow<Game> make_online() {
  FlowBuilder<Game> scene;
  scene.state<Net>("play").on_success("end").on("menu").keep_running().push("menu");
  scene.state("menu").on("back").pop();
  scene.state("end").final();
  return scene.build().value();
}

inline Explorer<Game> explorer_of(const Flow<Game>& flow) {
  return explore(flow, [] { return Game{}; }).runs(10).steps(12);
}

inline std::vector<std::string> told(const Report& report) {
  std::vector<std::string> texts;
  for (const Finding& each : report.findings()) texts.push_back(each.message + '\n' + each.script);
  return texts;
}

/// Without the times.
inline std::vector<std::string> trace_of(const AnyHarness& scene, std::size_t from = 0) {
  std::vector<std::string> lines;
  for (const std::string& line : std::span{scene.trace()}.subspan(from)) {
    lines.push_back(line.substr(11));
  }
  return lines;
}

}  // namespace screens_scene

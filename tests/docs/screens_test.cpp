// The examples of docs/screens.md, but for those from the arcade.

#include <list>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <sceneflow/sceneflow.hpp>
#include <sceneflow/screens.hpp>

namespace screens_page {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using ::testing::ElementsAre;

using Canvas = std::vector<std::string>;
using Input = std::string;

struct Game {
  int kills = 0;
};

// [roles]
struct Screen : Role<Screen> {
  virtual void draw(Canvas& canvas) = 0;
  virtual bool handle(const Input& /*input*/) { return false; }
};

struct PauseMenu : Command<Game>, Screen {
  void draw(Canvas& canvas) override { canvas.emplace_back("pause menu"); }
  bool handle(const Input& input) override {
    if (input == "escape") send("close");
    return true;
  }
};
// [/roles]

struct Label : Command<Game>, Screen {
  explicit Label(std::string shown) : text(std::move(shown)) {}
  void draw(Canvas& canvas) override { canvas.push_back(text); }
  std::string text;
};

struct ScreensPage : ::testing::Test {
  Canvas frame(const Input& input = "", Duration dt = 0s) {
    Canvas canvas;
    // [frame]
    machine.each<Screen>(top_first, [&](Screen& screen, Standing standing) {
      return standing == Standing::active && screen.handle(input);
    });
    loop.advance(dt);
    machine.each<Screen>([&](Screen& screen) { screen.draw(canvas); });
    // [/frame]
    return canvas;
  }

  void start() {
    machine = {loop, flow.build().value(), game};
    machine.start();
  }

  Game game;
  Loop loop;
  FlowBuilder<Game> flow;
  StateMachine<Game> machine{loop, game};
};

struct Match : Label {
  Match() : Label("match") {}
  void on_start() override {
    every(1s, [this] { ++controller().kills; });
  }
};

struct Logout : Command<Game> {
  Task run() override {
    co_await wait(1s);
    co_return success();
  }
};

TEST_F(ScreensPage, AMatchRunsOnUnderItsMenusAndLogsOutOnEveryWayOut) {
  // [stack]
  auto match = flow.state<Match>("match").exit_via<Logout>();
  match.on("menu").keep_running().push("menu");
  flow.state<PauseMenu>("menu").on("close").pop().on("options").push("options");
  flow.state("options").on("close").pop().on("resume").pop_to("match");
  flow.on("quit").to("title");  // logs out first
  // [/stack]
  flow.state("title");
  start();
  machine.send("menu");
  EXPECT_THAT(frame("", 2s), ElementsAre("match", "pause menu"));
  EXPECT_EQ(game.kills, 2);
  EXPECT_THAT(frame("escape"), ElementsAre("match"));

  for (const char* event : {"menu", "options"}) machine.send(event);
  EXPECT_THAT(machine.stack(), ElementsAre("match", "menu", "options"));
  for (const char* event : {"resume", "quit"}) machine.send(event);
  EXPECT_THAT(frame("", 999ms), ElementsAre("match"));
  frame("", 1ms);
  EXPECT_THAT(machine.stack(), ElementsAre("title"));
}

TEST_F(ScreensPage, AnOverlayInALaterRegionLiesOverEveryStack) {
  // [overlay]
  auto app = flow.parallel("app");
  auto screens = app.state("screens");
  screens.state<Match>("match").on("menu").push("menu");
  screens.state<PauseMenu>("menu").on("close").pop();

  auto overlay = app.state("overlay");
  overlay.state("hidden").on("console").to("console");
  overlay.state<Label>("console", "console").on("console").to("hidden");
  // [/overlay]
  start();
  for (const char* event : {"console", "menu"}) machine.send(event);
  EXPECT_THAT(frame(), ElementsAre("match", "pause menu", "console"));
}

// [fixed]
struct Body : Role<Body> {
  virtual void step(Duration length) = 0;
};

struct Physics : Command<Game> {
  void on_start() override {
    every(20ms, [this] { machine().each<Body>([](Body& body) { body.step(20ms); }); });
  }
};
// [/fixed]

struct Ball : Command<Game>, Body {
  void step(Duration length) override { flown += length; }
  Duration flown{};
};

TEST_F(ScreensPage, AFixedUpdateKeepsItsBeatAndStandsUnderAMenu) {
  flow.state<Ball>("level").with<Physics>().on("menu").push("menu");
  flow.state("menu").on("close").pop();
  start();
  loop.advance(110ms, 7ms);
  machine.send("menu");
  loop.advance(1s);
  Duration flown{};
  machine.each<Ball>([&](Ball& ball) { flown = ball.flown; });
  EXPECT_EQ(flown, 100ms);
}

struct Enemy {
  int health = 3;
};

Flow<Enemy> make_enemy_flow() {
  FlowBuilder<Enemy> enemy;
  enemy.state("alive").after(1s).act([](Enemy& self) { self.health = 0; }).to("dead");
  const auto die = [](Context<Enemy>& self) -> Task {
    send_up(self, "killed");
    co_return success();
  };
  enemy.state("dead", die).final();
  return enemy.build().value();
}

// [enemies]
struct Horde : Command<Game> {
  void on_start() override {
    spawn_flow(*this, flow, Enemy{});                 // owned, and freed when its flow ends
    spawn_flow(*this, flow, enemies.emplace_back());  // borrowed
    listen("killed", [this] { ++controller().kills; });
  }

  Flow<Enemy> flow = make_enemy_flow();
  std::list<Enemy> enemies;  // not a std::vector, which moves its elements as it grows
};
// [/enemies]

TEST_F(ScreensPage, EnemiesRunOnControllersOfTheirOwnAndTellTheLevel) {
  flow.state<Horde>("level");
  start();
  loop.advance(1s);
  EXPECT_EQ(game.kills, 2);
  EXPECT_TRUE(machine.each<Horde>([](Horde& horde) { return horde.enemies.back().health == 0; }));
}

}  // namespace
}  // namespace screens_page

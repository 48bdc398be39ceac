// The examples of docs/commands.md, but for those that reach outside the loop.

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <sceneflow/sceneflow.hpp>

namespace commands_page {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using ::testing::ElementsAre;

struct Game {
  std::vector<std::string> lines;
  double brightness = 1;
  int health = 10;
  bool door_open = false;

  void say(std::string line) { lines.push_back(std::move(line)); }
};

struct CommandsPage : ::testing::Test {
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, game};
};

// [coroutine]
struct Countdown : Command<Game> {
  explicit Countdown(int seconds) : from(seconds) {}

  Task run() override {
    for (int left = from; left > 0; --left) {
      controller().say(std::to_string(left));
      co_await wait(1s);
    }
    co_return success();
  }

  int from;
};
// [/coroutine]

TEST_F(CommandsPage, ACountdownSaysEachSecond) {
  const Handle countdown = machine.execute<Countdown>(3);
  loop.advance(2999ms);
  EXPECT_EQ(countdown.status(), RunStatus::running);
  loop.advance(1ms);
  EXPECT_EQ(countdown.status(), RunStatus::succeeded);
  EXPECT_THAT(game.lines, ElementsAre("3", "2", "1"));
}

// [hooks]
struct FadeOut : Command<Game> {
  void on_update(Duration elapsed) override {
    controller().brightness -= std::chrono::duration<double>{elapsed}.count();
    if (controller().brightness <= 0) finish(success());
  }

  void on_stop(RunStatus) override { controller().brightness = 0; }  // even if it is cut short
};
// [/hooks]

TEST_F(CommandsPage, AFadeThatIsCutShortStillEndsDark) {
  const Handle fade = machine.execute<FadeOut>();
  loop.advance(250ms);
  EXPECT_DOUBLE_EQ(game.brightness, 0.75);
  fade.terminate();
  EXPECT_EQ(game.brightness, 0);
}

// [helper]
Async<bool> confirm(Context<Game>& self, std::string question) {
  self.controller().say(question);
  const Event answer = co_await self.next("answer");
  co_return answer.name() == "answer.yes";
}

const auto leave = [](Context<Game>& self) -> Task {
  const bool sure = co_await confirm(self, "Leave?");
  co_return sure ? success() : fault("the player stays");
};
// [/helper]

TEST_F(CommandsPage, AHelperGivesItsValueToALambda) {
  machine.execute(leave).on_fault([this](const Outcome& outcome) { game.say(outcome.reason()); });
  machine.send("answer.no");
  EXPECT_THAT(game.lines, ElementsAre("Leave?", "the player stays"));
}

// [subcommands]
struct Intro : Command<Game> {
  Task run() override {
    spawn<FadeOut>();                              // runs alongside, and ends with Intro
    const Handle countdown = spawn<Countdown>(2);  // has said "2" by the next line
    controller().say("ready?");
    co_return co_await countdown;
  }
};
// [/subcommands]

TEST_F(CommandsPage, ASubcommandStartsAtOnce) {
  const Handle intro = machine.execute<Intro>();
  loop.advance(2s);
  EXPECT_THAT(game.lines, ElementsAre("2", "ready?", "1"));
  EXPECT_EQ(intro.status(), RunStatus::succeeded);
}

// [callbacks]
struct Hit {
  static constexpr auto event_name = "hit";
  int damage;
};

struct Survive : Command<Game> {
  Task run() override {
    listen<Hit>([this](const Hit& hit) { controller().health -= hit.damage; });
    every(2s, [this] { ++controller().health; });
    co_await until([](const Game& game) { return game.door_open; });
    co_return success();
  }
};
// [/callbacks]

TEST_F(CommandsPage, CallbacksEndWithTheirCommand) {
  machine.execute<Survive>();
  machine.send(Hit{5});
  loop.advance(4s);
  EXPECT_EQ(game.health, 7);
  game.door_open = true;
  loop.advance(16ms);
  machine.send(Hit{5});
  loop.advance(4s);
  EXPECT_EQ(game.health, 7);
}

// [races]
struct Cutscene : Command<Game> {
  Task run() override {
    const Handle fade = spawn<FadeOut>();
    const Handle countdown = spawn<Countdown>(3);
    const Winner first = co_await any(all(fade, countdown), next("skip"));
    if (first.index == 1) controller().say("skipped");

    const Outcome key = co_await with_timeout(5s, next("key"));
    if (key.code() == Errc::timed_out) controller().say("still there?");
    co_return success();
  }
};
// [/races]

TEST_F(CommandsPage, ASkipTerminatesTheJoinThatLost) {
  machine.execute<Cutscene>();
  loop.advance(1500ms);
  machine.send("skip");
  loop.advance(5s);
  EXPECT_THAT(game.lines, ElementsAre("3", "2", "skipped", "still there?"));
}

// [resources]
struct Map {
  std::string name;
};

struct LoadMap : Command<Game> {
  void on_start() override { provide<Map>(Map{"harbour"}); }
};

struct Explore : Command<Game> {
  void on_start() override { controller().say("in the " + find<Map>()->name); }
};

Flow<Game> make_level() {
  FlowBuilder<Game> flow;
  auto level = flow.state("level").with<LoadMap>();  // the map lasts until `level` is left
  level.state<Explore>("explore");
  return flow.build().value();
}
// [/resources]

TEST_F(CommandsPage, AStateFindsWhatItsParentProvides) {
  StateMachine<Game> level{loop, make_level(), game};
  level.start();
  EXPECT_THAT(game.lines, ElementsAre("in the harbour"));
}

}  // namespace
}  // namespace commands_page

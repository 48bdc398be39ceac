#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/saves.hpp>
#include <sceneflow/sceneflow.hpp>
#include <sceneflow/scripts.hpp>

// The examples of docs/scripts.md and of the README.

namespace scripts_manual {

struct Cell {  // as of another library
  int x;
};

}  // namespace scripts_manual

using scripts_manual::Cell;

// [trait]
template <>
struct sceneflow::TextForm<Cell> {
  static std::string to_text(const Cell& cell) { return std::to_string(cell.x); }
  static std::optional<Cell> from_text(std::string_view text) {
    return Cell{std::stoi(std::string{text})};
  }
};
// [/trait]

namespace scripts_manual {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;

struct Game {
  double camera = 0;
  int gold = 0;
  std::string music;
  std::string question;
};

struct Music : Command<Game> {
  explicit Music(std::string file) : track(std::move(file)) {}
  void on_start() override { controller().music = track; }
  std::string track;
};

Async<bool> ask(Context<Game>& self, std::string question) {
  self.controller().question = std::move(question);
  const Winner answer = co_await self.any(self.next("yes"), self.next("no"));
  co_return answer.index == 0;
}

// [rescue]
struct Rescue : Command<Game> {
  Task run() override {
    Game& game = controller();
    const auto pan = [&](double t) { game.camera = t; };
    spawn<Music>("tense.ogg");  // outside a step: it starts again after a restore
    co_await step(*this, "pan", [&] { return tween(*this, 2s, pan); });
    co_await step(*this, "beat", 500ms);
    co_await step(*this, "plea", [&] { return any(next("advance"), skipped(*this)); });
    const bool spare = co_await step(*this, "ask", [&] { return ask(*this, "Spare him?"); });
    co_await step(*this, "reward", [&] { game.gold += spare ? 100 : 50; });
    co_await step(*this, "bow", 1s);
    co_return success();
  }
};
// [/rescue]

TEST(ScriptsManual, TheRescueIsSkippedToItsQuestionAndPaysOnceHoweverOftenItIsLoaded) {
  FlowBuilder<Game> scene;
  // [skip]
  scene.state<Rescue>("rescue").then("camp").on("escape").skip();
  // [/skip]
  scene.state("camp").final();
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, scene.build().value(), game};
  const auto save_and_load = [&] {
    const std::string text = to_json(machine.snapshot().value()).value();
    game = {.gold = game.gold, .music = "", .question = ""};
    machine.restore(parse_snapshot(text).value()).value();
  };
  machine.start();
  loop.advance(500ms);
  save_and_load();
  EXPECT_EQ(game.camera, 0.25);
  EXPECT_EQ(game.music, "tense.ogg");
  machine.send("escape");
  EXPECT_EQ(game.camera, 1);
  save_and_load();
  EXPECT_EQ(game.question, "Spare him?");
  machine.send("yes");
  save_and_load();
  loop.advance(1s);
  EXPECT_EQ(game.gold, 100);
  EXPECT_TRUE(machine.is_in("camp"));
}

// A game's own helper of the same name keeps its calls, with or without a using-directive.
int tween(Context<Game>& /*self*/, Duration /*length*/, int own) { return own; }

struct Walk : Command<Game> {
  explicit Walk(Duration takes) : length(takes) {}
  Task run() override {
    const Cell cell = co_await step(*this, "aim", [] { return Cell{1}; });
    co_await step(*this, "walk", length);
    co_return success(tween(*this, length, cell.x));
  }
  Duration length;
};

struct Errands : Command<Game> {
  Task run() override {
    // [first]
    std::vector<Handle> walkers;
    walkers.push_back(spawn<Walk>(3s));
    walkers.push_back(spawn<Walk>(1s));
    while (!walkers.empty()) {
      const Winner arrived = co_await first(*this, walkers);
      walkers.erase(walkers.begin() + static_cast<std::ptrdiff_t>(arrived.index));
      co_await step(*this, "pay", [&] { controller().gold += 10; });
    }
    // [/first]
    co_return success();
  }
};

TEST(ScriptsManual, EachWalkerIsPaidAsItArrives) {
  FlowBuilder<Game> scene;
  scene.state<Errands>("errands").final();
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, scene.build().value(), game};
  machine.start();
  loop.advance(1s);
  machine.restore(machine.snapshot().value()).value();
  EXPECT_EQ(game.gold, 10);
  loop.advance(2s);
  EXPECT_EQ(game.gold, 20);
}

}  // namespace
}  // namespace scripts_manual

#pragma once

#include <sceneflow/saves.hpp>

#include "files/support.hpp"

namespace quest_test {

using namespace std::chrono_literals;
using namespace files_support;
using namespace sceneflow;

struct Game {
  Lines log;
  bool is_night = false;
};

struct Paid {
  static constexpr auto event_name = "paid";
  int coins;

  [[nodiscard]] std::string to_text() const { return std::to_string(coins); }
  static std::optional<Paid> from_text(std::string_view text) {
    if (text.size() != 1 || text[0] < '0' || text[0] > '9') return std::nullopt;
    return Paid{text[0] - '0'};
  }
};

/// It keeps a reference to its args, as a command may. It ends at once, or with `until` an event.
struct Say : Command<Game> {
  explicit Say(const Args& given) : args(given) {}

  Task run() override {
    if (args.has("until")) co_await next(args.get<std::string>("until"));
    controller().log.push_back(args.get<std::string>("text"));
    co_return args.has("fault") ? fault(args.get<std::string>("fault")) : success(this);
  }

  const Args& args;
};

inline Registry<Game> registry() {
  Registry<Game> names;
  names.command<Say>("Say").event<Paid>();
  names.guard("is_night", [](const Game& game) { return game.is_night; });
  names.guard("said", [](const Game& game, const Args& args) {
    return std::ranges::count(game.log, args.get<std::string>("text")) > 0;
  });
  names.score("luck", [](const Game& /*game*/) { return 2.5; });
  names.action("bow", [](Game& game) { game.log.emplace_back("bow"); });
  names.action("note",
               [](Game& game, const Args& args) { game.log.push_back(args.as<std::string>()); });
  names.action("thank", [](Game& game, const Paid& paid, const Args& args) {
    game.log.push_back(args.get("word", "thanks") + " for " + paid.to_text());
  });
  return names;
}

/// The text begins on line 2 of a file of version 2.
inline Result<Flow<Game>> read(const std::string& text) {
  return parse_flow("sceneflow: 2\n" + text, registry());
}

/// A machine that has been started.
struct Playing {
  explicit Playing(const Flow<Game>& played) : flow(played), machine(loop, flow, game) {
    machine.start();
  }
  explicit Playing(const std::string& text) : Playing(read(text).value()) {}

  Lines take_log() { return std::exchange(game.log, {}); }
  [[nodiscard]] std::string where() const { return active_in(machine); }
  [[nodiscard]] std::string reason() const {
    return machine.outcome() != nullptr ? machine.outcome()->reason() : "it still runs";
  }

  /// Through the save's text, and a stop that loses all else.
  void save_and_restore() {
    const Result<Snapshot> saved = machine.snapshot();
    ASSERT_EQ(saved.message(), "");
    const std::string text = to_json(saved.value()).value();
    machine.stop();
    ASSERT_EQ(machine.restore(parse_snapshot(text).value()).message(), "");
  }

  Game game;
  Loop loop;
  Flow<Game> flow;
  StateMachine<Game> machine;
};

}  // namespace quest_test

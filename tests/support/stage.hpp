#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/sceneflow.hpp>

// What the tests of the loop, of commands and of flat flows share.

namespace stage {

using namespace std::chrono_literals;
using namespace sceneflow;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Throws;
using ::testing::ThrowsMessage;

struct Game {
  std::vector<std::string> log;
  int count = 0;

  void note(std::string line) { log.push_back(std::move(line)); }

  /// What was noted since the last call.
  std::vector<std::string> news() { return std::exchange(log, {}); }
};

using Self = Context<Game>;

struct Ping {
  static constexpr auto event_name = "ping";
};

struct Hit {
  static constexpr auto event_name = "player.hit";
  int damage;
};

inline std::string ms(Duration time) {
  return std::to_string(std::chrono::duration_cast<std::chrono::milliseconds>(time).count());
}

/// Notes a line with the machine's time.
inline void stamp(Self& self, const std::string& line) {
  self.controller().note(line + " at " + ms(self.now()));
}

inline std::string text(const Outcome& outcome) {
  return outcome.ok() ? "success" : "fault: " + outcome.reason();
}

inline auto noting(std::string line) {
  return [line = std::move(line)](Game& game) { game.note(line); };
}

/// Notes its start and its end. With a delay it ends by itself; with a reason too, in a fault.
class Actor : public Command<Game> {
 public:
  explicit Actor(std::string name, Duration delay = Duration::max(), std::string reason = {})
      : name_(std::move(name)), delay_(delay), reason_(std::move(reason)) {}

  void on_start() override { controller().note("start " + name_); }

  Task run() override {
    if (delay_ > 0s) co_await wait(delay_);
    co_return reason_.empty() ? success() : fault(reason_);
  }

  void on_stop(RunStatus status) override {
    controller().note(name_ + ' ' + std::string{to_string(status)});
  }

 private:
  std::string name_;
  Duration delay_;
  std::string reason_;
};

/// Notes its own destruction.
class Witness {
 public:
  Witness(Game& game, std::string name) : game_(game), name_(std::move(name)) {}
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() { game_.note("free " + name_); }

 private:
  Game& game_;
  std::string name_;
};

/// A loop, and a machine that has no flow until `start` gives it one.
class Stage : public ::testing::Test {
 protected:
  void start(const FlowBuilder<Game>& flow, const MachineOptions& options = {}) {
    machine = std::make_unique<StateMachine<Game>>(*loop, flow.build().value(), game, options);
    machine->start();
  }

  /// Runs a lambda as a command, and notes how it ends.
  template <class F>
  Handle run(F lambda) {
    Handle handle = machine->execute(std::move(lambda));
    handle.on_fault([this](const Outcome& outcome) { game.note(text(outcome)); });
    return handle;
  }

  Game game;
  std::unique_ptr<Loop> loop = std::make_unique<Loop>();
  std::unique_ptr<StateMachine<Game>> machine = std::make_unique<StateMachine<Game>>(*loop, game);
};

}  // namespace stage

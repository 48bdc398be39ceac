#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <sceneflow/registry.hpp>
#include <sceneflow/sceneflow.hpp>

namespace castle {

struct Player {
  std::string sees;
  // Since the last look.
  std::vector<std::string> heard_on_the_way;
  std::vector<std::string> hears;
  std::function<std::string()> status;
};

/// Every room of the map. One with an `ending` ends the game.
class Room : public sceneflow::Command<Player> {
 public:
  explicit Room(const sceneflow::Args& args)
      : text_(args.get<std::string>("text")), ending_(args.get("ending", "")) {}

  // This also runs when a save is loaded, and when the room's text has been edited.
  void on_start() override {
    for (std::string& line : std::exchange(controller().hears, {})) {
      controller().heard_on_the_way.push_back(std::move(line));
    }
    controller().sees = text_;
    if (ending_.empty()) return;
    controller().sees += "\n\n" + ending_;
    finish(sceneflow::success());
  }

 private:
  std::string text_;
  std::string ending_;
};

/// A line of a scene.
class Say : public sceneflow::Command<Player> {
 public:
  explicit Say(const sceneflow::Args& args) : text_(args.get<std::string>("text")) {}

  void on_start() override {
    controller().hears.push_back(text_);
    finish(sceneflow::success());
  }

 private:
  std::string text_;
};

/// While it runs, the screen has a line with a counter and the time left. Its args name two
/// variables and a state.
class Status : public sceneflow::Command<Player> {
 public:
  explicit Status(const sceneflow::Args& args)
      : label_(args.get<std::string>("label")),
        count_(args.get<std::string>("count")),
        goal_(args.get<std::string>("of")),
        clock_(args.get<std::string>("clock")) {}

  void on_start() override {
    static_cast<void>(line());  // a name that the map lacks is a fault here, and not at a look
    controller().status = [this] { return line(); };
  }
  void on_stop(sceneflow::RunStatus /*status*/) override { controller().status = nullptr; }

 private:
  // [status]
  [[nodiscard]] std::string line() const {
    const auto number = [&](const std::string& name) {
      return std::to_string(machine().var<int>(name));
    };
    const sceneflow::Duration left = machine().time_left(clock_).value_or(sceneflow::Duration{});
    return label_ + ": " + number(count_) + " of " + number(goal_) +
           ". Time left: " + std::to_string(std::chrono::ceil<std::chrono::minutes>(left).count()) +
           " min.";
  }
  // [/status]

  std::string label_;
  std::string count_;
  std::string goal_;
  std::string clock_;
};

inline sceneflow::Registry<Player> make_registry() {
  sceneflow::Registry<Player> registry;
  registry.command<Room>("Room").command<Say>("Say").command<Status>("Status");
  return registry;
}

}  // namespace castle

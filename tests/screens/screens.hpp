#pragma once

#include <algorithm>
#include <array>

#include <sceneflow/screens.hpp>

#include "support/chart_stage.hpp"

namespace statecharts {

struct Screen : Role<Screen> {
  [[nodiscard]] virtual std::string title() const = 0;
};

/// A resource that notes when it goes.
struct Picture : Screen {
  Picture(Game& owner, std::string text) : game(owner), name(std::move(text)) {}
  Picture(const Picture&) = delete;
  ~Picture() override { game.note("free " + name); }
  [[nodiscard]] std::string title() const override { return name; }

  Game& game;
  std::string name;
};

/// A `Work` that is a screen.
struct Page : Work, Screen {
  using Work::Work;
  [[nodiscard]] std::string title() const override { return name_; }
};

/// A page that succeeds at "yes" and faults at "no".
struct Dialog : Page {
  using Page::Page;
  Task run() override {
    const Winner answer = co_await any(next("yes"), next("no"));
    co_return answer.index == 0 ? success() : fault("declined");
  }
};

/// Provides a picture of its name.
struct Show : Command<Game> {
  explicit Show(std::string text) : name(std::move(text)) {}
  void on_start() override { provide<Picture>(controller(), name); }
  std::string name;
};

/// What `each` visits, with a mark for all that is not active. Both orders must agree.
inline std::string picture_of(const MachineRef& machine) {
  const auto label = [](const Screen& screen, Standing standing) {
    constexpr std::array marks{"", "(covered)", "(suspended)", "(leaving)"};
    return screen.title() + marks[static_cast<std::size_t>(standing)];
  };
  std::string up;
  std::string down;
  machine.each<Screen>([&](Screen& screen, Standing standing) {
    up += (up.empty() ? "" : " ") + label(screen, standing);
  });
  machine.each<Screen>(top_first, [&](Screen& screen, Standing standing) {
    down.insert(0, label(screen, standing) + (down.empty() ? "" : " "));
  });
  EXPECT_EQ(up, down);
  return up;
}

/// The messages of a flow's errors and warnings.
inline std::vector<std::string> problems_of(const Scene& scene) {
  std::vector<std::string> messages;
  const Result<Flow<Game>> built = scene.build();
  for (const Problem& problem : built.problems()) messages.push_back(problem.message);
  for (const Problem& problem : built.warnings()) messages.push_back(problem.message);
  return messages;
}

}  // namespace statecharts

#pragma once

#include <atomic>
#include <memory>

#include "rules/level.hpp"
#include "screens/screen.hpp"

namespace arcade {

/// Reads the sprites and the best score, which are small, and which every screen may need.
struct ReadFiles : Command {
  void on_start() override;
};

/// From 0 to 1.
using Progress = std::atomic<float>;

struct ProgressBar : Screen {
  void draw(const Canvas& canvas) const override;

  std::shared_ptr<Progress> progress = std::make_shared<Progress>();  // a thread may outlive this
  int attempt = 1;
};

/// Succeeds with a `Level` that another thread has made. It tries three times, and its fault names
/// what is missing, wrong or late.
struct LoadLevel : Command {
  Task run() override;
  Task load(std::shared_ptr<Progress> progress);
};

struct Failed : Command, Screen {
  void draw(const Canvas& canvas) const override;
  [[nodiscard]] Hints hints() const override {
    return {{"Enter", "start again"}, {"Esc", "leave"}};
  }
};

inline const auto note_problem = named("note problem", [](Game& game, const Cause& cause) {
  if (const Outcome* outcome = cause.outcome()) game.problem = outcome->reason();
});

}  // namespace arcade

#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "rules/assets.hpp"
#include "rules/world.hpp"

namespace arcade {

struct Wave {
  std::chrono::milliseconds delay;  // after the one before
  Kind kind;
  float speed;
};

inline constexpr float glow_size = 8;

/// A square of the arena's backdrop.
struct Glow {
  Vec corner;
  float brightness;  // from 0 to 1
};

using Galaxy = std::vector<Glow>;

/// What one round is played on. It cannot be copied, so `take` is sure to move it.
struct Level {
  Level() = default;
  Level(Level&&) noexcept = default;
  Level& operator=(Level&&) noexcept = default;

  std::vector<Wave> waves;
  std::vector<std::string> tips;
  Galaxy galaxy;
};

struct LevelSource {
  std::filesystem::path folder;
  int stars = 0;
  std::uint64_t seed = 0;
};

/// Is told how much is done, from 0 to 1, and gives whether to go on.
using Reporter = std::function<bool(float done)>;

/// Reads waves.txt and tips.txt, bakes a galaxy star by star, and succeeds with the `Level`.
sceneflow::Outcome load_level(
    const LevelSource& source, const Reporter& report = [](float) { return true; });

sceneflow::Outcome add_wave(Level& level, const Line& line);
sceneflow::Outcome add_tip(Level& level, const Line& line);

}  // namespace arcade

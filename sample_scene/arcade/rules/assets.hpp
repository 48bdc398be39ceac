#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <sceneflow/outcome.hpp>

#include "rules/world.hpp"

// What the files in assets/ hold. Each of them explains its own format.

namespace arcade {

struct Sprite {
  struct Pixel {
    Vec at;
    std::uint32_t rgb;
  };

  Vec size;
  std::vector<Pixel> pixels;
};

using Sprites = std::map<std::string, Sprite, std::less<>>;

struct Wave {
  std::chrono::milliseconds delay;  // after the one before
  Kind kind;
  float speed;
};

struct Assets {
  Sprites sprites;
  std::vector<Wave> waves;
  std::vector<std::string> tips;
};

struct Line {
  std::string place;  // such as "waves.txt:7"
  std::string text;
};

using Lines = std::vector<Line>;

/// Succeeds with the `Lines` that are neither blank nor comments.
sceneflow::Outcome read_lines(const std::filesystem::path& file);

/// Succeeds with `Sprites`.
sceneflow::Outcome read_sprites(const std::filesystem::path& file);

sceneflow::Outcome add_wave(Assets& assets, const Line& line);
sceneflow::Outcome add_tip(Assets& assets, const Line& line);

}  // namespace arcade

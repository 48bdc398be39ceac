#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <sceneflow/outcome.hpp>

#include "rules/vec.hpp"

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

struct Line {
  std::string place;  // such as "waves.txt:7"
  std::string text;
};

using Lines = std::vector<Line>;

/// Succeeds with the `Lines` that are neither blank nor comments.
sceneflow::Outcome read_lines(const std::filesystem::path& file);

/// Succeeds with `Sprites`.
sceneflow::Outcome read_sprites(const std::filesystem::path& file);

}  // namespace arcade

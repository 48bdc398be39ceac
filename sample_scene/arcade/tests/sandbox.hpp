#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "game.hpp"

namespace arcade {

/// A temporary folder with a copy of the assets, for a test to damage and to save in.
class Sandbox {
 public:
  Sandbox() { std::filesystem::copy(SAMPLE_DIR "/assets", folder); }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox() { remove_all(folder); }

  [[nodiscard]] Game game() const {
    Game game;
    game.asset_folder = folder;
    game.best_file = folder / "data" / "best.txt";
    game.galaxy_stars = 100;
    return game;
  }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream{folder / name, std::ios::binary} << text;
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("arcade-" + std::to_string(std::random_device{}()));
};

}  // namespace arcade

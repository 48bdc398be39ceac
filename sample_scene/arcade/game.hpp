#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "rules/assets.hpp"
#include "rules/story.hpp"
#include "rules/world.hpp"

namespace arcade {

/// Where slow work goes. `offload` takes anything with an `execute`, so an engine's own job system
/// fits as well as the Asio thread pool that this game uses.
struct Workers {
  std::function<void(std::function<void()>)> execute;
};

/// What the options menu changes.
struct Settings {
  bool galaxy = true;
  bool hit_stop = true;
};

/// The controller: what outlasts a screen. Which screens are up is for the machine to know.
struct Game {
  // Set by the host.
  std::filesystem::path asset_folder;
  std::filesystem::path best_file;
  int galaxy_stars = 8'000'000;  // baking them is most of a level's loading time
  bool has_inspector = true;
  Workers workers;
  Vec steering;

  Sprites sprites;
  Settings settings;
  Story story;
  World world;
  std::string problem;  // the reason of the last fault

  int best = 0;
  int saved_best = 0;
  bool new_best = false;
};

}  // namespace arcade

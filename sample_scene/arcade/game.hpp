#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "rules/assets.hpp"
#include "rules/curtain.hpp"
#include "rules/world.hpp"

namespace arcade {

/// Where slow work goes. `offload` takes anything with an `execute`, so an engine's own job system
/// fits as well as the Asio thread pool that this game uses.
struct Workers {
  std::function<void(std::function<void()>)> execute;
};

/// How far one asset file has come.
struct Loading {
  std::string_view file;
  float done = 0;  // from 0 to 1
  int attempt = 0;
};

/// The controller: all that the stages change and the screens show.
struct Game {
  // Set by the host.
  std::filesystem::path asset_folder;
  std::filesystem::path best_file;
  Workers workers;
  Vec steering;

  std::array<Loading, 3> loads{{{"sprites.txt"}, {"waves.txt"}, {"tips.txt"}}};
  Assets assets;
  std::string problem;  // the reason of the last fault

  World world;
  int countdown = 0;
  std::string tip;

  int best = 0;
  int saved_best = 0;
  bool new_best = false;

  Curtain curtain;
};

}  // namespace arcade

#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sceneflow/sceneflow.hpp>

// Random scripts that keep the two rules of scripts, or that break one of them in one place.

namespace random_script {

/// All that a script changes. It can be copied, as the game's own part of a save.
struct World {
  std::vector<std::string> effects;
  std::map<int, double> tweens;  // where each stands, by its number

  bool operator==(const World&) const = default;
};

/// The rule that a script breaks, in its first lines.
enum class Flaw : unsigned char {
  none,
  wait_outside_step,
  effect_outside_step,
  effect_beside_wait
};

struct Script {
  /// It is named after the seed. Its state "scene" runs the script, and is skipped by "escape" and
  /// suspended by "menu" until "back". Then "done" follows, and stays.
  sceneflow::Flow<World> flow;
  std::string text;  // to show in a failure; it begins with the seed
  int lines;
};

/// Each wait takes a multiple of this, so that many deadlines fall together.
inline constexpr std::chrono::milliseconds tick{25};

Script make_script(std::uint64_t seed, Flaw flaw = Flaw::none);

}  // namespace random_script

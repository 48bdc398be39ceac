#pragma once

#include <filesystem>
#include <string>

#include <sceneflow/outcome.hpp>

namespace arcade {

/// How far the player has come with the opening, and the gift from it, which every round begins
/// with.
struct Story {
  bool told = false;
  int spare_lives = 0;
  int head_start = 0;    // in points
  std::string bookmark;  // the machine's save, if the game was closed in the middle of the opening

  bool operator==(const Story&) const = default;
};

/// Succeeds with a `Story`, which is a new one if there is no such file.
sceneflow::Outcome read_story(const std::filesystem::path& file);

/// The numbers and the bookmark go into one file, so that they are always of the same moment.
sceneflow::Outcome write_story(const std::filesystem::path& file, const Story& story);

}  // namespace arcade

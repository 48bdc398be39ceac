#pragma once

#include <filesystem>

#include <sceneflow/outcome.hpp>

namespace arcade {

/// Where this platform keeps a user's game data. Empty if the environment names no such place.
std::filesystem::path data_folder();

/// Zero if the file is missing or holds no score.
int read_best(const std::filesystem::path& file);

/// Replaces the file in one step, so that a crash cannot leave half of it. A higher score stays.
sceneflow::Outcome write_best(const std::filesystem::path& file, int score);

}  // namespace arcade

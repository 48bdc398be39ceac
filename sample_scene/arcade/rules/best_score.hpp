#pragma once

#include <filesystem>

#include <sceneflow/outcome.hpp>

namespace arcade {

/// Zero if the file is missing or holds no score.
int read_best(const std::filesystem::path& file);

/// A higher score in the file stays.
sceneflow::Outcome write_best(const std::filesystem::path& file, int score);

}  // namespace arcade

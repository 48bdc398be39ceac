#pragma once

#include <filesystem>
#include <string_view>

#include <sceneflow/outcome.hpp>

namespace arcade {

/// Where this platform keeps a user's game data. Empty if the environment names no such place.
std::filesystem::path data_folder();

/// Replaces the file in one step, so that a crash cannot leave half of it.
sceneflow::Outcome replace_file(const std::filesystem::path& file, std::string_view text);

}  // namespace arcade

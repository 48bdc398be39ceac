#pragma once

#include <cstdint>
#include <filesystem>

#include <sceneflow/outcome.hpp>

#include "game.hpp"

// Two main loops for the one flow. Each returns when the flow has ended, and tells how.

namespace arcade {

/// On the wall clock, with a player at the keys.
sceneflow::Outcome play_in_window(Game& game, std::uint64_t seed);

/// As fast as it goes, with the pilot at the keys. It prints the trace, and saves a picture of play
/// unless `screenshot` is empty.
sceneflow::Outcome autoplay(Game& game, std::uint64_t seed,
                            const std::filesystem::path& screenshot);

}  // namespace arcade

#pragma once

#include <cstdint>

namespace sceneflow {

/// Reaching one of these ends in an `Errc::limit` fault or a refusal that names it.
struct Limits {
  std::uint32_t transitions = 10'000;    ///< Caused by one outside stimulus.
  std::uint32_t queued_events = 65'536;  ///< Waiting at one time.
  std::uint16_t command_nesting = 256;   ///< Subcommands inside subcommands.

  bool operator==(const Limits&) const = default;
};

/// What a machine is given once, when it is made.
struct MachineOptions {
  std::uint64_t seed = 0;  ///< For `random()` and `to_random`.
  Limits limits{};         ///< What keeps a runaway flow from hanging the game.
};

}  // namespace sceneflow

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace arcade {

inline constexpr std::string_view usage = R"(usage: arcade [OPTION...]

Star Purse: steer with the arrows or WASD, pause with Esc, and open the inspector with F1.

  --autoplay         a pilot plays a round without a window, and the trace is printed;
                     the same happens where there is no display
  --screenshot FILE  the same, and saves a PNG of play with the inspector open
  --assets FOLDER    loads sprites.txt, waves.txt and tips.txt from there
  --seed NUMBER      picks where things appear; the pilot's default is 0, a player's is random
  --dot              prints the flow's diagram: arcade --dot | dot -Tsvg > flow.svg
  --help             prints this

Best scores and your place in the opening are kept in $XDG_DATA_HOME/sceneflow, or the platform's
folder for such data.
)";

struct Options {
  bool help = false;
  bool dot = false;
  bool autoplay = false;
  std::filesystem::path screenshot;
  std::filesystem::path assets = SAMPLE_DIR "/assets";
  std::optional<std::uint64_t> seed;
};

/// Throws `std::invalid_argument`.
Options parse_options(const std::vector<std::string_view>& words);

}  // namespace arcade

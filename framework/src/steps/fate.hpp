#pragma once

namespace sceneflow::detail {

/// What has become of a step or a subcommand.
enum class Fate : unsigned char {
  finished,
  running,
  cut,    // it was terminated, as the loser of a race is
  again,  // a subcommand whose outcome is not kept, and which so runs again
};

}  // namespace sceneflow::detail

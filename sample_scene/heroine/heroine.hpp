#pragma once

#include <string>
#include <vector>

#include <sceneflow/flow.hpp>

namespace heroine {

struct Heroine {
  int height = 0;
  int charge = 0;
  int bullets = 2;
  std::vector<std::string> attacks;  ///< What she has dealt out since the game last looked.
};

/// It takes the inputs press.jump, press.down, release.down, press.attack and press.gun.
sceneflow::Flow<Heroine> make_flow();

}  // namespace heroine

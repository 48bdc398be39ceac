#pragma once

#include <initializer_list>

#include <sceneflow/testing.hpp>

#include "flow.hpp"
#include "screens/stack.hpp"
#include "tests/sandbox.hpp"

namespace arcade {

using namespace sceneflow::testing;

/// The whole game, on fake time.
struct Fixture : ::testing::Test {
  void keys(std::initializer_list<Key> pressed) {
    for (const Key key : pressed) press(scene.machine(), key);
  }

  Sandbox sandbox;
  Game game = sandbox.game();
  Harness<Game> scene{make_flow(), game};
};

}  // namespace arcade

#include "game.hpp"

#include <sceneflow/testing.hpp>

TEST(Consumer, TestsItsFlowWithTheHarness) {
  Game game;
  sceneflow::testing::Harness<Game> scene{make_flow(), game};
  scene.stub("play", sceneflow::success(), std::chrono::seconds{2});
  scene.start();
  scene.advance(std::chrono::seconds{2});
  EXPECT_THAT(scene, sceneflow::testing::Visited("play", "over"));
}

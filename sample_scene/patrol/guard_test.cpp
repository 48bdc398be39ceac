#include "guard.hpp"

#include <sceneflow/testing.hpp>

namespace patrol {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;

// The first draws of these seeds: the one keeps its nerve after a blow, the other does not.
constexpr sceneflow::MachineOptions brave{.seed = 1};
constexpr sceneflow::MachineOptions timid{.seed = 0};

struct PatrolScene : ::testing::Test {
  void start_face_to_face() {
    wall.guard.place = wall.intruder.place;
    scene.start();
  }

  Wall wall;
  Harness<Wall> scene{make_flow(), wall, brave};
};

TEST_F(PatrolScene, TheGuardWalksToTheTowerAndBack) {
  wall.intruder.health = 0;
  scene.start();
  scene.advance(3s);
  EXPECT_NEAR(wall.guard.place, 6, 0.05);
  scene.advance(5s);
  EXPECT_NEAR(wall.guard.place, 8, 0.05);
  EXPECT_THAT(scene, Visited("patrol"));
}

TEST_F(PatrolScene, ItNoticesAnIntruderOnTheNextFrame) {
  scene.start();
  scene.advance(1s);
  wall.intruder.place = 5;
  EXPECT_THAT(scene, IsIn("patrol"));
  scene.loop().advance(16ms);
  EXPECT_THAT(scene, IsIn("fight", "close in"));
}

TEST_F(PatrolScene, ItCleavesAStrongFoeAndJabsAWeakOneAndThenWalksOn) {
  wall.intruder.health = 4;
  start_face_to_face();
  scene.advance(1100ms);
  EXPECT_EQ(wall.intruder.health, 1);
  scene.advance(500ms);
  EXPECT_EQ(wall.intruder.health, 0);
  EXPECT_THAT(scene, Visited("patrol", "close in", "pick skill", "strike", "close in", "pick skill",
                             "strike", "patrol"));
}

TEST_F(PatrolScene, OnePointWeakerItFleesInMidStrikeAndComesBackHealed) {
  start_face_to_face();
  scene.advance(500ms);
  wall.guard.health = wall.intruder.health - 1;
  scene.advance(4100ms);
  EXPECT_THAT(scene, Visited("patrol", "close in", "pick skill", "strike", "flee", "patrol"));
  EXPECT_EQ(wall.guard.health, full_health);
  EXPECT_EQ(wall.intruder.health, full_health);
}

TEST_F(PatrolScene, ItFightsAnEqualUntilARiposteLeavesItTheWeaker) {
  start_face_to_face();
  scene.advance(1100ms);
  EXPECT_EQ(wall.guard.health, 3);
  EXPECT_EQ(wall.intruder.health, 7);
  EXPECT_THAT(scene, Visited("patrol", "close in", "pick skill", "strike", "flee"));
}

TEST_F(PatrolScene, HoweverHurtItFightsOnWhileItIsNotTheWeaker) {
  wall.guard.health = wall.intruder.health = 1;
  start_face_to_face();
  scene.advance(600ms);
  EXPECT_EQ(wall.intruder.health, 0);
  EXPECT_THAT(scene, Visited("patrol", "close in", "pick skill", "strike", "patrol"));
}

TEST_F(PatrolScene, ItNeverStrikesAtAStrongerFoe) {
  wall.intruder.health = full_health + 1;
  scene.start();
  scene.advance(7s);
  EXPECT_THAT(scene, Visited("patrol", "close in", "flee", "patrol"));
  EXPECT_EQ(wall.intruder.health, full_health + 1);
}

TEST_F(PatrolScene, WithAnotherSeedItLosesItsNerveAfterOneBlow) {
  wall.guard.place = wall.intruder.place;
  wall.intruder.health = 6;
  Harness<Wall> other{make_flow(), wall, timid};
  other.start();
  other.advance(1100ms);
  EXPECT_THAT(other, Visited("patrol", "close in", "pick skill", "strike", "flee"));
  EXPECT_EQ(wall.guard.health, 7);
}

TEST_F(PatrolScene, ASpellDelaysTheBlowByItsLength) {
  start_face_to_face();
  scene.loop().advance(20ms);
  scene.send(Spell{2s});
  scene.advance(2999ms);
  EXPECT_EQ(wall.intruder.health, full_health);
  scene.advance(1ms);
  EXPECT_EQ(wall.intruder.health, 7);
}

TEST(PatrolExplored, TheGuardStaysAliveAndOnTheWall) {
  const Report report =
      explore(make_flow(), [] { return Wall{{5}, {10, 9}}; })
          .events(Spell{1s})
          .invariant("it lives", [](const Wall& wall) { return wall.guard.health > 0; })
          .invariant(
              "it is on the wall",
              [](const Wall& wall) { return wall.guard.place >= 0 && wall.guard.place <= 12; })
          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace
}  // namespace patrol

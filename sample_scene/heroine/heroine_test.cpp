#include "heroine.hpp"

#include <sceneflow/testing.hpp>

namespace heroine {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;
using ::testing::ElementsAre;

struct HeroineScene : ::testing::Test {
  HeroineScene() { scene.start(); }

  void press(std::initializer_list<const char*> inputs) {
    for (const char* input : inputs) scene.send(input);
  }

  Heroine she;
  Harness<Heroine> scene{make_flow(), she};
};

TEST_F(HeroineScene, DuckingForASecondUnleashesAShockwave) {
  press({"press.down"});
  scene.advance(999ms);
  EXPECT_EQ(she.charge, 3);
  EXPECT_THAT(she.attacks, ElementsAre());
  scene.advance(1ms);
  EXPECT_THAT(she.attacks, ElementsAre("shockwave"));
}

TEST_F(HeroineScene, GettingUpLosesTheCharge) {
  press({"press.down"});
  scene.advance(750ms);
  press({"release.down"});
  scene.advance(5s);
  EXPECT_THAT(scene, Visited("holstered", "standing", "ducking", "standing"));
  EXPECT_EQ(she.charge, 0);
  EXPECT_THAT(she.attacks, ElementsAre());
}

TEST_F(HeroineScene, SheJumpsFromEitherGroundState) {
  press({"press.jump"});
  scene.advance(900ms);
  press({"press.down", "press.jump"});
  EXPECT_THAT(scene, Visited("holstered", "standing", "jumping", "standing", "ducking", "jumping"));
}

TEST_F(HeroineScene, SheCannotJumpInTheAir) {
  press({"press.jump"});
  std::vector<int> heights;
  for (int step = 0; step < 9; ++step) {
    EXPECT_EQ(scene.send("press.jump"), sceneflow::Delivery::ignored);
    scene.advance(100ms);
    heights.push_back(she.height);
  }
  EXPECT_THAT(heights, ElementsAre(1, 2, 3, 3, 2, 2, 1, 1, 0));
  EXPECT_THAT(scene, Visited("holstered", "standing", "jumping", "standing"));
}

TEST_F(HeroineScene, ADiveCutsTheJumpShort) {
  press({"press.jump"});
  scene.advance(300ms);
  press({"press.down"});
  scene.advance(150ms);
  EXPECT_THAT(scene, Visited("holstered", "standing", "jumping", "diving", "standing"));
  EXPECT_EQ(she.height, 0);
}

TEST_F(HeroineScene, ADrawnGunConsumesTheAttackWhileItHasBullets) {
  press({"press.attack", "press.gun"});
  for (int attack = 0; attack < 3; ++attack) {
    press({"press.attack"});
    scene.advance(300ms);
  }
  EXPECT_THAT(she.attacks, ElementsAre("kick", "shot", "shot", "kick"));
}

TEST_F(HeroineScene, FiringSuspendsAJumpWhichThenGoesOn) {
  press({"press.gun", "press.jump"});
  scene.advance(250ms);
  press({"press.attack"});
  scene.advance(349ms);
  EXPECT_EQ(she.height, 2);
  scene.advance(1ms);
  EXPECT_EQ(she.height, 3);
  EXPECT_THAT(scene, IsIn("drawn", "jumping"));
  EXPECT_THAT(scene, Visited("holstered", "standing", "drawn", "jumping", "firing"));
}

TEST_F(HeroineScene, AKeyReleasedWhileFiringIsNotLost) {
  press({"press.gun", "press.down", "press.attack", "release.down"});
  scene.advance(300ms);
  EXPECT_THAT(scene, Visited("holstered", "standing", "drawn", "ducking", "firing", "standing"));
}

TEST(HeroineExplored, NoOrderOfInputsBreaksHer) {
  using sceneflow::MachineRef;
  const Report report =
      explore(make_flow(), [] { return Heroine{}; })
          .invariant("bullets are never owed", [](const Heroine& she) { return she.bullets >= 0; })
          .invariant("she stays within one jump of the ground",
                     [](const Heroine& she) { return she.height >= 0 && she.height <= 3; })
          .invariant("she never stands on air",
                     [](const Heroine& she, const MachineRef& machine) {
                       return she.height == 0 || !machine.is_in("ground");
                     })
          .invariant("no charge outlives the ducking",
                     [](const Heroine& she, const MachineRef& machine) {
                       return she.charge == 0 || machine.is_in("ducking") ||
                              machine.is_in("firing");
                     })
          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace
}  // namespace heroine

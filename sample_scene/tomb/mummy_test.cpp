#include "mummy.hpp"

#include <deque>

#include <sceneflow/testing.hpp>

namespace tomb {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;

constexpr Cell far_away{15, 5};
constexpr Cell behind_a_wall{3, 3};
constexpr Cell down_the_corridor{7, 1};

struct TombScene : ::testing::Test {
  void start_with_hero(Cell at) {
    tomb.hero = at;
    scene.start();
    scene.advance(250ms);
  }

  Tomb tomb;
  Mummy mummy{tomb, {1, 1}};
  Harness<Mummy> scene{make_flow(), mummy};
};

TEST_F(TombScene, AMummyWandersWhileTheHeroIsFarAway) {
  start_with_hero(far_away);
  scene.advance(550ms);
  EXPECT_EQ(distance(mummy.at, {1, 1}), 1);
  EXPECT_THAT(scene, Visited("wander"));
}

TEST_F(TombScene, ItSeeksAHeroBehindAWallUntilItSeesHim) {
  start_with_hero(behind_a_wall);
  EXPECT_THAT(scene, IsIn("seek"));
  scene.advance(700ms);
  EXPECT_EQ(mummy.at, (Cell{2, 1}));
  tomb.hero = down_the_corridor;
  scene.advance(50ms);
  EXPECT_THAT(scene, Visited("wander", "seek", "chase"));
}

TEST_F(TombScene, ItChasesAHeroInSightUntilHeIsGone) {
  start_with_hero(down_the_corridor);
  scene.advance(1200ms);
  EXPECT_EQ(mummy.at, (Cell{4, 1}));
  tomb.hero = far_away;
  scene.advance(50ms);
  EXPECT_THAT(scene, Visited("wander", "chase", "wander"));
}

TEST_F(TombScene, AnAmuletMakesItCowerForThreeSecondsAndThenGoBack) {
  for (const char* state : {"wander", "seek", "chase"}) {
    Harness<Mummy> other{make_flow(), mummy};
    other.start_at(state);
    other.advance(100ms);
    other.send("amulet");
    other.advance(2999ms);
    EXPECT_THAT(other, IsIn("cower"));
    other.advance(1ms);
    EXPECT_THAT(other, Visited(state, "cower", state));
  }
}

TEST_F(TombScene, BothStatesOfTheHuntLeaveItByOneTransition) {
  start_with_hero(behind_a_wall);
  for (const Cell hero : {far_away, down_the_corridor, far_away}) {
    tomb.hero = hero;
    scene.advance(250ms);
  }
  EXPECT_THAT(scene, Visited("wander", "hunt", "seek", "wander", "hunt", "chase", "wander"));
}

TEST_F(TombScene, ItGoesBackToWhatEachAmuletInterrupted) {
  start_with_hero(down_the_corridor);
  scene.advance(100ms);
  scene.send("amulet");
  tomb.hero = {15, 1};
  scene.advance(3150ms);  // it takes up the chase, and at its next look finds him gone
  scene.send("amulet");
  scene.advance(3s);
  EXPECT_THAT(scene, Visited("wander", "hunt", "chase", "cower", "hunt", "chase", "wander", "cower",
                             "wander"));
}

TEST_F(TombScene, ItBacksAwayWhileItCowers) {
  mummy.at = {5, 1};
  start_with_hero(down_the_corridor);
  scene.send("amulet");
  scene.advance(1200ms);
  EXPECT_EQ(mummy.at, (Cell{3, 1}));
}

TEST_F(TombScene, ASecondAmuletStartsTheCoweringOver) {
  start_with_hero(down_the_corridor);
  scene.send("amulet");
  scene.advance(2100ms);
  scene.send("amulet");
  scene.advance(2999ms);
  EXPECT_THAT(scene, IsIn("cower"));
  scene.advance(1ms);
  EXPECT_THAT(scene, Visited("wander", "chase", "cower", "cower", "chase"));
}

TEST(TombCrowd, MachinesThatShareTheFlowKeepTheirOwnStates) {
  const Tomb tomb;
  std::vector<Mummy> mummies{{tomb, far_away}, {tomb, behind_a_wall}, {tomb, down_the_corridor}};
  const auto flow = make_flow();
  sceneflow::Loop loop;
  std::deque<sceneflow::StateMachine<Mummy>> minds;
  for (Mummy& mummy : mummies) minds.emplace_back(loop, flow, mummy).start();
  loop.advance(250ms);

  std::vector<std::string_view> states;
  for (const auto& mind : minds) states.push_back(mind.active()[0]);
  EXPECT_THAT(states, ::testing::ElementsAre("wander", "seek", "chase"));
}

TEST(TombExplored, NoOrderOfEventsPutsAMummyInAWall) {
  const Tomb tomb;
  const Report report =
      explore(make_flow(), [&tomb] {
        return Mummy{tomb, behind_a_wall};
      }).invariant("it is on the floor", [](const Mummy& it) {
          return !it.tomb.is_wall(it.at);
        }).run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace
}  // namespace tomb

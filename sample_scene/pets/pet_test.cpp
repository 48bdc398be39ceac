#include "pet.hpp"

#include <sceneflow/testing.hpp>

namespace pets {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;

struct PetsScene : ::testing::Test {
  Toys toys;
  Pet pet{toys};
  Harness<Pet> scene{make_flow(), pet};
};

TEST_F(PetsScene, WithoutToysAPetSitsAndItsNeedsGrow) {
  scene.start();
  scene.advance(2s);
  EXPECT_THAT(scene, Visited("choose", "sit", "choose", "sit", "choose", "sit"));
  EXPECT_EQ(pet.fun, 40);
  EXPECT_EQ(pet.energy, 46);
}

TEST_F(PetsScene, AToyThatAppearsIsWeighedAtOnce) {
  scene.start();
  scene.advance(300ms);
  toys.push_back({Toy::ball, 10});
  scene.send("toy.appeared");
  EXPECT_THAT(scene, Visited("choose", "sit", "choose", "chase ball"));
}

TEST_F(PetsScene, AContentPetLeavesToysAlone) {
  toys = {{Toy::ball, 1}, {Toy::mat, 1}};
  pet.fun = pet.energy = 80;
  scene.start();
  EXPECT_THAT(scene, Visited("choose", "sit"));
}

TEST_F(PetsScene, ABoredPetPlaysAndIsThenTiredEnoughToSleep) {
  toys = {{Toy::ball, 4}, {Toy::mat, 4}};
  pet.fun = 40;
  scene.start();
  scene.advance(900ms);
  EXPECT_THAT(scene, Visited("choose", "chase ball", "choose", "sleep on mat"));
  EXPECT_EQ(pet.fun, 65);
  EXPECT_EQ(pet.energy, 35);
}

TEST_F(PetsScene, ATiredPetSleepsOnTheNearestMatUntilItIsRested) {
  toys = {{Toy::mat, 20}, {Toy::mat, 3}};
  scene.start();
  scene.advance(2799ms);
  EXPECT_EQ(pet.place, 3);
  EXPECT_THAT(scene, IsIn("sleep on mat"));
  scene.advance(1ms);
  EXPECT_EQ(pet.energy, 96);
  EXPECT_THAT(scene, Visited("choose", "sleep on mat", "choose", "sit"));
}

TEST_F(PetsScene, APetFollowsABallThatMoves) {
  toys = {{Toy::ball, 10}};
  scene.start();
  scene.advance(500ms);
  EXPECT_EQ(pet.place, 5);
  toys[0].place = 2;
  scene.advance(300ms);
  EXPECT_EQ(pet.place, 2);
}

TEST_F(PetsScene, AnActivityWithoutItsToyIsGivenUp) {
  scene.start_at("chase ball");
  scene.machine().apply_state("sleep on mat");
  EXPECT_THAT(scene, Visited("chase ball", "choose", "sit", "sleep on mat", "choose", "sit"));
}

TEST(PetsExplored, APetStaysInTheYardWithItsNeedsInRange) {
  Toys toys;
  const auto fresh_pet = [&toys] {
    toys = {{Toy::ball, 2}, {Toy::mat, 4}};
    return Pet{.toys = toys, .fun = 75, .energy = 75};
  };
  const auto within = [](int value, int most) { return value >= 0 && value <= most; };
  const Report report =
      explore(make_flow(), fresh_pet)
          .invariant("it is in the yard",
                     [&](const Pet& pet) { return within(pet.place, yard_width - 1); })
          .invariant(
              "its needs are in range",
              [&](const Pet& pet) { return within(pet.fun, 100) && within(pet.energy, 100); })
          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace
}  // namespace pets

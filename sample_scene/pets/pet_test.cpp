#include "pet.hpp"

#include <string>
#include <vector>

#include <sceneflow/testing.hpp>

#include "toys.hpp"

namespace pets {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;
using Lines = std::vector<std::string>;

struct PetsScene : ::testing::Test {
  [[nodiscard]] std::string doing() const { return pet.activity ? pet.activity->name : "sit"; }

  /// What the pet does now, and each change until then, with the time in milliseconds.
  Lines watch_until(sceneflow::Duration end) {
    Lines lines;
    for (std::string last;; scene.advance(100ms)) {
      const sceneflow::Duration now = scene.loop().now();
      if (doing() != last) lines.push_back(std::to_string(now / 1ms) + ' ' + doing());
      if (now >= end) return lines;
      last = doing();
    }
  }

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
  toys.push_back(make_ball(10));
  scene.send("toy.appeared");
  EXPECT_THAT(scene, Visited("choose", "sit", "choose", "use toy"));
  EXPECT_EQ(doing(), "chase ball");
}

TEST_F(PetsScene, AContentPetLeavesToysAlone) {
  toys = {make_ball(1), make_mat(1)};
  pet.fun = pet.energy = 80;
  scene.start();
  EXPECT_THAT(scene, Visited("choose", "sit"));
}

TEST_F(PetsScene, ABoredPetPlaysAndIsThenTiredEnoughToSleep) {
  toys = {make_ball(4), make_mat(4)};
  pet.fun = 40;
  scene.start();
  EXPECT_EQ(watch_until(900ms), (Lines{"0 chase ball", "900 sleep on mat"}));
  EXPECT_EQ(pet.fun, 65);
  EXPECT_EQ(pet.energy, 35);
}

TEST_F(PetsScene, ATiredPetSleepsOnTheNearestMatUntilItIsRested) {
  toys = {make_mat(20), make_mat(3)};
  scene.start();
  scene.advance(2799ms);
  EXPECT_EQ(pet.place, 3);
  EXPECT_EQ(doing(), "sleep on mat");
  scene.advance(1ms);
  EXPECT_EQ(pet.energy, 96);
  EXPECT_THAT(scene, Visited("choose", "use toy", "choose", "sit"));
}

TEST_F(PetsScene, APetFollowsABallThatMoves) {
  toys = {make_ball(10)};
  scene.start();
  scene.advance(500ms);
  EXPECT_EQ(pet.place, 5);
  toys[0].place = 2;
  scene.advance(300ms);
  EXPECT_EQ(pet.place, 2);
}

TEST_F(PetsScene, OneToyMayOfferSeveralActivities) {
  toys = {make_box(2)};
  pet.fun = 45;
  scene.start();
  EXPECT_EQ(watch_until(5s), (Lines{"0 hide in box", "2200 nap in box", "4700 hide in box"}));
}

sceneflow::Task eat(sceneflow::Context<Pet>& self, Toy& /*bowl*/) {
  co_await self.wait(1s);
  self.controller().energy = 100;
  co_return sceneflow::success();
}

TEST_F(PetsScene, ARunningPetUsesAToyThatOnlyThisTestKnows) {
  scene.start();
  scene.advance(300ms);
  const auto hunger = [](const Pet& it) { return 100 - it.energy; };
  toys.push_back({'u', 5, {{"eat from bowl", hunger, eat}}});
  scene.send("toy.appeared");
  EXPECT_EQ(watch_until(1800ms), (Lines{"300 eat from bowl", "1800 sit"}));
  EXPECT_THAT(scene, Visited("choose", "sit", "choose", "use toy", "choose", "sit"));
  EXPECT_EQ(pet.place, 5);
  EXPECT_EQ(pet.energy, 100);
}

TEST_F(PetsScene, WithoutAToyThePetGivesUpUsingOne) {
  scene.start_at("use toy");
  EXPECT_THAT(scene, Visited("use toy", "choose", "sit"));
}

TEST(PetsExplored, APetStaysInTheYardWithItsNeedsInRange) {
  Toys toys;
  const auto fresh_pet = [&toys] {
    toys = {make_ball(2), make_mat(4), make_box(9)};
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

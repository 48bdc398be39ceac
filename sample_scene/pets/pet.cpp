// A pet that does whatever scores best. Its needs change beside all its states, and two activities
// share one subcommand.

#include "pet.hpp"

#include <algorithm>
#include <cstdlib>

#include <sceneflow/sceneflow.hpp>

namespace pets {
namespace {

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task, sceneflow::fault, sceneflow::named, sceneflow::success;

void change(int& need, int amount) { need = std::clamp(need + amount, 0, 100); }
int distance(const Pet& pet, const Toy& toy) { return std::abs(toy.place - pet.place); }

/// Null if the yard has none of that kind.
Toy* nearest(const Pet& pet, Toy::Kind kind) {
  Toy* best = nullptr;
  for (Toy& toy : pet.toys) {
    if (toy.kind == kind && (!best || distance(pet, toy) < distance(pet, *best))) best = &toy;
  }
  return best;
}

/// A toy tempts by how much the pet lacks what it gives, less the way there.
int lure(const Pet& pet, Toy::Kind kind, int need) {
  const Toy* toy = nearest(pet, kind);
  return toy ? 100 - need - distance(pet, *toy) : 0;
}
int boredom(const Pet& pet) { return lure(pet, Toy::ball, pet.fun); }
int tiredness(const Pet& pet) { return lure(pet, Toy::mat, pet.energy); }
int laziness(const Pet& /*pet*/) { return 25; }

struct WearDown : Command<Pet> {
  void on_start() override {
    every(1s, [&pet = controller()] {
      change(pet.fun, -5);
      change(pet.energy, -2);
    });
  }
};

/// Follows the toy, even if another pet moves it on the way.
struct RunTo : Command<Pet> {
  explicit RunTo(const Toy& goal) : toy(goal) {}

  Task run() override {
    int& place = controller().place;
    while (place != toy.place) {
      co_await wait(100ms);
      place += std::clamp(toy.place - place, -1, 1);
    }
    co_return success();
  }

  const Toy& toy;
};

struct ChaseBall : Command<Pet> {
  Task run() override {
    Pet& pet = controller();
    Toy* ball = nearest(pet, Toy::ball);
    if (!ball) co_return fault("there is no ball");
    co_await spawn<RunTo>(*ball);
    co_await wait(500ms);  // the pounce
    ball->place = random().between(0, yard_width - 1);
    change(pet.fun, 25);
    change(pet.energy, -15);
    co_return success();
  }
};

struct SleepOnMat : Command<Pet> {
  Task run() override {
    Pet& pet = controller();
    const Toy* mat = nearest(pet, Toy::mat);
    if (!mat) co_return fault("there is no mat");
    co_await spawn<RunTo>(*mat);
    while (pet.energy < 90) {
      co_await wait(500ms);
      change(pet.energy, 10);
    }
    co_return success();
  }
};

}  // namespace

sceneflow::Flow<Pet> make_flow() {
  sceneflow::FlowBuilder<Pet> flow;
  flow.with<WearDown>();

  // Without its toy an activity scores 0, so sitting beats it.
  flow.state("choose").on_success().to_best({{"sit", named("laziness", laziness)},
                                             {"chase ball", named("boredom", boredom)},
                                             {"sleep on mat", named("tiredness", tiredness)}});
  flow.state("sit").after(1s).to("choose").on("toy.appeared").to("choose");
  flow.state<ChaseBall>("chase ball").then("choose");
  flow.state<SleepOnMat>("sleep on mat").then("choose");

  return flow.build().value();
}

}  // namespace pets

// A pet that does whatever scores best. It knows no toy: it weighs the activities that those in the
// yard offer. Its needs change beside all its states.

#include "pet.hpp"

#include <algorithm>
#include <cstdlib>

#include <sceneflow/sceneflow.hpp>

namespace pets {
namespace {

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Task, sceneflow::fault, sceneflow::named, sceneflow::success;

struct Offer {
  Toy* toy = nullptr;
  const Activity* activity = nullptr;
  int lure = 0;
};

/// An activity lures by its appeal, less the way to its toy. The offer is empty if none does.
Offer best_offer(const Pet& pet) {
  Offer best;
  for (Toy& toy : pet.toys) {
    for (const Activity& activity : toy.activities) {
      const int lure = activity.appeal(pet) - std::abs(toy.place - pet.place);
      if (lure > best.lure) best = {&toy, &activity, lure};
    }
  }
  return best;
}

int temptation(const Pet& pet) { return best_offer(pet).lure; }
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

struct UseToy : Command<Pet> {
  Task run() override {
    const Offer offer = best_offer(controller());
    if (!offer.toy) co_return fault("no toy tempts it");
    controller().activity = offer.activity;
    co_await spawn<RunTo>(*offer.toy);
    co_return co_await offer.activity->perform(*this, *offer.toy);
  }

  void on_stop(sceneflow::RunStatus /*status*/) override { controller().activity = nullptr; }
};

}  // namespace

sceneflow::Flow<Pet> make_flow() {
  sceneflow::FlowBuilder<Pet> flow;
  flow.with<WearDown>();

  auto choose = flow.state("choose");
  choose.on_success().to_best(
      {{"sit", named("laziness", laziness)}, {"use toy", named("temptation", temptation)}});
  flow.state("sit").after(1s).to("choose").on("toy.appeared").to("choose");
  flow.state<UseToy>("use toy").then("choose");

  return flow.build().value();
}

}  // namespace pets

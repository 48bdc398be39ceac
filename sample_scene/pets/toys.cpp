// Each toy brings what a pet can do with it, so a new toy needs no change to the pet.

#include "toys.hpp"

namespace pets {
namespace {

using namespace std::chrono_literals;
using sceneflow::Context, sceneflow::Task, sceneflow::success;

int boredom(const Pet& pet) { return 100 - pet.fun; }
int tiredness(const Pet& pet) { return 100 - pet.energy; }

Task pounce(Context<Pet>& self, Toy& ball) {
  co_await self.wait(500ms);
  ball.place = self.random().between(0, yard_width - 1);
  change(self.controller().fun, 25);
  change(self.controller().energy, -15);
  co_return success();
}

Task doze(Context<Pet>& self, Toy& /*bed*/) {
  int& energy = self.controller().energy;
  while (energy < 90) {
    co_await self.wait(500ms);
    change(energy, 10);
  }
  co_return success();
}

Task hide(Context<Pet>& self, Toy& /*box*/) {
  co_await self.wait(2s);
  change(self.controller().fun, 40);
  co_return success();
}

}  // namespace

Toy make_ball(int place) { return {'o', place, {{"chase ball", boredom, pounce}}}; }

Toy make_mat(int place) { return {'=', place, {{"sleep on mat", tiredness, doze}}}; }

Toy make_box(int place) {
  return {'#', place, {{"hide in box", boredom, hide}, {"nap in box", tiredness, doze}}};
}

}  // namespace pets

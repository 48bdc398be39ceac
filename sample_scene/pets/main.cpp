// Two pets in a yard that is empty at first. A row is printed each second.

#include <iomanip>
#include <iostream>
#include <string>

#include <sceneflow/sceneflow.hpp>

#include "pet.hpp"
#include "toys.hpp"

namespace {

using namespace std::chrono_literals;
using pets::Pet, pets::Toy;

std::string picture(const pets::Toys& toys, const Pet& cat, const Pet& dog) {
  std::string yard(pets::yard_width, '.');
  const auto put = [&yard](int place, char sign) { yard[static_cast<std::size_t>(place)] = sign; };
  for (const Toy& toy : toys) put(toy.place, toy.sign);
  put(cat.place, 'C');
  put(dog.place, dog.place == cat.place ? '&' : 'D');
  return yard;
}

void describe(const Pet& pet) {
  std::cout << "   " << std::left << std::setw(12) << (pet.activity ? pet.activity->name : "sit")
            << std::right << std::setw(4) << pet.fun << std::setw(7) << pet.energy;
}

}  // namespace

int main() {
  pets::Toys toys;
  Pet cat{.toys = toys, .place = 3, .fun = 80, .energy = 40};
  Pet dog{.toys = toys, .place = 26, .fun = 40, .energy = 90};

  sceneflow::Loop loop;
  const sceneflow::Flow<Pet> flow = pets::make_flow();
  sceneflow::StateMachine<Pet> cat_mind{loop, flow, cat, {.seed = 1}};
  sceneflow::StateMachine<Pet> dog_mind{loop, flow, dog, {.seed = 2}};
  cat_mind.start();
  dog_mind.start();

  const auto add = [&](const Toy& toy, const char* news) {
    std::cout << "      " << news << '\n';
    toys.push_back(toy);
    cat_mind.send("toy.appeared");
    dog_mind.send("toy.appeared");
  };

  std::cout << "time  the yard (& is both pets)        the cat (C)  fun energy"
               "   the dog (D)  fun energy\n";
  for (; loop.now() <= 20s; loop.advance(1s)) {
    if (loop.now() == 2s) add(pets::make_ball(15), "A ball (o) rolls in.");
    if (loop.now() == 5s) add(pets::make_mat(1), "A mat (=) is laid out.");
    if (loop.now() == 12s) add(pets::make_box(28), "A box (#) is delivered.");
    std::cout << std::setw(3) << loop.now() / 1s << "s  " << picture(toys, cat, dog);
    describe(cat);
    describe(dog);
    std::cout << '\n';
  }
}

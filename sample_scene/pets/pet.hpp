#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include <sceneflow/context.hpp>
#include <sceneflow/flow.hpp>

namespace pets {

inline constexpr int yard_width = 30;

struct Pet;
struct Toy;

/// Something that a toy offers a pet.
struct Activity {
  std::string name;
  /// How much the pet would like it now, from 0 to 100.
  std::function<int(const Pet&)> appeal;
  /// Runs inside the pet's own command, once the pet is at the toy.
  std::function<sceneflow::Task(sceneflow::Context<Pet>&, Toy&)> perform;
};

struct Toy {
  char sign;
  int place;
  std::vector<Activity> activities;
};

/// A deque, so that a toy stays where it is in memory when another appears.
using Toys = std::deque<Toy>;

struct Pet {
  Toys& toys;
  int place = 0;
  int fun = 50;
  int energy = 50;
  const Activity* activity = nullptr;  ///< Null while it sits.
};

/// Fun and energy go from 0 to 100.
inline void change(int& need, int amount) { need = std::clamp(need + amount, 0, 100); }

/// The game sends it "toy.appeared" after it has added one.
sceneflow::Flow<Pet> make_flow();

}  // namespace pets

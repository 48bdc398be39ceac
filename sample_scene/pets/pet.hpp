#pragma once

#include <deque>

#include <sceneflow/flow.hpp>

namespace pets {

inline constexpr int yard_width = 30;

struct Toy {
  enum Kind { ball, mat };

  Kind kind;
  int place;
};

/// A deque, so that a toy stays where it is in memory when another appears.
using Toys = std::deque<Toy>;

/// Fun and energy go from 0 to 100.
struct Pet {
  Toys& toys;
  int place = 0;
  int fun = 50;
  int energy = 50;
};

/// The game sends it "toy.appeared" after it has added one.
sceneflow::Flow<Pet> make_flow();

}  // namespace pets

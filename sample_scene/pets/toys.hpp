#pragma once

#include "pet.hpp"

namespace pets {

Toy make_ball(int place);
Toy make_mat(int place);
Toy make_box(int place);

}  // namespace pets

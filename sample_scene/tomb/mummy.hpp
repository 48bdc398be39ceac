#pragma once

#include <sceneflow/flow.hpp>

#include "tomb.hpp"

namespace tomb {

/// All that differs from one mummy to the next. The flow is shared, and holds none of it.
struct Mummy {
  const Tomb& tomb;
  Cell at;
};

/// The game sends it "amulet" when the hero raises one.
sceneflow::Flow<Mummy> make_flow();

}  // namespace tomb

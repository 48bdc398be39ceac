#pragma once

#include <sceneflow/flow.hpp>

#include "game.hpp"

namespace arcade {

sceneflow::Flow<Game> make_flow();

}  // namespace arcade

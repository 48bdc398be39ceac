#pragma once

#include <chrono>

#include <sceneflow/command.hpp>
#include <sceneflow/named.hpp>

#include "game.hpp"

// The words that every stage uses.

namespace arcade {

using namespace std::chrono_literals;
using sceneflow::Cause, sceneflow::Duration, sceneflow::Outcome, sceneflow::RunStatus;
using sceneflow::fault, sceneflow::named, sceneflow::success, sceneflow::Task;

using Command = sceneflow::Command<Game>;

inline float in_seconds(Duration time) { return std::chrono::duration<float>{time}.count(); }

}  // namespace arcade

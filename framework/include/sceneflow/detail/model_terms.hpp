#pragma once

#include <cstdint>

namespace sceneflow::detail {

using StateId = std::uint32_t;

enum class StateKind : unsigned char { ordinary, parallel, shallow_history, deep_history };

/// What sets a transition off. `outcome` is either outcome. `always` is SCXML's eventless
/// transition, which unlike `when` is neither polled each frame nor kept from spinning.
enum class Trigger : unsigned char { event, success, fault, outcome, after, when, always };

/// What a transition does to the active states.
enum class Move : unsigned char {
  unfinished,
  stay,
  to,
  push,
  pop,
  replace,
  back,
  best,
  random,
  pop_to,
  skip
};

/// When a state's action runs.
enum class Moment : unsigned char { enter, exit, suspend, resume };

}  // namespace sceneflow::detail

#pragma once

#include <set>
#include <span>

#include "flow/table.hpp"
#include "persist/save.hpp"

// While one timer runs alone, it makes no difference when before its deadline the game acts. Where
// several race, it may decide which rings first. Their delays are multiples of one unit, so all
// that counts is how many whole units each has left, and the order of the fractions. These are the
// clock regions of Alur and Dill's timed automata, and the search goes through all of them.
//
// That argument fails if a timer is suspended while others go on. Then the search only samples.

namespace sceneflow::detail::proving {

struct Timer {
  const CompiledState* state;
  Duration left;
};

struct Timing {
  std::set<const CompiledState*> racing;  // the states whose timers have run beside others
  Duration unit{};                        // the greatest common divisor of their delays
  bool is_sampled = false;                // the game acts only at multiples of `tick`

  [[nodiscard]] Duration tick() const noexcept { return std::max(unit / 2, Duration{1}); }
  /// Whether these running timers are all known to race.
  [[nodiscard]] bool covers(std::span<const Timer> timers) const;
  /// The wait after which the game's next move may have another effect. There must be a timer.
  [[nodiscard]] Duration next_wait(std::span<const Timer> timers) const;

  bool operator==(const Timing&) const = default;
};

/// Spreads the fractions of the timers evenly over a unit, so that one save stands for all that
/// have them in that order. All must be running. It gives false if the unit is too short for them.
bool even_out_timers(Save& save, Duration unit);

}  // namespace sceneflow::detail::proving

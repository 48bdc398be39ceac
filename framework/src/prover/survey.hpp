#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "flow/definition.hpp"

namespace sceneflow::detail::proving {

/// What the prover needs to know of a flow and its inner flows before it searches.
struct Survey {
  explicit Survey(const Definition& outermost);

  std::vector<const Definition*> flows;
  /// The events that states, and the lines of scripts, take or defer.
  std::set<std::string> wanted_events;
  /// An event that only "*" takes. It is among those if a state or line has a "*".
  std::string unnamed_event = "anything";
  /// The wanted events that a flow sends itself, so that the game does not.
  std::set<std::string> own_events;
  /// The scores that compete with an expression under `best`, and so can be any number.
  std::set<std::string, std::less<>> open_scores;
  /// The states that have a script with a `skipped` line.
  std::set<const State*> skippable;
  /// Of the timers that a state has, in its scripts too. The root has a flow's delayed sends.
  struct Delays {
    Duration::rep unit = 0;  // the greatest common divisor of the fixed delays
    bool has_variables = false;
  };
  std::map<const State*, Delays> delays;
  std::string obstacle;  // why nothing can be proved; empty if there is none
  bool asks_the_game = false;
  bool has_late_variables = false;
  bool goes_back = false;
  bool has_exit_commands = false;  // a `via`, `exit_via` or `overlap`
};

}  // namespace sceneflow::detail::proving

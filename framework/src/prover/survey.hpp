#pragma once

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
  /// Those of them that a flow sends itself, so that the game does not.
  std::set<std::string> own_events;
  /// The scores that vie with an expression under `best`, and so can be any number.
  std::set<std::string, std::less<>> open_scores;
  /// The states that have a script with a `skipped` line.
  std::set<const State*> skippable;
  std::string obstacle;  // why nothing can be proved; empty if there is none
  bool asks_the_game = false;
  bool draws = false;
  bool has_late_variables = false;
  /// What a move does to all but the variables follows from the transitions that it takes. No
  /// script, inner flow, graceful exit, delay or payload depends on a variable in some other way.
  bool transitions_tell_all = true;
  bool goes_back = false;
  bool has_exit_commands = false;  // which `sceneflow run` ends at once
};

}  // namespace sceneflow::detail::proving

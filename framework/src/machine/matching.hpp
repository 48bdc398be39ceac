#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "machine/chart.hpp"

// Finding, in a flow that may have been edited, what a snapshot or an older flow speaks of.

namespace sceneflow::detail {

/// Finds states by their names, and by their former names.
class Renames {
 public:
  explicit Renames(const Definition& flow);

  /// Null if there is none.
  [[nodiscard]] const Row* find(std::string_view name) const;

  /// Those of them that exist, ascending.
  [[nodiscard]] std::vector<StateId> find_all(const std::vector<std::string>& names) const;

 private:
  const Definition& flow_;
  std::unordered_map<std::string_view, StateId> former_;
};

/// What set a graceful exit off, such as "on quit" or "after 2s". Saves hold these words. The
/// second of a state's transitions that look alike is "on quit #2".
[[nodiscard]] std::string trigger_words(const Plan& departure);

/// The graceful rule of `state` with that trigger and command that can lead to `targets`.
[[nodiscard]] const Rule* find_graceful_rule(const Row& state, std::string_view trigger,
                                             std::string_view command,
                                             std::span<const StateId> targets);

/// The graceful exit that `state` has under way.
[[nodiscard]] const Departure& departure_of(Chart& chart, const Activation& state);

/// The plan of a graceful exit whose targets were chosen earlier.
[[nodiscard]] Plan plan_departure(Chart& chart, Activation& source, const Rule& rule,
                                  std::span<const StateId> targets);

/// Whether a history could have recorded these states (ascending).
[[nodiscard]] bool could_record(const Row& history, std::span<const StateId> states);

/// How many of a state's `after` rules are over once the one with that delay is.
[[nodiscard]] std::size_t timers_up_to(const Row& state, std::optional<Duration> passed);

/// What a snapshot has of a state's own command, or of its `with` command at that position. Null if
/// the state ran no command of that name then.
[[nodiscard]] const Snapshot::Command* saved_command(const Snapshot::State& saved,
                                                     const CommandSpec& command);
[[nodiscard]] const Snapshot::Command* saved_with(const Snapshot::State& saved, const State& state,
                                                  std::size_t position);

/// The slots that hold the children of `state`: a stack from the top down, or regions in order.
[[nodiscard]] std::vector<Activation**> child_slots(Activation& state);

/// The chart that a `RunFlow` runs. Null for any other command.
[[nodiscard]] Chart* inner_chart(const Job& command);

}  // namespace sceneflow::detail

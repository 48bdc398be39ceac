#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sceneflow/duration.hpp>
#include <sceneflow/snapshot.hpp>

#include "machine/saved_parts.hpp"

namespace sceneflow::detail {

/// The longest time that a save may hold, and so that a script may reach.
inline constexpr Duration longest_saved_time = std::chrono::years{100};

/// What is inside a `Snapshot`. It names states and never numbers them, so that it outlasts edits
/// of the flow.
struct Save {
  /// A state's own command, or one of its `with` commands.
  struct Command {
    std::string name;
    bool finished = false;    // A finished command is not started again.
    std::string saved;        // What its `on_save()` gave.
    std::vector<Save> inner;  // One, if it is a `RunFlow`.
    std::uint32_t rank = 0;   // Of all that wait for the same moment, the lowest is first.

    bool operator==(const Command&) const = default;
  };

  struct Via : SavedExit {
    Command command;

    bool operator==(const Via&) const = default;
  };

  struct State {
    std::string name;        // Empty for the flow itself.
    bool suspended = false;  // It lies under a pushed sibling.
    bool succeeded = false;
    bool completing = false;  // A reload has completed its regions, and that waits to be routed.
    std::string from;         // `cause().from()`.
    std::string back;         // Where `back()` leads.
    /// How long its `after` transitions have been counting, and the longest delay that has passed.
    Duration elapsed{};
    std::optional<Duration> passed;
    std::uint32_t rank = 0;  // Of its next `after`, as for a command.
    std::optional<Command> command;
    std::vector<Command> with;
    std::optional<Via> via;
    std::vector<SavedVariable> delays{};  // The variables of its `after`, when they were read.

    bool operator==(const State&) const = default;
  };

  using History = SavedHistory;
  using HeldEvent = SavedEvent;

  std::string flow;  // The flow's name, if it has one.
  /// The flow itself, then each parent before its children, and a stack from the bottom up.
  std::vector<State> states;
  std::vector<History> histories;
  std::vector<HeldEvent> events;
  std::string previous;
  Duration time{};
  double time_scale = 1;
  std::uint64_t random = 0;
  std::uint32_t poll_rank = 0;  // Of its `when` rules in a frame, as for a command.
  std::vector<SavedVariable> variables{};

  bool operator==(const Save&) const = default;
};

SCENEFLOW_API Snapshot make_snapshot(Save save);

/// An empty snapshot gives a save without states.
SCENEFLOW_API const Save& save_of(const Snapshot& snapshot) noexcept;

}  // namespace sceneflow::detail

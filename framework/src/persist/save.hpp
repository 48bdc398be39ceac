#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sceneflow/duration.hpp>
#include <sceneflow/snapshot.hpp>

#include "machine/saved_parts.hpp"
#include "steps/fate.hpp"

namespace sceneflow::detail {

/// The longest time that a save may hold, and so that a script may reach.
inline constexpr Duration longest_saved_time = std::chrono::years{100};

/// The most steps and subcommands that a save may count, since a restore passes each of them.
inline constexpr std::uint64_t most_saved_steps = 20'000'000;

/// What is inside a `Snapshot`. It names states and never numbers them, so that it outlasts edits
/// of the flow.
struct Save {
  /// A part of a script's progress: some steps of one name, or subcommands of one type, that came
  /// in a row and had the same fate. Those of one kind and name stand in their order.
  struct Entry {
    enum class Kind : unsigned char {
      step,
      subcommand,
      branch,   // All branches at one `position` of the joins.
      race,     // The one of that number in a step, counted from 1, with its branches.
      unknown,  // The spawns from `position` on, which ended before anything was noted.
    };

    Kind kind = Kind::step;
    std::string name;
    std::uint32_t position = 0;  // If it has ended: how many others had, at the same `time`.
    std::uint32_t count = 1;
    Fate fate = Fate::finished;
    std::string result;
    /// The age of one that is running, or the lead of a branch over its step. Otherwise when the
    /// last one ended, by the age of the step or command around it.
    Duration time{};
    bool due = false;             // One of its deadlines has come, but a suspension has come first.
    std::string saved;            // Of a running subcommand, as for a command,
    std::vector<Save> inner;      // and likewise.
    std::vector<Entry> progress;  // Of a branch or a race, or of one that is running.

    [[nodiscard]] bool is_part() const noexcept {
      return kind == Kind::branch || kind == Kind::race;
    }
    bool operator==(const Entry&) const = default;
  };

  /// A state's own command, or one of its `with` commands.
  struct Command {
    std::string name;
    bool finished = false;    // A finished command is not started again.
    std::string saved;        // What its `on_save()` gave.
    std::vector<Save> inner;  // One, if it is a `RunFlow`.
    std::uint32_t rank = 0;   // Of all that wait for the same moment, the lowest is first.
    // Of a script.
    Duration elapsed{};
    std::vector<Entry> progress{};
    std::vector<std::uint32_t> ranks{};  // Of all that waits in it, in the order of the tree.
    bool unrouted = false;  // It has finished, and its success waits for its state to resume.

    bool operator==(const Command&) const = default;
  };

  struct Via : SavedExit {
    Command command;  // Without a name once the transition only waits for `exit_via` commands.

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
    std::string cause{};  // Of a state that is marked `rebuild`, as `cause_as_text` gives it.
    std::vector<SavedVariable> delays{};  // The variables of its `after`, when they were read.
    bool covered = false;                 // It is suspended, but its commands go on.
    std::optional<Command> exit_via{};    // If it has started.

    bool operator==(const State&) const = default;
  };

  std::string flow;  // The flow's name, if it has one.
  /// The flow itself, then each parent before its children, and a stack from the bottom up.
  std::vector<State> states;
  std::vector<SavedHistory> histories;
  std::vector<SavedEvent> events;
  std::string previous;
  Duration time{};
  double time_scale = 1;
  std::uint64_t random = 0;
  std::uint32_t poll_rank = 0;  // Of its `when` rules in a frame, as for a command.
  std::vector<SavedVariable> variables{};
  Duration freeze{};  // What is left of one.

  bool operator==(const Save&) const = default;
};

/// What makes an entry one that no snapshot has, such as "must have a count of 1". Null if nothing
/// does. It does not look at the entries inside.
[[nodiscard]] SCENEFLOW_API const char* flaw_of(const Save::Entry& entry) noexcept;

/// What it counts toward `most_saved_steps`, without the entries inside.
[[nodiscard]] inline std::uint32_t steps_in(const Save::Entry& entry) noexcept {
  return entry.fate == Fate::again || entry.kind == Save::Entry::Kind::unknown ? 0 : entry.count;
}

SCENEFLOW_API Snapshot make_snapshot(Save save);

/// An empty snapshot gives a save without states.
SCENEFLOW_API const Save& save_of(const Snapshot& snapshot) noexcept;

}  // namespace sceneflow::detail

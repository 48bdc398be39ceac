#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "introspect/machine_view.hpp"
#include "prover/survey.hpp"
#include "script/step.hpp"

namespace sceneflow::detail::proving {

/// Something that the game can do to a machine.
struct GameMove {
  Step step;
  std::optional<Event> event{};  // of a `send`
};

using MoveId = std::uint32_t;

/// While one timer runs alone, it makes no difference when before its deadline an event comes.
/// Where two run at once it may decide which rings first, so those are waited for in ticks.
struct Pace {
  std::set<const CompiledState*> racing;  // the states that have such timers
  Duration tick{};                        // zero until a race has been found

  bool operator==(const Pace&) const = default;
};

/// Finds the moves that may change a machine.
class Moves {
 public:
  /// Move 0 is the start.
  Moves(const Survey& survey, const std::vector<Step>& sends, Pace pace, bool fail_anything);

  /// What a machine at rest offers.
  struct Offer {
    std::vector<MoveId> moves;
    bool only_the_table_listens = true;  // no command waits for an event, and no flow runs inside
  };
  [[nodiscard]] Offer offered_by(const FlowView& view, bool needs_frame);

  [[nodiscard]] const GameMove& operator[](MoveId id) const noexcept { return moves_[id]; }

  /// The pace that all timers so far would need.
  [[nodiscard]] Pace needed_pace() const;
  /// Whether anything has waited for a frame, so that two waits are not the same as their sum.
  [[nodiscard]] bool counts_frames() const noexcept { return counts_frames_; }

 private:
  struct Timer {
    const CompiledState* state;
    Duration left;
  };

  void look_at(const StateView& view, bool is_routed);
  void look_at(const CommandView& command, const StateView& owner, bool is_routed);
  void add_outcomes(const FlowView& view);
  void add_wait();
  void add_sends(const EventPattern& pattern, std::vector<MoveId>& moves) const;
  void add(const Step& step);
  const std::vector<MoveId>& sends_for(const CompiledState& state, bool is_suspended);

  const Survey& survey_;
  const Pace pace_;
  const bool fail_anything_;
  std::deque<GameMove> moves_;
  MoveId sends_end_ = 0;
  std::map<std::string, MoveId> ids_;
  std::map<std::pair<const CompiledState*, bool>, std::vector<MoveId>> sends_;
  std::set<const CompiledState*> racing_;
  std::unordered_map<const CompiledState*, Duration::rep> units_;  // that divide each one's timers
  bool counts_frames_ = false;
  // Of the machine at hand.
  Offer offer_;
  std::vector<Timer> timers_;
  std::vector<std::pair<const CommandView*, bool>> stand_ins_;  // and whether its fault has a route
};

}  // namespace sceneflow::detail::proving

#pragma once

#include <deque>
#include <map>
#include <vector>

#include "introspect/machine_view.hpp"
#include "prover/layout.hpp"
#include "prover/survey.hpp"
#include "prover/timers.hpp"
#include "script/step.hpp"

namespace sceneflow::detail::proving {

/// Something that the game can do to a machine.
struct GameMove {
  Step step;
  Event event{""};  // of a `send`
  /// A `succeed` or `fail` names its command by a region, and a position among the stand-ins that
  /// run there. The command's name in a script depends on the other regions, so it is found later.
  RegionId region = root_region;
  std::uint32_t stand_in = 0;
};

using MoveId = std::uint32_t;
inline constexpr MoveId the_start = 0;

/// What the game can do to one region of a machine at rest. An offer depends only on the cells of
/// that region and the regions around it.
struct Offer {
  std::vector<MoveId> moves;    // without waits, which come from `timers`
  std::vector<MoveId> awaited;  // those of them that a command waits for
  std::vector<Timer> timers;    // that run
  bool needs_frame = false;     // for more than its `when` rules
  bool has_eventless = false;
  bool has_listeners = false;     // a command waits for an event, or a flow runs inside
  bool is_in_every_step = false;  // a move of another region may change it or depend on it
  bool heeds_any_event = false;   // even an event that nothing takes may change it
  bool is_unfinished = true;      // it has no state that is final, has succeeded or has regions
  bool has_goal = false;          // for the caller to fill in
};

/// Finds the moves that may change a machine, and numbers them.
class Moves {
 public:
  Moves(const Survey& survey, const Layout& layout, const std::vector<Step>& sends,
        bool fail_anything);

  /// By region.
  [[nodiscard]] std::vector<Offer> offers_of(const FlowView& view);
  [[nodiscard]] MoveId wait(Duration length);
  [[nodiscard]] MoveId any_event() {
    return id_of({.kind = Step::Kind::send, .name = survey_.unnamed_event});
  }

  [[nodiscard]] const GameMove& operator[](MoveId id) const noexcept { return moves_[id]; }
  /// The step of a script for a move that this machine offers.
  [[nodiscard]] Step step_for(MoveId id, const MachineRef& machine);

 private:
  /// Where a state or command stands.
  struct Surroundings {
    RegionId region;
    bool is_inner;
    bool is_routed;  // a fault here has a route
  };

  void look_at(const StateView& view, Surroundings around);
  void look_at(const CommandView& command, const StateView& owner, Surroundings around);
  void add_sends(const EventPattern& pattern, std::vector<MoveId>& moves) const;
  MoveId id_of(const Step& step, RegionId region = root_region, std::uint32_t stand_in = 0);
  const std::vector<MoveId>& sends_for(const CompiledState& state, bool is_suspended);

  const Survey& survey_;
  const Layout& layout_;
  const bool fail_anything_;
  std::deque<GameMove> moves_;
  MoveId sends_end_ = 0;
  std::map<std::tuple<Step::Kind, std::string, RegionId, std::uint32_t>, MoveId> ids_;
  std::map<Duration, MoveId> waits_;
  std::map<std::pair<const CompiledState*, bool>, std::vector<MoveId>> sends_;
  // Of the machine at hand.
  std::vector<Offer> offers_;
  std::vector<std::vector<const CommandView*>> stand_ins_;  // by region
  /// For each region and flow, whether the first of its listeners is an inner flow.
  std::map<std::pair<RegionId, const CompiledState*>, bool> listeners_;
};

}  // namespace sceneflow::detail::proving

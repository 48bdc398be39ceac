#pragma once

#include <memory>

#include "prover/driven_machine.hpp"
#include "prover/growth.hpp"
#include "prover/moves.hpp"
#include "prover/step_cache.hpp"

namespace sceneflow::detail::proving {

/// The game does not send an event again while this many of it are deferred.
inline constexpr std::size_t most_held_alike = 2;

/// What stays the same through all searches of one proof.
struct ProofTask {
  const Flow<NoGame>& flow;
  const ProofSettings& settings;
  const Survey& survey;
  const Layout& layout;
  const Question& question;
};

/// Distinctions that multiply the situations, and are left out until a search shows a need for
/// them.
struct Refinements {
  Timing timing;
  /// A rule without an event, other than a `when` of the outermost flow, may be ready at rest. Then
  /// the order of all that waits counts, and any step may depend on any region.
  bool are_regions_coupled = false;

  bool operator==(const Refinements&) const = default;
};

/// A move, with the answers that its guards, scores and draws got. It labels an edge of the graph.
struct Turn {
  MoveId move;
  std::vector<Answer> answers;
  Choices::Forks forks;
};
using TurnId = std::uint32_t;

/// Tells where the moves lead from one situation. It plays those that are not in its cache.
class Stepper {
 public:
  Stepper(const ProofTask& proof_task, const std::vector<Step>& sends, Refinements given);

  /// All cells are zero before the start.
  void go_to(const Cells& cells);
  [[nodiscard]] bool is_running() const noexcept { return at_.cells[root_region] != 0; }
  [[nodiscard]] bool is_at_goal() const noexcept { return is_at_goal_; }
  /// Null if all hold.
  [[nodiscard]] const Invariant* broken_invariant();

  struct Arrival {
    enum class Kind : unsigned char { situation, end, end_at_goal, not_followed };

    TurnId turn;
    Kind kind;
    // On the way.
    bool has_met_goal;
    bool has_met_unless;
  };
  /// The cells are those of a `Kind::situation`. It stops early once there is a `finding`.
  void for_each_arrival(FunctionRef<void(const Arrival&, const Cells&)> visit);

  /// Takes that turn with the timers as they really are, and gives its step unless it is the start.
  std::optional<Step> replay(const Turn& turn);
  /// The machine, put into the situation at hand.
  DrivenMachine& load();
  [[nodiscard]] const MachineRef& last_played() const noexcept { return driven_->machine(); }

  [[nodiscard]] const Turn& turn(TurnId id) const noexcept { return turns_[id]; }
  [[nodiscard]] const Step& step_of(MoveId move) const noexcept { return moves_[move].step; }
  [[nodiscard]] const Growth& growth() const noexcept { return growth_; }
  [[nodiscard]] Refinements needed_refinements() const;
  /// Whether it needs more refinements than it was given. Then its results are void.
  [[nodiscard]] bool needs_more() const { return needed_refinements() != given_; }
  /// Whether anything has waited for a frame, so that two waits are not the same as their sum.
  [[nodiscard]] bool counts_frames() const noexcept { return counts_frames_; }
  [[nodiscard]] bool has_left_out_deferrals() const noexcept { return has_left_out_deferrals_; }
  /// Without the cache, which has a limit of its own.
  [[nodiscard]] std::size_t memory() const noexcept;

  const ProofTask task;
  /// What a step has met: a fault or a broken invariant at the end, or something past a limit.
  std::optional<Proof> finding;
  TurnId turn_to_finding = 0;

 private:
  enum class Asked : unsigned char { move, readiness, invariant };
  /// A region that offers a move.
  struct Taker {
    MoveId move;
    RegionId region;

    auto operator<=>(const Taker&) const = default;
  };

  void look_up_offers();
  void add_wait();
  [[nodiscard]] const Offer& offer_of(RegionId region) const noexcept {
    return offers_[contexts_[region]];
  }
  bool may_take(const Taker& taker);
  /// Whether a rule of the region may take that `send`, or without one, may fire with no event.
  bool has_ready_rule(RegionId region, std::optional<MoveId> send);
  void begin_query(Asked asked, std::uint32_t number);
  std::string_view arrivals_of(std::span<const Taker> takers);
  void play_once(MoveId move);
  Arrival::Kind read_next_cells(MoveId move, DrivenMachine::Effect effect, bool is_race);
  void write_arrival(MoveId move, Arrival::Kind kind, std::span<const CellId> writes);
  Arrival::Kind judge_end();
  Arrival::Kind save_into(Cells& cells, MoveId move, bool evens_out);
  void give_up(std::string why);
  TurnId number_turn(MoveId move);

  const Refinements given_;
  Refinements found_;
  Moves moves_;
  Choices choices_;
  CellCodec codec_;
  Growth growth_;
  Footprint footprint_;
  StepCache cache_;
  std::unique_ptr<DrivenMachine> driven_;
  Cells loaded_;  // the situation that the machine is in; empty if that is not known

  ByteTable context_keys_;     // a context is a region's cell with those of the regions around it
  std::vector<Offer> offers_;  // by context
  ByteTable turn_keys_;
  std::vector<Turn> turns_;
  std::size_t other_memory_ = 0;  // of the offers and turns
  bool counts_frames_ = false;
  bool has_left_out_deferrals_ = false;

  // Of the situation at hand.
  StepCache::Situation at_;
  std::vector<std::uint32_t> contexts_;  // by region
  std::vector<RegionId> in_every_step_;
  std::vector<Taker> takers_;  // sorted
  std::vector<Timer> timers_;
  bool is_at_goal_ = false;
  bool has_listeners_ = false;
  // Kept for their memory.
  std::string key_, answer_;
  std::vector<RegionId> concerned_;
  Cells next_;
};

}  // namespace sceneflow::detail::proving

#pragma once

#include <memory>

#include "prover/growth.hpp"
#include "prover/moves.hpp"
#include "prover/puppet.hpp"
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

/// What makes a search dear, and is left out until one has shown that it is needed.
struct Needs {
  Pace pace;
  /// A rule without an event, other than a `when` of the outermost flow, may be ready at rest. Then
  /// the order of all that waits counts, and any step may depend on any region.
  bool is_entangled = false;

  bool operator==(const Needs&) const = default;
};

/// A move, with what the game and chance said to it.
struct Turn {
  MoveId move;
  std::vector<Answer> answers;
  Choices::Forks forks;
};
using TurnId = std::uint32_t;

/// Tells where the moves lead from one situation. It has the puppet play those that it does not
/// remember.
class Stepper {
 public:
  Stepper(const ProofTask& proof_task, const std::vector<Step>& sends, Needs given);

  /// All cells are zero before the start.
  void go_to(const Cells& cells);
  [[nodiscard]] bool is_running() const noexcept { return at_.cells[trunk] != 0; }
  [[nodiscard]] bool is_at_goal() const noexcept { return is_at_goal_; }
  /// Null if all hold.
  [[nodiscard]] const Invariant* broken_invariant();

  struct Arrival {
    enum class Kind : unsigned char { situation, end, end_at_goal, not_followed };

    TurnId turn;
    Kind kind;
    bool has_met_goal;  // on the way
  };
  /// The cells are those of a `Kind::situation`. It stops early once there is a `finding`.
  void for_each_arrival(FunctionRef<void(const Arrival&, const Cells&)> visit);

  /// Takes that turn with the timers as they really are, and gives its step unless it is the start.
  std::optional<Step> replay(const Turn& turn);
  /// The puppet, in the situation at hand.
  Puppet& load();
  [[nodiscard]] const MachineRef& last_played() const noexcept { return puppet_->machine(); }

  [[nodiscard]] const Turn& turn(TurnId id) const noexcept { return turns_[id]; }
  [[nodiscard]] const Step& step_of(MoveId move) const noexcept { return moves_[move].step; }
  [[nodiscard]] const Growth& growth() const noexcept { return growth_; }
  [[nodiscard]] Needs needs() const;
  /// If so, nothing that it has told counts.
  [[nodiscard]] bool needs_more() const { return needs() != given_; }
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
  /// For that `send`, or without one for no event.
  bool has_ready_rule(RegionId region, std::optional<MoveId> send);
  void begin_question(Asked asked, std::uint32_t number);
  std::string_view arrivals_of(std::span<const Taker> takers);
  void play_once(MoveId move);
  Arrival::Kind read_next_cells(MoveId move, Puppet::Effect effect, bool is_race);
  void write_arrival(MoveId move, Arrival::Kind kind, std::span<const CellId> writes);
  Arrival::Kind judge_end();
  Arrival::Kind save_into(Cells& cells, MoveId move, bool evens_out);
  void give_up(std::string why);
  TurnId number_turn(MoveId move);

  const Needs given_;
  Needs found_;
  Moves moves_;
  Choices choices_;
  Contents contents_;
  Growth growth_;
  Footprint footprint_;
  StepCache cache_;
  std::unique_ptr<Puppet> puppet_;
  Cells loaded_;  // where the puppet is; empty if that is not known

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

#pragma once

#include <memory>

#include "explorer/payloads.hpp"
#include "prover/puppet.hpp"
#include "prover/question.hpp"
#include "prover/situations.hpp"

namespace sceneflow::detail::proving {

/// The game does not send an event again while this many of it are deferred.
inline constexpr std::size_t most_held_alike = 2;

/// One breadth-first search, with one set of payloads and one pace.
class Search {
 public:
  Search(const Flow<NoGame>& flow, const ProofSettings& settings, const Survey& survey,
         const Question& question, const std::vector<Step>& sends, Pace pace);

  /// Gives a proof without its script and assumptions.
  Proof run();

  /// A move, with what the game and chance said to it.
  struct Turn {
    const GameMove* move;  // null for the start
    std::vector<Answer> answers;
    Choices::Forks forks;
    NodeId from;
  };
  /// The shortest way to what `run` has found.
  [[nodiscard]] std::vector<Turn> way_to_finding() const;

  /// Puts the puppet where that turn leads.
  Puppet& play(const Turn& turn);
  Puppet& load(NodeId node);

  /// How many distinct values each variable has had, up to `most`. `samples` gets them, unless it
  /// is null. An inner flow's variables go by their own names.
  std::map<std::string, std::size_t> count_values(exploring::SeenValues* samples, std::size_t most);

  [[nodiscard]] const Moves& moves() const noexcept { return moves_; }
  [[nodiscard]] std::size_t controls() const noexcept { return situations_.controls(); }
  [[nodiscard]] bool has_met_limit() const noexcept { return has_met_limit_; }
  [[nodiscard]] bool has_left_out_deferrals() const noexcept { return has_left_out_deferrals_; }

 private:
  struct Label {
    MoveId move;
    std::vector<Answer> answers;
    Choices::Forks forks;
  };

  void expand(NodeId node);
  const Moves::Offer& offer_at(ControlId control);
  void try_move(NodeId node, MoveId id, bool only_the_table_listens);
  std::optional<std::pair<NodeId, bool>> add_situation(const GameMove* move);
  std::optional<std::pair<NodeId, bool>> follow_trail(NodeId from, MoveId id);
  void note_edge(NodeId from, MoveId move, NodeId to, bool is_new);
  void give_up(std::string why);
  std::uint32_t label_of(MoveId move);
  [[nodiscard]] bool is_within_limits();
  void look_for_locks();

  const Flow<NoGame>& flow_;
  const ProofSettings& settings_;
  const Survey& survey_;
  const Question& question_;
  Moves moves_;
  Situations situations_;
  Graph graph_;
  std::unique_ptr<Puppet> puppet_;
  /// Where the puppet is, compared with the node at hand.
  enum class Stand : unsigned char { there, other_values, elsewhere } stand_ = Stand::elsewhere;
  ControlId control_ = no_control;  // of the node at hand,
  std::vector<Value> values_;       // and its variables

  std::vector<const Moves::Offer*> offers_;  // by control
  std::map<std::pair<std::vector<MoveId>, bool>, Moves::Offer> distinct_offers_;
  ByteTable trails_;
  std::vector<ControlId> trail_ends_;
  ByteTable label_keys_;
  std::vector<Label> labels_;
  std::vector<std::uint32_t> plain_labels_;  // by move

  std::vector<bool> hopeful_{false};  // by node: it is at the goal, or may get there
  std::vector<bool> found_;  // by node: the way to the finding ends, or takes its last turn, here
  std::optional<std::uint32_t> last_label_;
  std::size_t other_memory_ = 0;  // of the offers and labels
  Proof proof_;
  bool has_met_limit_ = false;
  bool has_left_out_deferrals_ = false;
};

}  // namespace sceneflow::detail::proving

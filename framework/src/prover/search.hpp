#pragma once

#include "prover/graph.hpp"
#include "prover/stepper.hpp"

namespace sceneflow::detail::proving {

/// One breadth-first search, with one set of payloads and one `Refinements`.
class Search {
 public:
  Search(Stepper& stepper, const ProofSettings& settings);

  /// Gives a proof without its script and assumptions. It may stop early if the stepper needs more.
  Proof run();

  /// The shortest way to what `run` has found.
  [[nodiscard]] std::vector<Turn> way_to_finding() const;

  [[nodiscard]] bool has_met_limit() const noexcept { return has_met_limit_; }

 private:
  void expand(NodeId node);
  NodeId add(const Stepper::Arrival& arrival, const Cells& cells, bool is_excused);
  [[nodiscard]] bool is_within_limits();
  [[nodiscard]] bool is_worth_going_on();
  void look_for_locks();

  Stepper& stepper_;
  const ProofSettings& settings_;
  /// By node, its cells. The two ends, at the goal and not, are a zero and one byte more. No
  /// running situation begins with a zero, since its root region is there.
  /// One that is excused has a further byte.
  ByteTable situations_;
  Graph graph_;
  std::vector<bool> reaches_goal_{false};  // by node: it is at the goal, or may get there
  std::vector<bool> is_excused_{false};    // by node: it comes after a state of `--unless`
  std::vector<bool> found_;  // by node: it has the finding, or `last_turn_` leads from it to that
  std::optional<TurnId> last_turn_;
  std::optional<NodeId> gives_up_at_;
  Proof proof_;
  bool has_met_limit_ = false;
  // Kept for their memory.
  Cells cells_;
  std::string key_;
};

}  // namespace sceneflow::detail::proving

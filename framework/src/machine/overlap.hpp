#pragma once

#include <vector>

#include "machine/plan.hpp"
#include "machine/state_node.hpp"

namespace sceneflow::detail {

[[nodiscard]] inline bool has_overlap(const Plan& plan) noexcept {
  return plan.rule != nullptr && plan.rule->transition->overlap.has_value();
}

/// Keeps the memory, and so the resources, of the states that a plan with an overlap leaves.
class LeftStates {
 public:
  /// It is made before the plan is taken.
  LeftStates(Chart& chart, const Plan& plan);
  LeftStates(LeftStates&&) noexcept = default;
  ~LeftStates();

  std::pmr::vector<StateNode*> nodes;  // in the order in which they are left
};

struct InOverlaps;

/// The parent of a transition's `overlap` command. A child pins its parent, so the resources that
/// this holds outlast all of that command's code and memory.
class SCENEFLOW_API Overlap final : public Node, public Link<InOverlaps> {
 public:
  /// The plan has just been taken.
  static void start(Chart& chart, const Plan& plan, Cause cause, LeftStates&& left);

  Overlap(StateNode& target, const Activation& outermost, LeftStates&& kept) noexcept;

  const Activation& entered;  // the outermost state that the transition has entered
  const LeftStates left;

 private:
  void fail(Outcome&& fault) noexcept override;
  void on_child_ended(CommandNode& /*child*/) noexcept override { stop(); }
  void clean_up() noexcept override;
  void dispose() noexcept override { dispose_of(*this); }
};

/// A chart's overlaps, oldest first.
struct Overlaps final : Part<Overlaps, PartId::overlaps>, List<Overlap, InOverlaps> {
  explicit Overlaps(const Chart& /*chart*/) noexcept {}
};

}  // namespace sceneflow::detail

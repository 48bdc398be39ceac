#include "machine/overlap.hpp"

#include "machine/variables.hpp"

namespace sceneflow::detail {

LeftStates::LeftStates(Chart& chart, const Plan& plan) : nodes(&chart.pool()) {
  if (!has_overlap(plan)) return;
  for_each_left(plan, [this](const Activation& state) {
    if (state.node != nullptr) nodes.push_back(state.node);
  });
  for (StateNode* node : nodes) node->pin();
}

LeftStates::~LeftStates() {
  for (StateNode* node : nodes) node->unpin();
}

void Overlap::start(Chart& chart, const Plan& plan, Cause cause, LeftStates&& left) {
  const CompiledState& named = chart.table()[plan.route->targets.front()];
  const bool is_history = named.shape == CompiledState::Shape::history;
  Activation& target = *chart.find(is_history ? *named.parent : named, *plan.domain);
  const Activation* outermost = &target;
  while (outermost != plan.domain && outermost->parent != plan.domain) {
    outermost = outermost->parent;
  }

  StateNode& scope = chart.node_of(target);
  if (!target.compiled->runs_commands && &target != plan.domain) {
    scope.remember(cause, plan.from, false);
  }
  const CommandSpec* spec = scope.with_values(*plan.rule->transition->overlap);
  if (spec == nullptr) return scope.fail(expansion_fault());
  Overlaps& all = chart.part<Overlaps>();
  Overlap& overlap = chart.pool().make<Overlap>(scope, *outermost, std::move(left));
  all.push_back(overlap);

  const Pin pin{overlap};  // the constructor may destroy the machine
  create_command(chart, *spec).start_at_once(overlap, Role::subcommand, 0);
}

Overlap::Overlap(StateNode& target, const Activation& outermost, LeftStates&& kept) noexcept
    : Node(target.host(), Kind::helper), entered(outermost), left(std::move(kept)) {
  attach_to(target);
}

void Overlap::fail(Outcome&& fault) noexcept {
  parent()->fail(std::move(fault));
  stop();
}

void Overlap::clean_up() noexcept {
  Link<InOverlaps>::unlink();
  if (scheduler().drained()) return;
  for (StateNode* node : left.nodes) host().on_memory_kept(*node);
}

}  // namespace sceneflow::detail

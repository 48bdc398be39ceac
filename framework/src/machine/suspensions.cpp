#include "machine/suspensions.hpp"

#include <algorithm>
#include <functional>

#include "command/join.hpp"
#include "command/pauses.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {
namespace {

/// The nodes of one state that run, with all below them, although their parents are paused.
class Exemptions {
 public:
  Exemptions(const Activation& state, const Modals& modals) noexcept
      : state_(state), modals_(modals), nodes_(state.node->scheduler().pool()) {
    if (!try_allocating([this] { collect(); })) state.node->scheduler().on_out_of_memory();
    std::ranges::sort(nodes_, std::less<>{});
  }

  [[nodiscard]] bool has(const Node& node) const noexcept {
    return std::ranges::binary_search(nodes_, &node, std::less<>{});
  }

 private:
  void collect() {
    const bool is_leaving = state_.node->exit_progress == ExitProgress::running_anyway;
    const Node* exit = is_leaving ? state_.node->command(CommandSlot::exit_via) : nullptr;
    if (exit != nullptr) add_unless_it_has_a_modal(*exit);
    if (!state_.under_modal) return;

    const bool is_frozen = state_.is_frozen();
    const Modal* newest = nullptr;
    for (const Modal& modal : modals_) {
      if (!modal.is_open_over(state_)) continue;
      if (is_frozen && (exit == nullptr || !modal.lies_within(*exit))) continue;
      nodes_.push_back(&modal);
      add_rivals_of(modal);
      newest = &modal;
    }
    if (newest != nullptr) nodes_.push_back(&newest->dialog());
  }

  /// The other branches of the races in which its caller awaits it, and the commands in those.
  void add_rivals_of(const Modal& modal) {
    for (const Node* branch = modal.parent(); is_branch(*branch); branch = branch->parent()) {
      const CommandNode& owner = branch->parent()->as_command();
      if (owner.wait() != Wait::branches || !owner.awaited_join().is_race) continue;
      owner.for_each_child([&](const Node& other) {
        if (&other != branch && is_branch(other)) add_rival(other.as_command());
      });
    }
  }

  void add_rival(const CommandNode& branch) {
    if (!add_unless_it_has_a_modal(branch)) return;
    add_entrants_of(branch);
  }

  void add_entrants_of(const CommandNode& branch) {
    if (branch.wait() == Wait::command && !branch.woken()) {
      add_unless_it_has_a_modal(branch.awaited_command());
    }
    branch.for_each_child([&](const Node& inner) {
      if (is_branch(inner)) add_entrants_of(inner.as_command());
    });
  }

  bool add_unless_it_has_a_modal(const Node& node) {
    for (const Modal& modal : modals_) {
      if (modal.is_open_over(state_) && modal.lies_within(node)) return false;
    }
    nodes_.push_back(&node);
    return true;
  }

  static bool is_branch(const Node& node) {
    return node.is_command() && node.as_command().role() == Role::branch;
  }

  const Activation& state_;
  const Modals& modals_;
  ScratchList<const Node*> nodes_;
};

bool holds_its_commands(const Activation& state) noexcept {
  return state.under_modal || state.is_frozen();
}

}  // namespace

bool runs_while_dormant(const Activation& state, CommandSlot slot) noexcept {
  return !holds_its_commands(state) || (slot == CommandSlot::exit_via &&
                                        state.node->exit_progress == ExitProgress::running_anyway);
}

void cover(Chart& chart, Activation& state) {
  static_cast<void>(chart.part<Suspensions>());
  chart.listeners().may_have_deaf = true;
  state.covered = true;
}

void Suspensions::for_each_misfit(const Activation& state, bool should_be_held,
                                  NodeVisitor visit) const noexcept {
  struct Walk {
    void check(Node& node, bool is_held) const {
      if (is_held != wanted || (node.pause_count() > pauses) == is_held) return;
      visit(node);
      if (Host* inner = node.inner_host()) inner->for_each_node(visit);
    }

    void check_children(const Node& parent, bool are_held) const {
      parent.for_each_child([&](Node& child) {
        const bool is_held = are_held && !exempt.has(child);
        check(child, is_held);
        check_children(child, is_held);
      });
    }

    Exemptions exempt;
    unsigned pauses;
    bool wanted;
    NodeVisitor visit;
  };
  const Walk walk{{state, modals}, chart_.pause_count(), should_be_held, visit};
  walk.check(*state.node, state.is_dormant());
  walk.check_children(*state.node, holds_its_commands(state));
}

void Suspensions::fit(Activation& state, const Cause& cause) noexcept {
  Scheduler& scheduler = chart_.scheduler;
  if (!chart_.running() || state.node == nullptr) return;
  pause_nodes(scheduler, [&](NodeVisitor visit) { for_each_misfit(state, true, visit); });
  if (!chart_.running()) return;
  resume_nodes(scheduler, [&](NodeVisitor visit) { for_each_misfit(state, false, visit); }, cause);
  scheduler.retry_calls();
}

void Suspensions::fit_all(Activation& top, const Cause& cause) noexcept {
  for_each_activation(top, [&](Activation& state) { fit(state, cause); });
}

void Suspensions::validate(const Activation& state) const noexcept {
  for (const bool should_be_held : {false, true}) {
    for_each_misfit(state, should_be_held, [](Node& /*node*/) {
      SCENEFLOW_ASSERT(false, "a node is paused by its state unless it is exempt");
    });
  }
}

}  // namespace sceneflow::detail

// What a chart does for the scripts that run in it, and for their skips.

#include "machine/dispatch.hpp"
#include "machine/inner_flows.hpp"
#include "machine/macrostep.hpp"
#include "machine/modal.hpp"
#include "machine/state_node.hpp"
#include "steps/journal.hpp"

namespace sceneflow::detail {
namespace {

class ChartJournals final : public Part<ChartJournals, PartId::journals>,
                            public Journals,
                            public EventKinds {
 public:
  explicit ChartJournals(Chart& chart) noexcept : Journals(chart), chart_(chart) {}

  /// An inner flow gets the events of the flows around it.
  [[nodiscard]] const EventKind* find_event_kind(
      FunctionRef<bool(const EventKind&)> wanted) const override {
    for (const Chart* chart = &chart_;; chart = &chart_of(*chart->owner())) {
      const EventKind* kind = chart->definition()->find_event_kind(wanted);
      if (kind != nullptr || chart->owner() == nullptr) return kind;
    }
  }

 private:
  const Chart& chart_;
};

}  // namespace

Journals& Chart::journals() { return part<ChartJournals>(); }
Journals* Chart::find_journals() const noexcept { return parts.find<ChartJournals>(); }
const EventKinds& Chart::event_kinds() { return part<ChartJournals>(); }

void Chart::on_journals_changed() noexcept {
  const Journals* kept = find_journals();
  reports_commands = is_watched_for(Interest::commands) || (kept != nullptr && !kept->empty());
}

void Chart::on_script_ended(const CommandNode& command, const SharedProgress& progress) noexcept {
  static_cast<StateNode&>(*command.parent())
      .keep_progress(CommandSlot{command.position()}, progress);
}

bool Chart::do_work_below(Node& node) {
  if (Modal::review_next(*this, static_cast<StateNode&>(Scope::around(node)).state())) return true;
  const auto* flows = parts.find<InnerFlows>();
  if (flows == nullptr) return false;
  for (InnerChart& inner : flows->with_work()) {
    if (!inner.owner()->lies_within(node)) continue;
    const Retained<Chart> alive{inner};
    if (must_wait_for(inner) || !do_next_work(inner)) InnerFlows::rest(inner);
    return true;
  }
  return false;
}

bool Chart::for_each_awaited(NodeVisitor visit) {
  bool offers_choice = false;
  for_each_active(root, [&](const Activation& state) {
    if (state.node == nullptr) return;
    visit(*state.node);
    CommandNode* command =
        state.node->command(state.exiting_gracefully ? CommandSlot::via : CommandSlot::own);
    if (command != nullptr) {
      visit(*command);
    } else if (state.child == nullptr && state.node->waits_for_timer()) {
      offers_choice = offers_choice || !state.compiled->rules(Topic::event).empty();
    }
    state.node->for_each_child([&](Node& child) {
      if (!child.is_command()) visit(child);  // the poller, or a delayed send
    });
  });
  return !offers_choice;
}

}  // namespace sceneflow::detail

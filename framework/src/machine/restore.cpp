#include "machine/restore.hpp"

#include <algorithm>
#include <unordered_map>

#include "command/holds.hpp"
#include "machine/actions.hpp"
#include "machine/machine.hpp"
#include "machine/matching.hpp"
#include "machine/microstep.hpp"

namespace sceneflow::detail {
namespace {

class Restorer {
 public:
  Restorer(Chart& chart, const Snapshot& snapshot, std::uint64_t first_order)
      : chart_(chart),
        snapshot_(snapshot),
        renames_(*chart.definition()),
        first_order_(first_order) {}

  /// The whole configuration stands before any command starts, so none sees half of it.
  void run() {
    chart_.reset();
    chart_.previous = renames_.find(snapshot_.previous);
    for (const Snapshot::History& history : snapshot_.histories) {
      const std::vector<StateId> states = renames_.find_all(history.states);
      chart_.extras().histories[renames_.find(history.name)->id].assign(states.begin(),
                                                                        states.end());
    }
    for (const Snapshot::State& saved : snapshot_.states) add_state(saved);
    if (chart_.root.child->row->final) chart_.phase = Chart::Phase::ending;
    for (std::size_t i = 0; i < states_.size(); ++i) add_timers(*states_[i], snapshot_.states[i]);
    for (const Snapshot::HeldEvent& event : snapshot_.events) add_event(event);
    for (std::size_t i = 0; i < states_.size() && chart_.running(); ++i) {
      start(*states_[i], snapshot_.states[i]);
    }
    chart_.scheduler.stir();
  }

 private:
  void add_state(const Snapshot::State& saved) {
    Activation* state = &chart_.root;
    if (!states_.empty()) {
      const Row& row = *renames_.find(saved.name);
      Activation& parent = *by_row_.at(row.parent);
      Activation** slot = &parent.child;
      while (parent.has_regions() && *slot != nullptr && (*slot)->row < &row) slot = &(*slot)->next;
      state = &chart_.pool().make<Activation>(row, &parent);
      state->next = std::exchange(*slot, state);
      state->suspended = saved.suspended;
      const Row* back = renames_.find(saved.back);
      if (back != nullptr && back->parent == row.parent) state->back = back->id;
    }
    state->succeeded = saved.succeeded;
    states_.push_back(state);
    by_row_.emplace(state->row, state);
  }

  void add_timers(Activation& state, const Snapshot::State& saved) {
    const Row& row = *state.row;
    if (row.runs_commands) chart_.node_of(state).remember(Cause{}, renames_.find(saved.from));
    if (row.rules(Topic::after).empty()) return;
    StateNode& node = chart_.node_of(state);
    node.order = first_order_ + saved.rank;
    node.start_timers(saved.elapsed, timers_up_to(row, saved.passed));
  }

  void add_event(const Snapshot::HeldEvent& saved) {
    using Kind = Snapshot::HeldEvent::Kind;
    if (saved.kind == Kind::delayed) {
      auto& send = chart_.pool().make<DelayedSend>(chart_, saved.name, saved.id, saved.delay);
      send.reorder(first_order_ + saved.rank);
    } else if (saved.kind == Kind::queued) {
      chart_.scheduler.enqueue_mail(chart_.make_letter(Event{saved.name}));
    } else {
      chart_.extras().deferred.push_back(
          {Event{saved.name}, saved.kind == Kind::deferred_by_suspended});
      chart_.extras().deferred_may_be_free = true;
    }
  }

  void start(Activation& state, const Snapshot::State& saved) {
    const Row& row = *state.row;
    const State& model = *row.state;
    Microstep step{chart_, Cause{}};
    step.announce(state, Moment::enter);
    for (std::uint32_t i = 0; i < model.with.size(); ++i) {
      start(state, model.with[i], Role::with, i, saved_with(saved, model, i));
    }
    if (const CommandSpec* own = chart_.machine().command_for(row)) {
      start(state, *own, Role::main, 0,
            saved_command(saved, model.command ? *model.command : *own));
    } else if (row.succeeds_at_once && !state.succeeded) {
      chart_.report(state, success(), false);
    }
    if (saved.via && chart_.running()) {
      const Snapshot::Via& via = *saved.via;
      const std::vector<StateId> targets = renames_.find_all(via.targets);
      const Rule& rule = *find_graceful_rule(row, via.trigger, via.command.name, targets);
      chart_.depart(plan_departure(chart_, state, rule, targets), Cause{}, &via.command);
    }
    if (!state.is_dormant() || !chart_.running()) return;
    if (StateNode* node = state.node) {
      tell_paused(chart_.pool(), [node](NodeVisitor visit) { node->for_each_node(visit); });
    }
    step.announce(state, Moment::suspend);
  }

  void start(Activation& state, const CommandSpec& spec, Role role, std::uint32_t position,
             const Snapshot::Command* saved) {
    if (!chart_.running() || (saved != nullptr && saved->finished)) return;
    chart_.start_command(state, spec, role, position, saved);
  }

  Chart& chart_;
  const Snapshot& snapshot_;
  Renames renames_;
  std::uint64_t first_order_;
  std::vector<Activation*> states_;  // as in the snapshot
  std::unordered_map<const Row*, Activation*> by_row_;
};

std::uint64_t highest_rank(const Snapshot& snapshot) {
  std::uint64_t highest = 0;
  const auto look_into = [&](const Snapshot::Command& command) {
    for (const Snapshot& inner : command.inner) highest = std::max(highest, highest_rank(inner));
  };
  for (const auto& event : snapshot.events) highest = std::max<std::uint64_t>(highest, event.rank);
  for (const Snapshot::State& state : snapshot.states) {
    highest = std::max<std::uint64_t>(highest, state.rank);
    if (state.command) look_into(*state.command);
    if (state.via) look_into(state.via->command);
    std::ranges::for_each(state.with, look_into);
  }
  return highest;
}

}  // namespace

void restore(Chart& chart, const Snapshot& snapshot) {
  Scheduler& scheduler = chart.scheduler;
  if (!chart.is_inner) {
    if (chart.running()) chart.leave_all(nullptr);
    if (scheduler.dead()) return;
    scheduler.set_clock(snapshot.time, snapshot.time_scale);
    Access::impl(scheduler.random) = snapshot.random;
    chart.extras().first_restored_order = scheduler.loop.skip_orders(highest_rank(snapshot) + 1);
  }
  Restorer{chart, snapshot, chart.machine().chart().extras().first_restored_order}.run();
}

}  // namespace sceneflow::detail

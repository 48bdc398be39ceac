#include "machine/restore.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "machine/actions.hpp"
#include "machine/machine.hpp"
#include "machine/matching.hpp"
#include "machine/microstep.hpp"

namespace sceneflow::detail {
namespace {

/// A saved success counts for nothing if the state has been given other work since. Nor does it if
/// the state now ends the flow, which it does by succeeding once more.
bool has_succeeded_as(const Snapshot::State& saved, const Row& row) {
  if (row.final && row.parent->parent == nullptr) return false;
  const std::optional<CommandSpec>& command = row.state->command;
  return command ? saved_command(saved, *command) != nullptr
                 : !saved.command && row.shape == Row::Shape::leaf;
}

class Restorer {
 public:
  Restorer(Chart& chart, const Snapshot& snapshot)
      : chart_(chart), snapshot_(snapshot), renames_(*chart.definition()) {}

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
    if (!chart_.running()) return;
    if (snapshot_.poll_rank > 0 && chart_.table().has_eventless()) chart_.set_polling(true);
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
    state->succeeded = saved.succeeded && has_succeeded_as(saved, *state->row);
    states_.push_back(state);
    by_row_.emplace(state->row, state);
  }

  void add_timers(Activation& state, const Snapshot::State& saved) {
    const Row& row = *state.row;
    if (row.runs_commands) chart_.node_of(state).remember(Cause{}, renames_.find(saved.from));
    if (row.rules(Topic::after).empty()) return;
    chart_.node_of(state).start_timers(saved.elapsed, timers_up_to(row, saved.passed));
  }

  void add_event(const Snapshot::HeldEvent& saved) {
    using Kind = Snapshot::HeldEvent::Kind;
    if (saved.kind == Kind::delayed) {
      static_cast<void>(chart_.pool().make<DelayedSend>(chart_, saved.name, saved.id, saved.delay));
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
    const CommandSpec* own = chart_.machine().command_for(row);
    const Snapshot::Command* was =
        own != nullptr ? saved_command(saved, model.command ? *model.command : *own) : nullptr;
    if (own != nullptr) start(state, *own, Role::main, 0, was);
    const bool is_done =
        own != nullptr ? was && was->finished && saved.succeeded : row.succeeds_at_once;
    if (is_done && !state.succeeded) chart_.report(state, success(), false);
    if (saved.via && chart_.running()) depart(state, *saved.via);
    if (state.is_dormant() && chart_.running()) step.announce(state, Moment::suspend);
  }

  /// Of its cause, the transition itself tells the event's name or that it was a success.
  void depart(Activation& state, const Snapshot::Via& via) {
    const std::vector<StateId> targets = renames_.find_all(via.targets);
    const Rule& rule = *find_graceful_rule(*state.row, via.trigger, via.command.name, targets);
    const Trigger trigger = rule.transition->trigger;
    const Event event{rule.event.name};
    const Outcome outcome =
        trigger == Trigger::fault ? fault("a fault before the save") : success();
    Cause cause;
    if (trigger == Trigger::event) {
      Access::impl(cause).event = &event;
    } else if (trigger == Trigger::success || trigger == Trigger::fault ||
               trigger == Trigger::outcome) {
      Access::impl(cause).outcome = &outcome;
    }
    chart_.depart(plan_departure(chart_, state, rule, targets), cause, &via.command);
  }

  void start(Activation& state, const CommandSpec& spec, Role role, std::uint32_t position,
             const Snapshot::Command* saved) {
    if (!chart_.running() || (saved != nullptr && saved->finished)) return;
    chart_.start_command(state, spec, role, position, saved);
  }

  Chart& chart_;
  const Snapshot& snapshot_;
  Renames renames_;
  std::vector<Activation*> states_;  // as in the snapshot
  std::unordered_map<const Row*, Activation*> by_row_;
};

/// Commands start again in the order of the states. This puts all that waits back in the order
/// that it had, across the inner flows too.
class LineUp {
 public:
  LineUp(Chart& outermost, const Snapshot& snapshot) { rank_chart(outermost, snapshot); }

  void apply(Chart& outermost) {
    std::vector<Node*> line;
    outermost.for_each_node([&](Node& node) {
      if (node.is_in_line()) line.push_back(&node);
    });
    std::ranges::sort(line, {}, [this](const Node* node) {
      const std::uint32_t rank = ranks_[node];
      return std::pair{rank > 0 ? rank : std::numeric_limits<std::uint32_t>::max(), node->order};
    });
    for (Node* node : line) node->line_up_again();
    for (ChartExtras* extras : extras_) {
      std::ranges::sort(extras->inner, {},
                        [](const Chart* inner) { return inner->owner()->order; });
    }
  }

 private:
  void rank_chart(Chart& chart, const Snapshot& snapshot) {
    if (!chart.running()) return;
    const Renames renames{*chart.definition()};
    std::unordered_map<const Row*, const Snapshot::State*> saved;
    for (const Snapshot::State& state : snapshot.states) saved[renames.find(state.name)] = &state;
    for_each_activation(chart.root, [&](const Activation& state) {
      if (state.node == nullptr) return;
      rank_state(state, state.parent != nullptr ? *saved.at(state.row) : snapshot.states.front());
    });

    const std::vector<DelayedSend*> sends = DelayedSend::pending(chart);
    auto send = sends.begin();
    for (const Snapshot::HeldEvent& event : snapshot.events) {
      if (event.kind == Snapshot::HeldEvent::Kind::delayed) ranks_[*send++] = event.rank;
    }
    if (ChartExtras* extras = chart.extras_if_any()) {
      ranks_[extras->poller] = snapshot.poll_rank;
      extras_.push_back(extras);
    }
  }

  void rank_state(const Activation& state, const Snapshot::State& saved) {
    const StateNode& node = *state.node;
    const State& model = *state.row->state;
    ranks_[&node] = saved.rank;
    if (model.command) rank_command(node.command(Role::main), saved_command(saved, *model.command));
    for (std::uint32_t i = 0; i < model.with.size(); ++i) {
      rank_command(node.command(Role::with, i), saved_with(saved, model, i));
    }
    if (saved.via) rank_command(node.command(Role::via), &saved.via->command);
  }

  void rank_command(Job* job, const Snapshot::Command* saved) {
    if (job == nullptr || saved == nullptr) return;
    job->for_each_node([&](const Node& node) { ranks_[&node] = saved->rank; });
    if (Chart* inner = saved->inner.empty() ? nullptr : inner_chart(*job)) {
      rank_chart(*inner, saved->inner.front());
    }
  }

  std::unordered_map<const Node*, std::uint32_t> ranks_;
  std::vector<ChartExtras*> extras_;
};

}  // namespace

void restore(Chart& chart, const Snapshot& snapshot) {
  if (chart.is_inner) return Restorer{chart, snapshot}.run();
  chart.start_over([&] {
    Scheduler& scheduler = chart.scheduler;
    scheduler.set_clock(snapshot.time, snapshot.time_scale);
    Access::impl(scheduler.random) = snapshot.random;
    Restorer{chart, snapshot}.run();
    if (!chart.running()) return;
    LineUp{chart, snapshot}.apply(chart);
    scheduler.set_quiet(true);
  });
}

}  // namespace sceneflow::detail

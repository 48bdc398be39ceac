#include "persist/restore.hpp"

#include <algorithm>

#include "flow/renames.hpp"
#include "machine/completion.hpp"
#include "machine/dispatch.hpp"
#include "machine/histories.hpp"
#include "machine/inner_flows.hpp"
#include "machine/instrumentation.hpp"
#include "machine/life_cycle.hpp"
#include "machine/microstep.hpp"
#include "machine/saved_payloads.hpp"
#include "machine/suspensions.hpp"
#include "persist/carry_variables.hpp"
#include "persist/matching.hpp"
#include "persist/restore_scripts.hpp"
#include "persist/wait_order.hpp"
#include "steps/catch_up.hpp"

namespace sceneflow::detail {
namespace {

/// A saved success counts for nothing if the state has been given other work since. Nor does it if
/// the state now ends the flow, which it does by succeeding once more.
bool has_succeeded_as(const Save::State& saved, const CompiledState& state) {
  if (state.model->ends_the_flow()) return false;
  const std::optional<CommandSpec>& command = state.model->command;
  return command ? saved_command(saved, *command) != nullptr
                 : !saved.command && state.shape == CompiledState::Shape::leaf;
}

/// Builds the states of a save in one chart that is not running.
class Restorer {
 public:
  Restorer(Chart& chart, const Save& save, WaitOrder& order) noexcept
      : chart_(chart),
        save_(save),
        order_(order),
        renames_(*chart.definition()),
        states_(chart.pool()) {}

  /// The whole configuration stands before any command starts, so none sees half of it.
  void run() {
    if (!reset(chart_)) return;
    restore_variables(chart_, save_.variables);
    chart_.previous = renames_.find(save_.previous);
    if (!save_.histories.empty()) chart_.part<Histories>().restore(save_.histories);
    for (const Save::State& saved : save_.states) add_state(saved);
    if (chart_.root.child->compiled->final) chart_.phase = Chart::Phase::ending;
    for (const auto& [state, saved] : states_) prepare(*state, *saved);
    for (const auto& [state, saved] : states_) {
      if (saved->via && saved->via->command.name.empty()) start_graceful_exit(*state, *saved->via);
    }
    for (const SavedEvent& event : save_.events) add_event(event);
    for (const auto& [state, saved] : states_) {
      if (chart_.running()) start(*state, *saved);
    }
    if (!chart_.running() || !chart_.has_eventless) return;
    Polling& polling = chart_.part<Polling>();
    polling.update();
    if (Node* waiter = polling.frame_waiter()) order_.add(*waiter, save_.poll_rank);
    chart_.request_work();
  }

 private:
  struct Restored {
    Activation* state;
    const Save::State* saved;
  };

  /// Unless the flow has been edited, the parent lies above the state that was added last.
  [[nodiscard]] Activation& parent_of(const CompiledState& state) const {
    for (Activation* at = (states_.end() - 1)->state; at != nullptr; at = at->parent) {
      if (at->compiled == state.parent) return *at;
    }
    const auto is_parent = [&](const Restored& each) {
      return each.state->compiled == state.parent;
    };
    return *std::ranges::find_if(states_, is_parent)->state;
  }

  /// Where a new child is linked: on top of a stack, or among regions in their order. Unless the
  /// flow has been edited, a region follows the one that was added last.
  [[nodiscard]] Activation** slot_in(Activation& parent, const CompiledState& child) const {
    if (!parent.has_regions()) return &parent.child;
    Activation* last = (states_.end() - 1)->state;
    while (last != nullptr && last->parent != &parent) last = last->parent;
    Activation** slot = last != nullptr && last->compiled < &child ? &last->next : &parent.child;
    while (*slot != nullptr && (*slot)->compiled < &child) slot = &(*slot)->next;
    return slot;
  }

  void add_state(const Save::State& saved) {
    Activation* state = &chart_.root;
    if (!states_.empty()) {
      const CompiledState& compiled = *renames_.find(saved.name);
      Activation& parent = parent_of(compiled);
      Activation** slot = slot_in(parent, compiled);
      state = &chart_.pool().make<Activation>(compiled, &parent);
      state->next = std::exchange(*slot, state);
      state->needs_leaving = true;
      state->suspended = saved.suspended;
      if (saved.covered) cover(chart_, *state);
      const CompiledState* back = renames_.find(saved.back);
      if (back != nullptr && back->parent == compiled.parent) state->back = back->id;
    }
    state->succeeded = saved.succeeded && has_succeeded_as(saved, *state->compiled);
    states_.push_back({state, &saved});
  }

  void prepare(Activation& state, const Save::State& saved) {
    const CompiledState& compiled = *state.compiled;
    if (compiled.runs_commands && saved.cause.empty()) {
      Cause none;
      chart_.node_of(state).remember(none, renames_.find(saved.from), false);
    } else if (compiled.runs_commands) {
      const RestoredCause cause{*chart_.definition(), saved.cause};
      Cause view = cause.view();
      chart_.node_of(state).remember(view, renames_.find(saved.from), false);
    }
    if (!compiled.rules(Topic::eventless).empty()) chart_.part<Polling>().begin();
    if (compiled.rules(Topic::after).empty()) return;
    chart_.node_of(state).resume_timers(saved.elapsed, saved.passed, saved.delays);
    order_.add(*state.node, saved.rank);
  }

  void add_event(const SavedEvent& saved) {
    if (saved.kind == SavedEvent::Kind::delayed) {
      order_.add(DelayedSend::start(chart_, restored_event(chart_, saved), saved.id, saved.delay),
                 saved.rank);
    } else if (saved.kind == SavedEvent::Kind::queued) {
      QueuedCall& call = make_queued_event(chart_, restored_event(chart_, saved));
      call.from_outside = true;
      chart_.scheduler.enqueue(call);
    } else {
      chart_.part<DeferredEvents>().restore(saved);
    }
  }

  void start(Activation& state, const Save::State& saved) {
    const CompiledState& compiled = *state.compiled;
    const State& model = *compiled.model;
    Microstep step{chart_};
    step.announce(state, Moment::enter);
    for (std::size_t i = 0; i < model.with.size(); ++i) {
      start(state, model.with[i], with_slot(i), saved_with(saved, model, i));
    }
    const CommandSpec* own = command_for(chart_, compiled);
    const Save::Command* was =
        own != nullptr ? saved_command(saved, model.command ? *model.command : *own) : nullptr;
    if (own != nullptr) start(state, *own, CommandSlot::own, was);
    if (!chart_.running()) return;
    const bool is_done =
        own != nullptr ? was && was->finished && saved.succeeded : compiled.succeeds_at_once;
    if ((is_done && !state.succeeded) || (was != nullptr && was->finished && was->unrouted)) {
      chart_.queue_outcome(state, success(), false);
    }
    if (saved.completing && state.has_regions()) report_completion(chart_, state);
    if (saved.via && !saved.via->command.name.empty()) start_graceful_exit(state, *saved.via);
    if (const Save::Command* exit = saved_exit_via(saved, model)) start_exit_via(state, *exit);
    if (state.is_dormant() && chart_.running()) step.announce(state, Moment::suspend);
  }

  void start(Activation& state, const CommandSpec& spec, CommandSlot slot,
             const Save::Command* saved) {
    const bool had_finished = saved != nullptr && saved->finished;
    if (!chart_.running() || (had_finished && !state.compiled->model->rebuild)) return;
    if (had_finished) slot = rebuilt(slot);
    StateNode& node = chart_.node_of(state);
    if (saved == nullptr) return node.start_command(spec, slot);
    resume(state, slot, *saved,
           [&](const Resumption& resumption) { node.start_command(spec, slot, &resumption); });
  }

  void start_graceful_exit(Activation& state, const Save::Via& via) {
    const std::vector<StateId> targets = renames_.find_all(via.targets);
    const Rule* rule = GracefulExits::find_rule(*state.compiled, via, via.command.name, targets);
    SCENEFLOW_ASSERT(rule != nullptr, "the save has passed the check");
    const RestoredCause cause{*chart_.definition(), via.cause};
    GracefulExits& exits = chart_.part<GracefulExits>();
    if (via.command.name.empty()) {
      return exits.restore(state, *rule, targets, cause.view(), nullptr);
    }
    resume(state, CommandSlot::via, via.command, [&](const Resumption& resumption) {
      exits.restore(state, *rule, targets, cause.view(), &resumption);
    });
  }

  void start_exit_via(Activation& state, const Save::Command& saved) {
    if (!chart_.running()) return;
    GracefulExits& exits = chart_.part<GracefulExits>();
    if (saved.finished) return exits.restore_exit_via(state, nullptr);
    resume(state, CommandSlot::exit_via, saved,
           [&](const Resumption& resumption) { exits.restore_exit_via(state, &resumption); });
  }

  template <class Start>
  void resume(Activation& state, CommandSlot slot, const Save::Command& saved, const Start& start) {
    const auto restore_inner = [&](Chart& inner) {
      Restorer{inner, saved.inner.front(), order_}.run();
    };
    const FunctionRef<void(Chart&)> start_inner_flow{restore_inner};
    const Resumption resumption{saved.saved, saved.inner.empty() ? nullptr : &start_inner_flow};
    const auto command = [&] {
      return state.node != nullptr ? state.node->command(slot) : nullptr;
    };
    if (saved.progress.empty() && saved.elapsed == Duration::zero()) {
      start(resumption);
    } else {
      Journals& journals = chart_.journals();
      CatchUp catch_up{journals, chart_.pool()};
      const Rollback take_back{[&] { journals.resume_next_from(nullptr); }};
      journals.resume_next_from(restored_progress(chart_.pool(), saved, order_.share()));
      start(resumption);
      if (CommandNode* script = command()) catch_up.run(*script);
    }
    if (CommandNode* running = command()) order_.add(*running, saved.rank, saved.ranks);
  }

  Chart& chart_;
  const Save& save_;
  WaitOrder& order_;
  Renames renames_;
  ScratchList<Restored> states_;  // as in the save
};

/// Those that restored scripts have asked for open now, so that their waits get their saved places.
void open_modals(Chart& outermost) {
  for (bool has_opened = true; has_opened;) {
    std::vector<Retained<Chart>> charts;
    for_each_chart(outermost, [&](Chart& chart) {
      if (chart.parts.has_any<Suspensions>()) charts.emplace_back(chart);
    });
    has_opened = false;
    for (const Retained<Chart>& chart : charts) {
      has_opened = Modal::review_next(*chart, nullptr) || has_opened;
    }
  }
}

}  // namespace

void restore_inner_flow(Chart& inner, const Save& save, WaitOrder& order) {
  Restorer{inner, save, order}.run();
}

void restore_machine(Chart& outermost, const Save& save, const std::function<void()>& load) {
  start_over(outermost, [&] {
    Scheduler& scheduler = outermost.scheduler;
    std::optional<Outcome> fault;
    const Rollback raise_fault{[&] {
      if (fault) outermost.queue_outcome(outermost.root, std::move(*fault), true);
    }};
    if (load) attempt(load, [&](Outcome thrown) { fault = std::move(thrown); });
    if (scheduler.dead()) return;
    scheduler.set_clock(save.time, save.time_scale);
    Access::impl(scheduler.random) = save.random;
    WaitOrder order{outermost.pool()};
    Restorer{outermost, save, order}.run();
    if (order.has_scripts()) open_modals(outermost);
    if (!outermost.running()) return;
    order.restore(outermost);
    if (save.freeze > Duration::zero()) scheduler.freeze(save.freeze);
    scheduler.set_quiet(true);
  });
}

}  // namespace sceneflow::detail

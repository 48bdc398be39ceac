#include <algorithm>

#include "core/names.hpp"
#include "loop/scratch_list.hpp"
#include "machine/actions.hpp"
#include "machine/deferred_events.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/histories.hpp"
#include "machine/inner_flows.hpp"
#include "machine/polling.hpp"
#include "machine/saved_payloads.hpp"
#include "machine/variables.hpp"
#include "persist/carry_variables.hpp"
#include "persist/restore.hpp"
#include "persist/save_scripts.hpp"
#include "persist/wait_order.hpp"

namespace sceneflow::detail {
namespace {

/// A command's `on_save` may do anything, and may end the machine. The save is then thrown away.
class SnapshotBuilder final : public CommandSaver {
 public:
  /// Ranks are counted across the inner flows too, so all the orders are gathered first.
  explicit SnapshotBuilder(Chart& outermost) : orders_(outermost.pool()) {
    outermost.scheduler.loop.frame_work.update_orders();
    outermost.scheduler.loop.late_frame_work.update_orders();
    outermost.for_each_node([this](const Node& node) {
      if (node.is_in_line()) orders_.push_back(node.order);
    });
    std::ranges::sort(orders_);
  }

  void fill(Save& save, Chart& chart) {
    const Retained<Chart> alive{chart};
    save.flow = chart.definition()->model.name;
    if (chart.previous != nullptr) save.previous = chart.previous->name;
    if (const auto* polling = chart.parts.find<Polling>(); polling && polling->frame_waiter()) {
      save.poll_rank = rank_of(*polling->frame_waiter());
    }
    std::size_t count = 0;
    for_each_activation(chart.root, [&count](const Activation& /*state*/) { ++count; });
    save.states.reserve(count);
    add_state(chart, chart.root, save);
    if (const auto* histories = chart.parts.find<Histories>()) save.histories = histories->save();
    add_events(chart, save);
    if (!variables_of(chart).empty()) save.variables = save_variables(chart);
  }

  std::string text_of(CommandNode& command) override {
    if (command.command() == nullptr) return {};  // a stub
    const Execution execution{command};
    std::string text;
    std::optional<Outcome> thrown;
    attempt([&] { text = command.command()->on_save(); },
            [&](Outcome fault) { thrown = std::move(fault); });
    if (thrown) {
      findings.error({}, "no snapshot: on_save of " + std::string{command.name()} +
                             " failed: " + thrown->reason());
    }
    return text;
  }

  void add_inner_flow(CommandNode& command, std::vector<Save>& inner) override {
    if (Chart* chart = inner_chart(command)) fill(inner.emplace_back(), *chart);
  }

 private:
  [[nodiscard]] std::uint32_t own_rank_of(const Node& node) const {
    if (!node.is_in_line()) return 0;
    return static_cast<std::uint32_t>(std::ranges::upper_bound(orders_, node.order) -
                                      orders_.begin());
  }

  /// A command ranks as the first of its own wait and its subcommands'. Zero if none is in line.
  [[nodiscard]] std::uint32_t rank_of(const Node& node) const {
    std::uint32_t rank = own_rank_of(node);
    if (!node.is_command()) return rank;
    node.for_each_child([&](const Node& child) {
      const std::uint32_t below = rank_of(child);
      if (rank == 0 || (below != 0 && below < rank)) rank = below;
    });
    return rank;
  }

  /// Regions in their order, and a stack from the bottom up.
  void add_state(Chart& chart, Activation& state, Save& save) {
    describe(save.states.emplace_back(), chart, state);
    if (state.has_regions()) {
      for (Activation* at = state.child; at != nullptr; at = at->next) add_state(chart, *at, save);
    } else {
      visit_children_backwards(state,
                               [&](Activation* at) { return add_state(chart, *at, save), true; });
    }
  }

  void describe(Save::State& saved, Chart& chart, const Activation& state) {
    const CompiledState& compiled = *state.compiled;
    const State& model = *compiled.model;
    saved.name = compiled.name;
    saved.suspended = state.suspended;
    saved.covered = state.covered;
    saved.succeeded = state.succeeded;
    saved.completing = state.completing;
    if (state.back != no_state) saved.back = chart.table()[state.back].name;
    if (state.exiting_gracefully) {
      saved.via = Save::Via{chart.parts.find<GracefulExits>()->save(state, findings), {}};
    }
    if (state.node == nullptr) return;

    StateNode& node = *state.node;
    const Pin pin{node};
    if (node.from() != nullptr) saved.from = node.from()->name;
    if (!compiled.rules(Topic::after).empty()) {
      saved.elapsed = node.age();
      saved.rank = rank_of(node);
      saved.passed = node.longest_delay_passed();
      saved.delays = node.variable_delays();
    }
    // A suspended state may have an outcome that is not routed yet. Its command has to give it
    // again.
    const Outcome* pending = chart.internal_events.outcome_of(state);
    const bool has_outcome = pending != nullptr;
    const bool faulted = has_outcome && !pending->ok();
    if (faulted) {
      findings.warn({}, "the snapshot leaves out a fault that waits for " +
                            in_quotes(compiled.name) +
                            " to resume, so its commands will start again: " + pending->reason());
    }
    if (model.rebuild) saved.cause = rebuilt_cause(chart, state);
    warn_of_executed(node);
    if (model.command) {
      saved.command = Save::Command{};
      // An inner flow has nothing like steps, so it would do all again.
      const bool is_unrouted = has_outcome && model.command->flow &&
                               node.command(CommandSlot::own) == nullptr && !faulted &&
                               is_saved_whole(*pending, compiled);
      describe(*saved.command, *model.command, node, CommandSlot::own, has_outcome && !is_unrouted);
      saved.command->unrouted = is_unrouted;
    }
    saved.with.resize(model.with.size());
    for (std::size_t i = 0; i < model.with.size(); ++i) {
      describe(saved.with[i], model.with[i], node, with_slot(i), faulted);
    }
    if (model.exit_via && node.exit_progress != ExitProgress::idle) {
      saved.exit_via = Save::Command{};
      describe(*saved.exit_via, *model.exit_via, node, CommandSlot::exit_via, false);
    }
    if (!state.exiting_gracefully) return;
    if (const CommandSpec* via = chart.parts.find<GracefulExits>()->find(state)->via()) {
      describe(saved.via->command, *via, node, CommandSlot::via, true);
    }
  }

  bool is_saved_whole(const Outcome& success, const CompiledState& state) {
    if (Access::impl(success).content.empty()) return true;
    findings.warn({}, "the snapshot leaves out a value that waits for " + in_quotes(state.name) +
                          " to resume, so its flow will start again");
    return false;
  }

  std::string rebuilt_cause(const Chart& chart, const Activation& state) {
    const Cause cause = state.node->entry_cause();
    std::string text = cause_as_text(*chart.definition(), cause);
    if (text.empty() && (cause.event() != nullptr || cause.outcome() != nullptr)) {
      findings.warn({}, "the snapshot leaves out the cause of " + in_quotes(state.compiled->name) +
                            ", whose payload has no text form");
    }
    return text;
  }

  void warn_of_executed(const StateNode& node) {
    node.for_each_child([this](Node& child) {
      if (child.is_command() && child.as_command().role() == Role::subcommand) {
        warn_of_lost(child.as_command(), "execute() has started it");
      }
    });
  }

  /// A script that has ended has no steps left to take if it starts again.
  void describe(Save::Command& saved, const CommandSpec& spec, const StateNode& node,
                CommandSlot slot, bool starts_again) {
    CommandNode* command = node.command(slot);
    saved.name = spec.name;
    saved.finished = command == nullptr && !starts_again;
    if (command == nullptr) command = node.command(rebuilt(slot));
    if (command == nullptr) {
      const Progress* kept = node.kept_progress(slot);
      if (kept != nullptr && (starts_again || node.state()->compiled->model->rebuild)) {
        save_script(*kept, saved);
      }
      return;
    }
    saved.rank = rank_of(*command);
    const Execution execution{*command};
    saved.saved = text_of(*command);
    if (spec.flow) add_inner_flow(*command, saved.inner);
    if (command->youngest_child() == nullptr) return;
    save_script(*command, saved);
    if (saved.progress.empty()) return;
    for_each_in_line(*command, [&](const Node& each) { saved.ranks.push_back(own_rank_of(each)); });
  }

  void add_events(Chart& chart, Save& save) {
    if (const auto* deferred = chart.parts.find<DeferredEvents>()) {
      deferred->save(save.events, findings);
    }
    if (const CallQueue* queue = chart.scheduler.queue()) {
      queue->for_each([&](const QueuedCall& call) {
        const Event* event = call.event_for(chart);
        if (event == nullptr) return;
        save_event(*chart.definition(), *event, SavedEvent::Kind::queued, save.events, findings);
      });
    }
    DelayedSend::for_each(chart, [&](const DelayedSend& send) {
      SavedEvent* saved = save_event(*chart.definition(), send.event, SavedEvent::Kind::delayed,
                                     save.events, findings);
      if (saved == nullptr) return;
      saved->delay = send.time_left();
      saved->id = send.id;
      saved->rank = rank_of(send);
    });
  }

  ScratchList<std::uint64_t> orders_;
};

}  // namespace

Result<Snapshot> take_snapshot(Chart& chart) {
  SCENEFLOW_ASSERT(chart.running() && !chart.scheduler.in_step(), "the machine is at rest");
  const Scheduler::Step step{chart.scheduler};
  chart.scheduler.set_quiet(true);
  SnapshotBuilder builder{chart};
  const auto save = std::make_shared<Save>();
  builder.fill(*save, chart);
  if (!chart.running()) builder.findings.error({}, "no snapshot: on_save has ended the machine");
  save->time = chart.scheduler.now();
  save->time_scale = chart.scheduler.base_time_scale();
  save->freeze = std::min(chart.scheduler.freeze_left(), longest_saved_time);
  save->random = Access::impl(chart.scheduler.random);
  return {Access::make<Snapshot>(save), builder.findings.result()};
}

}  // namespace sceneflow::detail

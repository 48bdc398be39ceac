#include <algorithm>

#include "core/names.hpp"
#include "loop/scratch_list.hpp"
#include "machine/actions.hpp"
#include "machine/deferred_events.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/histories.hpp"
#include "machine/inner_flows.hpp"
#include "machine/polling.hpp"
#include "persist/carry_variables.hpp"
#include "persist/restore.hpp"

namespace sceneflow::detail {
namespace {

/// A command's `on_save` may do anything, and may end the machine. The save is then thrown away.
class SnapshotBuilder {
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
    save.variables = save_variables(chart);
  }

  Findings findings;

 private:
  /// A command ranks as the first of its own wait and its subcommands'. Zero if none is in line.
  [[nodiscard]] std::uint32_t rank_of(const Node& node) const {
    std::uint32_t rank = 0;
    if (node.is_in_line()) {
      rank = static_cast<std::uint32_t>(std::ranges::upper_bound(orders_, node.order) -
                                        orders_.begin());
    }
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
    saved.succeeded = state.succeeded;
    saved.completing = state.completing;
    if (state.back != no_state) saved.back = chart.table()[state.back].name;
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
    if (model.command) {
      saved.command = Save::Command{};
      describe(*saved.command, *model.command, node.command(CommandSlot::own), has_outcome);
    }
    saved.with.resize(model.with.size());
    for (std::size_t i = 0; i < model.with.size(); ++i) {
      describe(saved.with[i], model.with[i], node.command(with_slot(i)), faulted);
    }
    if (!state.exiting_gracefully) return;
    const GracefulExits& exits = *chart.parts.find<GracefulExits>();
    saved.via = Save::Via{exits.save(state, findings), {}};
    describe(saved.via->command, exits.find(state)->command(), node.command(CommandSlot::via),
             true);
  }

  void describe(Save::Command& saved, const CommandSpec& spec, CommandNode* command,
                bool starts_again) {
    saved.name = spec.name;
    saved.finished = command == nullptr && !starts_again;
    if (command == nullptr) return;
    saved.rank = rank_of(*command);
    const Execution execution{*command};
    std::optional<Outcome> thrown;
    attempt([&] { saved.saved = command->command()->on_save(); },
            [&](Outcome fault) { thrown = std::move(fault); });
    if (thrown) {
      findings.error({}, "no snapshot: on_save of " + spec.name + " failed: " + thrown->reason());
    }
    if (Chart* inner = spec.flow ? inner_chart(*command) : nullptr) {
      fill(saved.inner.emplace_back(), *inner);
    }
  }

  void add_events(Chart& chart, Save& save) {
    if (const auto* deferred = chart.parts.find<DeferredEvents>()) {
      deferred->save(save.events, findings);
    }
    if (const CallQueue* queue = chart.scheduler.queue()) {
      queue->for_each([&](const QueuedCall& call) {
        const Event* event = call.event_for(chart);
        if (event != nullptr) save_event(*event, SavedEvent::Kind::queued, save.events, findings);
      });
    }
    DelayedSend::for_each(chart, [&](const DelayedSend& send) {
      const std::size_t count = save.events.size();
      save_event(send.event, SavedEvent::Kind::delayed, save.events, findings);
      if (save.events.size() == count) return;
      save.events.back().delay = send.time_left();
      save.events.back().id = send.id;
      save.events.back().rank = rank_of(send);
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
  save->time_scale = chart.scheduler.time_scale();
  save->random = Access::impl(chart.scheduler.random);
  return {Access::make<Snapshot>(save), builder.findings.result()};
}

}  // namespace sceneflow::detail

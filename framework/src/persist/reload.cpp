#include "persist/reload.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/place.hpp"
#include "machine/completion.hpp"
#include "machine/inner_flows.hpp"
#include "machine/instrumentation.hpp"
#include "machine/life_cycle.hpp"
#include "machine/machine.hpp"
#include "machine/microstep.hpp"
#include "machine/replaced_flows.hpp"
#include "machine/suspensions.hpp"
#include "persist/carry_variables.hpp"
#include "persist/state_mapping.hpp"

namespace sceneflow::detail {
namespace {

void reload(Chart& chart, SharedDefinition flow);

/// Keeps the flow that a state's commands were started from, whose arguments they refer to.
struct StartedFrom {
  SharedDefinition flow;
};

/// First leaves, under the old flow, what cannot stay. Then it points the rest at the new flow, and
/// enters what is missing.
class Reloader {
  using Shape = CompiledState::Shape;

 public:
  Reloader(Chart& chart, SharedDefinition flow)
      : chart_(chart), flows_(chart.definition(), std::move(flow)) {}

  void run() {
    if (!chart_.running()) return rebind_flow(chart_, flows_);
    for_each_activation(chart_.root, [this](const Activation& state) {
      // Ended commands with work in flight need it too, so even a state that is left keeps it.
      if (state.node != nullptr &&
          (state.exiting_gracefully || state.node->exit_progress != ExitProgress::idle ||
           state.node->find<StartedFrom>() == nullptr)) {
        state.node->keep<StartedFrom>(flows_.old_flow);
        state.node->keep_longest();
      }
    });
    if (!flows_.is_unchanged(*chart_.root.compiled)) return restart();
    if (!prune(chart_.root)) return;
    rebind_flow(chart_, flows_);
    if (!chart_.running()) return;
    mend(chart_.root);
    if (!chart_.running()) return;
    complete_regions(chart_.root);
    chart_.phase =
        chart_.root.child->compiled->final ? Chart::Phase::ending : Chart::Phase::running;
    if (auto* deferred = chart_.parts.find<DeferredEvents>()) deferred->review();
    if (auto* exits = chart_.parts.find<GracefulExits>()) exits->review();
    if (!chart_.root.compiled->rules(Topic::eventless).empty()) chart_.part<Polling>().begin();
  }

 private:
  /// A state of a stack, as the new flow has it.
  struct Layer {
    const CompiledState* compiled;
    StateId back;
    bool covered;
  };

  /// Where the children of `state` are linked: a stack from the top down, or regions from the last
  /// to the first.
  static std::vector<Activation**> slots_of(Activation& state) {
    std::vector<Activation**> slots;
    for (Activation** slot = &state.child; *slot != nullptr; slot = &(*slot)->next) {
      slots.push_back(slot);
    }
    if (state.has_regions()) std::ranges::reverse(slots);
    return slots;
  }

  /// Remembers where a state that has to go was, so that the new flow can go there again. Like a
  /// history it takes the bottom of a stack, since a pushed state would have nothing to pop to.
  void aim_at(const Activation& state) {
    const CompiledState* next =
        state.parent != nullptr ? flows_.successor(*state.compiled) : nullptr;
    if (next != nullptr && next->shape != Shape::history) {
      targets_.insert(std::ranges::upper_bound(targets_, next->id), next->id);
    }
    for (const Activation* child = state.child; child != nullptr; child = child->next) {
      if (!child->is_stacked()) aim_at(*child);
    }
  }

  /// False if the chart has halted.
  bool prune(Activation& state) {
    const auto slots = slots_of(state);
    if (slots.empty()) return true;
    if (!state.has_regions()) return prune_stack(state, **slots.back());
    if (!is_complete(state)) unfinished_.insert(&state);
    return std::ranges::all_of(slots, [&](Activation** slot) {
      if (flows_.is_unchanged(*(*slot)->compiled)) return prune(**slot);
      aim_at(**slot);
      return Microstep{chart_}.exit(*slot);
    });
  }

  /// Each state of a stack fares on its own, unless the bottom is gone. Then the stack is too.
  bool prune_stack(Activation& state, const Activation& bottom) {
    const bool stands = flows_.counterpart(*bottom.compiled) != nullptr;
    for (Activation** slot = &state.child; *slot != nullptr;) {
      Activation& layer = **slot;
      const CompiledState* next = stands ? flows_.counterpart(*layer.compiled) : nullptr;
      if (next != nullptr) stacks_[&state].push_back({next, flows_.way_back(layer), layer.covered});
      if (next != nullptr && flows_.is_unchanged(*layer.compiled)) {
        if (!prune(layer)) return false;
        slot = &layer.next;
        continue;
      }
      if (next != nullptr || !layer.is_stacked()) aim_at(layer);
      if (!Microstep{chart_}.exit(*slot)) return false;
    }
    return true;
  }

  /// Enters or resumes what the pruning has left open, and passes on to inner flows.
  void mend(Activation& state) {
    reload_inner_flows(state);
    for (Activation* child = state.child; child != nullptr && chart_.running();
         child = child->next) {
      mend(*child);
    }
    if (!chart_.running()) return;
    if (state.compiled->shape == Shape::leaf) {
      if (state.compiled->succeeds_at_once && !state.succeeded &&
          !chart_.internal_events.outcome_of(state) &&
          command_for(chart_, *state.compiled) == nullptr) {
        chart_.queue_outcome(state, success(), false);
      }
      return;
    }
    std::vector<Activation*> kept;
    for (Activation** slot : slots_of(state)) kept.push_back(*slot);
    if (const auto stack = stacks_.find(&state); stack != stacks_.end()) {
      mend_stack(state, stack->second, kept);
    } else {
      Microstep{chart_}.enter_below(state, targets_, no_state);
    }
    std::ranges::sort(kept);
    for (Activation** slot : slots_of(state)) {
      if (std::ranges::binary_search(kept, *slot)) continue;
      chart_.scheduler.set_quiet(false);
      if (state.is_dormant()) tell_suspended(**slot);
    }
  }

  /// In a suspended state all is held already, so there it only has to be marked. `kept` are
  /// the layers that still stand, from the top down.
  void mend_stack(Activation& state, const std::vector<Layer>& layers,
                  std::vector<Activation*> kept) {
    Microstep step{chart_};
    const bool dormant = state.is_dormant();
    for (std::size_t i = layers.size(); i-- > 0;) {
      const bool stands = !kept.empty() && kept.back()->compiled == layers[i].compiled;
      if (stands) kept.pop_back();
      Activation** slot = kept.empty() ? &state.child : &kept.back()->next;
      if (!stands) step.enter(state, *slot, *layers[i].compiled, targets_, layers[i].back);
      if (!chart_.running()) return;
      Activation& layer = **slot;
      if (const bool lies_under = i > 0; dormant) {
        layer.suspended = lies_under;
        layer.covered = lies_under && layers[i].covered;
        layer.needs_leaving = true;
        if (auto* suspensions = chart_.parts.find<Suspensions>()) suspensions->fit_all(layer, {});
      } else if (lies_under && !layer.suspended) {
        step.suspend(layer, layers[i].covered);
      } else if (!lies_under && layer.suspended) {
        step.resume(layer);
      }
      if (!chart_.running()) return;
    }
  }

  /// A state that was entered inside a suspended one will be resumed with it.
  void tell_suspended(Activation& state) {
    for (Activation** child : slots_of(state)) tell_suspended(**child);
    if (chart_.running()) run_actions(chart_, state.compiled->model->on_suspend, state, Cause{});
    if (chart_.running()) Microstep{chart_}.announce(state, Moment::suspend);
  }

  /// A parallel state succeeds if it has lost the last region that it was waiting for. Inner ones
  /// come first, and an outer one then waits for their turn.
  void complete_regions(Activation& state) {
    for (Activation* child = state.child; child != nullptr; child = child->next) {
      complete_regions(*child);
    }
    if (unfinished_.contains(&state) && state.has_regions() && is_complete(state)) {
      report_completion(chart_, state);
    }
  }

  void reload_inner_flows(const Activation& state) {
    const State& model = *state.compiled->model;
    const auto pass_on = [&](const CommandSpec& spec, CommandSlot slot) {
      const CommandNode* command = spec.flow && state.node ? state.node->command(slot) : nullptr;
      if (Chart* inner = command ? inner_chart(*command) : nullptr) reload(*inner, spec.flow);
    };
    if (model.command) pass_on(*model.command, CommandSlot::own);
    for (std::size_t i = 0; i < model.with.size(); ++i) pass_on(model.with[i], with_slot(i));
    if (model.exit_via) pass_on(*model.exit_via, CommandSlot::exit_via);
    if (!state.exiting_gracefully) return;
    if (const CommandSpec* via = chart_.part<GracefulExits>().find(state)->via()) {
      pass_on(*via, CommandSlot::via);
    }
  }

  /// The commands of the flow itself have changed, so all is entered again, where it was.
  void restart() {
    aim_at(chart_.root);
    chart_.scheduler.set_quiet(false);
    start_over(chart_, [this] {
      CarriedVariables variables{chart_, flows_.new_flow->model};
      chart_.free_below(chart_.root);
      chart_.root.compiled = &flows_.new_flow->table[root_state];
      chart_.previous = nullptr;
      chart_.swap_definition(flows_.new_flow);
      variables.put_back(chart_);
      start(chart_, targets_, true);
    });
  }

  Chart& chart_;
  const StateMapping flows_;
  std::vector<StateId> targets_;
  std::set<const Activation*> unfinished_;                  // parallel states, before the pruning
  std::map<const Activation*, std::vector<Layer>> stacks_;  // each from the top down
};

void reload(Chart& chart, SharedDefinition flow) {
  if (flow == chart.definition()) return;
  const Retained<Chart> alive{chart};
  const OwnerExecution execution{chart};
  // Ended commands of states that were left earlier may still have work in flight.
  if (!chart.scheduler.drained()) {
    chart.outermost().part<ReplacedFlows>().flows.push_back(chart.definition());
  }
  if (!chart.is_inner) chart.scheduler.set_quiet(true);
  Reloader{chart, std::move(flow)}.run();
}

}  // namespace

Result<void> reload_machine(const MachineRef& machine, const SharedDefinition& flow) {
  Chart& chart = chart_of(machine);
  if (!has_flow(chart)) return failure("cannot reload: the machine has no flow");
  if (chart.scheduler.dead()) return failure("cannot reload: the machine's loop is gone");
  auto swap = [into = Retained<Chart>{chart}, flow] { reload(*into, flow); };
  if (chart.scheduler.accepts_now()) {
    chart.scheduler.call(std::move(swap));
  } else {
    QueuedCall& call = make_call(chart.pool(), std::move(swap));
    call.outlasts_stop = true;
    chart.scheduler.enqueue(call);
  }
  return {};
}

}  // namespace sceneflow::detail

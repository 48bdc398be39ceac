#include <algorithm>

#include "machine/actions.hpp"
#include "machine/machine.hpp"
#include "machine/matching.hpp"
#include "machine/microstep.hpp"
#include "machine/restore.hpp"

namespace sceneflow::detail {
namespace {

/// Keeps the flow that a state's commands were started from, whose arguments they refer to.
struct StartedFrom {
  SharedDefinition flow;
};

/// An inner flow may differ, since it is reloaded in its turn.
bool is_same(const CommandSpec& a, const CommandSpec& b) {
  if (a.type->id != b.type->id || a.args != b.args) return false;
  if (a.flow && b.flow) return true;
  if (a.name != b.name || a.arguments.empty() != b.arguments.empty()) return false;
  if (a.arguments.empty() || a.arguments.address() == b.arguments.address()) return true;
  return a.arguments.type() == b.arguments.type() && a.equal != nullptr &&
         a.equal(a.arguments, b.arguments);
}

bool runs_the_same(const State& a, const State& b) {
  return a.command.has_value() == b.command.has_value() &&
         (!a.command || !b.command || is_same(*a.command, *b.command)) &&
         std::ranges::equal(a.with, b.with, is_same);
}

/// First leaves, under the old flow, what cannot stay. Then it points the rest at the new flow, and
/// enters what is missing.
class Reloader {
  using Shape = Row::Shape;

 public:
  Reloader(Chart& chart, SharedDefinition flow)
      : chart_(chart), old_(chart.definition()), new_(std::move(flow)), renames_(*new_) {}

  void run() {
    if (!chart_.running()) return swap_at_rest();
    for_each_activation(chart_.root, [this](const Activation& state) {
      // Ended commands with work in flight need it too, so even a state that is left keeps it.
      if (state.node != nullptr &&
          (state.departing || state.node->find<StartedFrom>() == nullptr)) {
        state.node->keep<StartedFrom>(old_);
        state.node->keep_longest();
      }
    });
    if (!is_unchanged(*chart_.root.row)) return restart();
    if (!prune(chart_.root)) return;
    swap();
    if (!chart_.running()) return;
    mend(chart_.root);
    if (!chart_.running()) return;
    chart_.phase = chart_.root.child->row->final ? Chart::Phase::ending : Chart::Phase::running;
  }

 private:
  /// A state of a stack, as the new flow has it.
  struct Layer {
    const Row* row;
    StateId back;
  };

  [[nodiscard]] const Row* successor(const Row& row) const {
    if (row.parent == nullptr) return &new_->table[root_state];
    // If two states have become one, the one that keeps its name goes on.
    const Row* next = renames_.find(row.name);
    const bool is_taken = next != nullptr && next->name != row.name && claimant(*next) != &row;
    return is_taken ? nullptr : next;
  }

  [[nodiscard]] const Row* claimant(const Row& next) const {
    StateId id = old_->index.find(next.name);
    for (const Reference& former : next.state->former_names) {
      if (id == no_state) id = old_->index.find(former.name);
    }
    return &old_->table[id];
  }

  /// The same state under the same parent, if the new flow has it.
  [[nodiscard]] const Row* counterpart(const Row& row) const {
    const Row* next = successor(row);
    const bool fits = next != nullptr && next->shape != Shape::history &&
                      (row.parent == nullptr || next->parent == successor(*row.parent));
    return fits ? next : nullptr;
  }

  [[nodiscard]] bool is_unchanged(const Row& row) const {
    const Row* next = counterpart(row);
    return next != nullptr && row.final == next->final && row.state->kind == next->state->kind &&
           runs_the_same(*row.state, *next->state);
  }

  [[nodiscard]] StateId way_back(const Activation& state) const {
    const Row* back = state.back != no_state ? counterpart(old_->table[state.back]) : nullptr;
    return back != nullptr ? back->id : no_state;
  }

  /// Remembers where a state that has to go was, so that the new flow can go there again. Like a
  /// history it takes the bottom of a stack, since a pushed state would have nothing to pop to.
  void aim_at(const Activation& state) {
    const Row* next = state.parent != nullptr ? successor(*state.row) : nullptr;
    if (next != nullptr && next->shape != Shape::history) {
      targets_.insert(std::ranges::upper_bound(targets_, next->id), next->id);
    }
    for (const Activation* child = state.child; child != nullptr; child = child->next) {
      if (!child->is_stacked()) aim_at(*child);
    }
  }

  /// False if the chart has halted.
  bool prune(Activation& state) {
    std::vector<Activation**> slots = child_slots(state);
    if (slots.empty()) return true;
    if (!state.has_regions()) return prune_stack(state, **slots.back());
    std::ranges::reverse(slots);
    return std::ranges::all_of(slots, [&](Activation** slot) {
      if (is_unchanged(*(*slot)->row)) return prune(**slot);
      aim_at(**slot);
      return Microstep{chart_, Cause{}}.exit(*slot);
    });
  }

  /// Each state of a stack fares on its own, unless the bottom is gone. Then the stack is too.
  bool prune_stack(Activation& state, const Activation& bottom) {
    const bool stands = counterpart(*bottom.row) != nullptr;
    for (Activation** slot = &state.child; *slot != nullptr;) {
      Activation& layer = **slot;
      const Row* next = stands ? counterpart(*layer.row) : nullptr;
      if (next != nullptr) stacks_[&state].push_back({next, way_back(layer)});
      if (next != nullptr && is_unchanged(*layer.row)) {
        if (!prune(layer)) return false;
        slot = &layer.next;
        continue;
      }
      if (next != nullptr || !layer.is_stacked()) aim_at(layer);
      if (!Microstep{chart_, Cause{}}.exit(*slot)) return false;
    }
    return true;
  }

  /// Nothing of the game's runs in here, except the clean-up of graceful exits that are void.
  void swap() {
    std::vector<std::pair<Activation*, Departure>> departures = carry_departures();
    if (!chart_.running()) return;
    for_each_activation(chart_.root, [this](Activation& state) { rebind(state); });
    swap_definition();
    for_each_activation(chart_.root, [](Activation& state) {
      if (state.has_regions()) sort_regions(state);
    });
    for (auto& [source, departure] : departures) {
      departure.plan =
          plan_departure(chart_, *source, *departure.plan.rule, departure.plan.targets);
      chart_.extras().departures.push_back(std::move(departure));
    }
  }

  std::vector<std::pair<Activation*, Departure>> carry_departures() {
    std::vector<std::pair<Activation*, Departure>> carried;
    while (chart_.running() && chart_.extras_if_any() && !chart_.extras().departures.empty()) {
      Departure& departure = chart_.extras().departures.back();
      Activation& source = *departure.plan.source;
      const Transition& old = *departure.plan.rule->transition;
      const std::vector<StateId> targets = translate(departure.plan.targets);
      const Rule* rule = find_graceful_rule(*successor(*source.row), trigger_words(departure.plan),
                                            old.via->name, targets);
      if (rule == nullptr || !is_same(*old.via, *rule->transition->via)) {
        chart_.cancel_departure(source);
        continue;
      }
      departure.plan.rule = rule;
      departure.plan.targets = {};
      if (!targets.empty()) departure.plan.targets = {&new_->table[targets[0]].id, 1};
      carried.emplace_back(&source, std::move(departure));
      chart_.extras().departures.pop_back();
    }
    std::ranges::reverse(carried);
    return carried;
  }

  void rebind(Activation& state) {
    const Row& old = *state.row;
    const Row& row = *successor(old);
    state.back = way_back(state);
    state.row = &row;
    if (!row.state->command && row.shape != Shape::leaf) state.succeeded = false;

    const std::span<const Rule> timers = old.rules(Topic::after);
    if (timers.empty() && row.rules(Topic::after).empty()) return;
    StateNode& node = chart_.node_of(state);
    if (node.wait() == Wait::frame && timers_up_to(row, Duration{}) > 0) return;  // keeps its place
    std::optional<Duration> passed;
    if (node.timers_passed() > 0) passed = timers[node.timers_passed() - 1].delay;
    node.start_timers(timers.empty() ? Duration{} : node.age(), timers_up_to(row, passed));
  }

  static void sort_regions(Activation& state) {
    std::vector<Activation*> regions;
    for (Activation* at = state.child; at != nullptr; at = at->next) regions.push_back(at);
    std::ranges::sort(regions, std::greater{}, &Activation::row);
    state.child = nullptr;
    for (Activation* region : regions) region->next = std::exchange(state.child, region);
  }

  [[nodiscard]] std::vector<StateId> translate(std::span<const StateId> ids) const {
    std::vector<std::string> names;
    for (const StateId id : ids) names.emplace_back(old_->table[id].name);
    return renames_.find_all(names);
  }

  /// A `when` rule that has had its turn does not get another one.
  void carry_fired(std::pmr::vector<const Transition*>& fired) const {
    for (const Transition*& transition : fired) {
      const Row& source = old_->table[transition->source];
      const Row* next = successor(source);
      const auto index = static_cast<std::size_t>(transition - source.state->transitions.data());
      const bool remains = next != nullptr && index < next->state->transitions.size();
      transition = remains ? &next->state->transitions[index] : nullptr;
    }
    std::erase(fired, nullptr);
  }

  void swap_definition() {
    if (chart_.previous != nullptr) chart_.previous = renames_.find(chart_.previous->name);
    chart_.swap_definition(new_);
    if (new_->table.has_eventless()) chart_.scheduler.keep_stirring();
    chart_.scheduler.stir();
    ChartExtras* extras = chart_.extras_if_any();
    if (extras == nullptr) return;
    carry_fired(extras->fired);
    extras->deferred_may_be_free = !extras->deferred.empty();
    if (extras->poller != nullptr && !new_->table.has_eventless()) extras->poller->stop();
    const auto histories = std::move(extras->histories);
    extras->histories.clear();
    for (const auto& [id, recorded] : histories) {
      const Row* history = successor(old_->table[id]);
      const std::vector<StateId> states = translate(recorded);
      if (history != nullptr && could_record(*history, states)) {
        extras->histories[history->id].assign(states.begin(), states.end());
      }
    }
  }

  /// Enters or resumes what the pruning has left open, and passes on to inner flows.
  void mend(Activation& state) {
    reload_inner_flows(state);
    for (Activation* child = state.child; child != nullptr && chart_.running();
         child = child->next) {
      mend(*child);
    }
    if (!chart_.running()) return;
    if (state.row->shape == Shape::leaf) {
      if (state.row->succeeds_at_once && !state.succeeded && !chart_.pending_outcome(state) &&
          chart_.machine().command_for(*state.row) == nullptr) {
        chart_.report(state, success(), false);
      }
      return;
    }
    std::vector<const Activation*> kept;
    for (Activation** slot : child_slots(state)) kept.push_back(*slot);
    if (const auto stack = stacks_.find(&state); stack != stacks_.end()) {
      mend_stack(state, stack->second);
    } else {
      Microstep{chart_, Cause{}}.enter_below(state, targets_, no_state);
    }
    for (Activation** slot : child_slots(state)) {
      if (std::ranges::count(kept, *slot) > 0) continue;
      chart_.scheduler.set_quiet(false);
      if (state.is_dormant()) tell_suspended(**slot);
    }
  }

  /// In a suspended state all is held already, so there it only has to be marked.
  void mend_stack(Activation& state, const std::vector<Layer>& layers) {
    Microstep step{chart_, Cause{}};
    const bool dormant = state.is_dormant();
    const Activation* below = nullptr;
    for (std::size_t i = layers.size(); i-- > 0;) {
      Activation** slot = &state.child;
      while (*slot != below && (*slot)->row != layers[i].row) slot = &(*slot)->next;
      if (*slot == below) step.enter(state, *slot, *layers[i].row, targets_, layers[i].back);
      if (!chart_.running()) return;
      Activation& layer = **slot;
      if (const bool covered = i > 0; dormant) {
        layer.suspended = covered;
      } else if (covered && !layer.suspended) {
        step.suspend(layer);
      } else if (!covered && layer.suspended) {
        step.resume(layer);
      }
      if (!chart_.running()) return;
      below = &layer;
    }
  }

  /// A state that was entered inside a suspended one will be resumed with it.
  void tell_suspended(Activation& state) {
    std::vector<Activation**> children = child_slots(state);
    std::ranges::reverse(children);
    for (Activation** child : children) tell_suspended(**child);
    if (chart_.running()) run_actions(chart_, state.row->state->on_suspend, state, Cause{});
    if (chart_.running()) Microstep{chart_, Cause{}}.announce(state, Moment::suspend);
  }

  void reload_inner_flows(const Activation& state) {
    const State& model = *state.row->state;
    const auto pass_on = [&](const CommandSpec& spec, Role role, std::uint32_t position) {
      const Job* job = spec.flow && state.node ? state.node->command(role, position) : nullptr;
      if (Chart* inner = job != nullptr ? inner_chart(*job) : nullptr) reload(*inner, spec.flow);
    };
    if (model.command) pass_on(*model.command, Role::main, 0);
    for (std::uint32_t i = 0; i < model.with.size(); ++i) pass_on(model.with[i], Role::with, i);
    if (state.departing) {
      pass_on(*departure_of(chart_, state).plan.rule->transition->via, Role::via, 0);
    }
  }

  /// The commands of the flow itself have changed, so all is entered again, where it was.
  void restart() {
    aim_at(chart_.root);
    chart_.scheduler.set_quiet(false);
    chart_.start_over([this] {
      chart_.swap_definition(new_);
      chart_.start(targets_);
    });
  }

  /// A chart that has ended goes on telling where, as far as the new flow has those states.
  void swap_at_rest() {
    forget_missing(chart_.root);
    swap_definition();
  }

  void forget_missing(Activation& state) {
    for (Activation** slot = &state.child; *slot != nullptr;) {
      Activation& child = **slot;
      if (counterpart(*child.row) != nullptr) {
        forget_missing(child);
        slot = &child.next;
      } else {
        *slot = child.next;
        chart_.free_below(child);
        chart_.pool().destroy(child);
      }
    }
    state.row = successor(*state.row);
  }

  Chart& chart_;
  SharedDefinition old_;
  SharedDefinition new_;
  Renames renames_;
  std::vector<StateId> targets_;
  std::map<const Activation*, std::vector<Layer>> stacks_;  // each from the top down
};

}  // namespace

void reload(Chart& chart, SharedDefinition flow) {
  if (flow == chart.definition()) return;
  const Retained<Chart> alive{chart};
  const Chart::Turn turn{chart};
  // Ended commands of states that were left earlier may still have work in flight.
  if (!chart.scheduler.drained()) chart.machine().keep_replaced(chart.definition());
  if (!chart.is_inner) chart.scheduler.set_quiet(true);
  Reloader{chart, std::move(flow)}.run();
}

}  // namespace sceneflow::detail

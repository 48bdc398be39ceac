#include <algorithm>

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
      if (state.node != nullptr && state.node->find<StartedFrom>() == nullptr) {
        state.node->keep<StartedFrom>(old_);
        state.node->keep_longest();
      }
    });
    if (!runs_the_same(*chart_.root.row->state, new_->model.states[root_state])) return restart();
    if (!prune(chart_.root)) return;
    swap();
    if (!chart_.running()) return;
    chart_.phase = Chart::Phase::running;
    mend(chart_.root);
    if (chart_.running() && chart_.root.child->row->final) chart_.phase = Chart::Phase::ending;
  }

 private:
  [[nodiscard]] const Row* successor(const Row& row) const {
    return row.parent == nullptr ? &new_->table[root_state] : renames_.find(row.name);
  }

  /// The same state under the same parent, if the new flow has it.
  [[nodiscard]] const Row* counterpart(const Row& row) const {
    const Row* next = successor(row);
    const bool fits =
        next != nullptr && next->shape != Shape::history && next->parent == successor(*row.parent);
    return fits ? next : nullptr;
  }

  [[nodiscard]] bool is_unchanged(const Row& row) const {
    const Row* next = counterpart(row);
    return next != nullptr && row.final == next->final && row.state->kind == next->state->kind &&
           runs_the_same(*row.state, *next->state);
  }

  /// Remembers where a state that has to go was, so that the new flow can go there again.
  void aim_at(const Activation& state) {
    for_each_active(state, [this](const Activation& below) {
      const Row* next = below.parent != nullptr ? successor(*below.row) : nullptr;
      if (next != nullptr && next->shape != Shape::history) targets_.push_back(next->id);
    });
    std::ranges::sort(targets_);
  }

  /// False if the chart has halted.
  bool prune(Activation& state) {
    Microstep step{chart_, Cause{}};
    std::vector<Activation**> slots;
    for (Activation** slot = &state.child; *slot != nullptr; slot = &(*slot)->next) {
      slots.push_back(slot);
    }
    if (state.has_regions()) {
      std::ranges::reverse(slots);
      return std::ranges::all_of(slots, [&](Activation** slot) {
        if (is_unchanged(*(*slot)->row)) return prune(**slot);
        aim_at(**slot);
        return step.exit(*slot);
      });
    }
    // A stack stands up to its lowest changed state. What lay above that is pushed again.
    std::size_t kept = 0;
    while (kept < slots.size() && is_unchanged(*(*slots[slots.size() - 1 - kept])->row)) ++kept;
    for (std::size_t left = slots.size(); left > kept; --left) {
      aim_at(*state.child);
      if (const Row* next = counterpart(*state.child->row)) pushes_[&state].push_back(next);
      if (!step.exit(state.child)) return false;
    }
    for (Activation* child = state.child; child != nullptr; child = child->next) {
      if (!prune(*child)) return false;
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
      // NOLINTBEGIN(bugprone-unchecked-optional-access): both rules are graceful
      const Rule* rule =
          find_graceful_rule(*successor(*source.row), trigger_words(old), old.via->name, targets);
      if (rule == nullptr || !is_same(*old.via, *rule->transition->via)) {
        chart_.cancel_departure(source);
        continue;
      }
      // NOLINTEND(bugprone-unchecked-optional-access)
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
    const Row* back = state.back != no_state ? successor(old_->table[state.back]) : nullptr;
    state.back = back != nullptr && back->parent == row.parent ? back->id : no_state;
    state.row = &row;

    const std::span<const Rule> timers = old.rules(Topic::after);
    if (timers.empty() && row.rules(Topic::after).empty()) return;
    StateNode& node = chart_.node_of(state);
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

  void swap_definition() {
    if (chart_.previous != nullptr) chart_.previous = renames_.find(chart_.previous->name);
    chart_.swap_definition(new_);
    if (new_->table.has_eventless()) chart_.scheduler.keep_stirring();
    chart_.scheduler.stir();
    ChartExtras* extras = chart_.extras_if_any();
    if (extras == nullptr) return;
    extras->fired.clear();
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
    Microstep step{chart_, Cause{}};
    if (state.row->shape == Shape::leaf) {
      if (state.row->succeeds_at_once && !state.succeeded && !chart_.has_news(state) &&
          chart_.machine().command_for(*state.row) == nullptr) {
        chart_.report(state, success(), false);
      }
    } else if (const auto found = pushes_.find(&state); found != pushes_.end()) {
      std::ranges::reverse(found->second);
      for (const Row* row : found->second) {
        if (state.child != nullptr && !state.child->suspended) step.suspend(*state.child);
        if (chart_.running()) step.enter(state, state.child, *row, targets_, no_state);
        if (!chart_.running()) return;
      }
    } else if (state.has_regions() || state.child == nullptr) {
      step.enter_below(state, targets_, no_state);
    } else if (state.child->suspended) {
      step.resume(*state.child);
    }
  }

  void reload_inner_flows(const Activation& state) {
    const State& model = *state.row->state;
    const auto pass_on = [&](const CommandSpec& spec, Role role, std::uint32_t position) {
      const Job* job = spec.flow && state.node ? state.node->command(role, position) : nullptr;
      if (Chart* inner = job != nullptr ? inner_chart(*job) : nullptr) reload(*inner, spec.flow);
    };
    if (model.command) pass_on(*model.command, Role::main, 0);
    for (std::uint32_t i = 0; i < model.with.size(); ++i) pass_on(model.with[i], Role::with, i);
  }

  /// The commands of the flow itself have changed, so all is entered again, where it was.
  void restart() {
    aim_at(chart_.root);
    chart_.leave_all(nullptr);
    if (chart_.scheduler.dead()) return;
    chart_.swap_definition(new_);
    chart_.start(targets_);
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
  std::map<const Activation*, std::vector<const Row*>> pushes_;
};

}  // namespace

void reload(Chart& chart, SharedDefinition flow) {
  if (flow == chart.definition()) return;
  const Retained<Chart> alive{chart};
  const Chart::Turn turn{chart};
  // Ended commands of states that were left earlier may still have work in flight.
  if (!chart.scheduler.drained()) chart.machine().keep_replaced(chart.definition());
  Reloader{chart, std::move(flow)}.run();
}

}  // namespace sceneflow::detail

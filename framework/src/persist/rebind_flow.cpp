#include <algorithm>

#include "machine/deep_stacks.hpp"
#include "machine/deferred_events.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/histories.hpp"
#include "machine/polling.hpp"
#include "persist/carry_variables.hpp"
#include "persist/matching.hpp"
#include "persist/state_mapping.hpp"

namespace sceneflow::detail {
namespace {

/// Works out all that needs memory first, so that a chart is never left between two flows.
class Rebinder {
 public:
  Rebinder(Chart& chart, const StateMapping& flows) : chart_(chart), flows_(flows) {}

  void rebind_running() {
    for_each_activation(chart_.root, [this](Activation& state) {
      if (state.exiting_gracefully) carry_or_cancel_exit(state);
    });
    if (!chart_.running()) return;
    const std::vector<SavedHistory> histories = carry_histories();
    for_each_activation(chart_.root, [this](Activation& state) {
      if (!flows_.successor(*state.compiled)->rules(Topic::after).empty()) {
        static_cast<void>(chart_.node_of(state));
      }
    });
    CarriedVariables variables{chart_, flows_.new_flow->model};
    for_each_activation(chart_.root, [&](Activation& state) {
      variables.note_timers(state, *flows_.successor(*state.compiled));
    });
    if (auto* polling = chart_.parts.find<Polling>()) {
      polling->rebind([this](const Transition& old) { return flows_.successor(old); });
    }

    for_each_activation(chart_.root, [this](Activation& state) { rebind(state); });
    swap_definition(variables);
    variables.restart_timers();
    for (const CarriedExit& exit : exits_) {
      if (!exit.source->exiting_gracefully) continue;
      chart_.part<GracefulExits>().rebind(*exit.source, *exit.rule, exit.targets);
    }

    for_each_activation(chart_.root, [this](Activation& state) {
      if (state.has_regions()) sort_regions(state);
      if (!state.compiled->rules(Topic::eventless).empty()) chart_.part<Polling>().begin();
    });
    if (chart_.has_eventless) chart_.part<Polling>().review();
    if (auto* deferred = chart_.parts.find<DeferredEvents>()) deferred->review();
    if (!histories.empty()) chart_.part<Histories>().restore(histories);
  }

  /// A chart that has ended goes on telling where, as far as the new flow has those states.
  void rebind_ended() {
    CarriedVariables variables{chart_, flows_.new_flow->model};
    forget_missing(chart_.root);
    swap_definition(variables);
  }

 private:
  struct CarriedExit {
    Activation* source;
    const Rule* rule;
    std::vector<StateId> targets;
  };

  void carry_or_cancel_exit(Activation& state) {
    const GracefulExits& exits = chart_.part<GracefulExits>();
    const CommandSpec* via = exits.find(state)->via();
    Findings about_payloads;  // which a reload keeps
    const SavedExit saved = exits.save(state, about_payloads);
    std::vector<StateId> targets = flows_.renames.find_all(saved.targets);
    const Rule* rule =
        GracefulExits::find_rule(*flows_.successor(*state.compiled), saved,
                                 via != nullptr ? via->name : std::string_view{}, targets);
    if (rule != nullptr && (via == nullptr || is_same(*via, *rule->transition->via))) {
      exits_.push_back({&state, rule, std::move(targets)});
    } else {
      GracefulExits::cancel(chart_, state);
    }
  }

  [[nodiscard]] std::vector<SavedHistory> carry_histories() const {
    const auto* histories = chart_.parts.find<Histories>();
    std::vector<SavedHistory> saved = histories ? histories->save() : std::vector<SavedHistory>{};
    const Definition& old = *flows_.old_flow;
    std::erase_if(saved, [&](const SavedHistory& history) {
      return flows_.successor(old.table[old.index.find(history.name)]) == nullptr;
    });
    return saved;
  }

  void rebind(Activation& state) noexcept {
    const CompiledState& old = *state.compiled;
    const CompiledState& next = *flows_.successor(old);
    state.back = flows_.way_back(state);
    const auto passed = state.node != nullptr ? state.node->longest_delay_passed() : std::nullopt;
    state.compiled = &next;
    state.needs_leaving = true;
    if (!next.model->command && next.shape != CompiledState::Shape::leaf) state.succeeded = false;

    const std::span<const Rule> timers = old.rules(Topic::after);
    if (timers.empty() && next.rules(Topic::after).empty()) return;
    StateNode& node = *state.node;
    // A state that waits for the next frame keeps its place.
    if (node.wait() == Wait::frame && timers_up_to(next, Duration{}) > 0) return;
    node.start_timers(timers.empty() ? Duration{} : node.age(), timers_up_to(next, passed));
  }

  static void sort_regions(Activation& state) {
    std::vector<Activation*> regions;
    for (Activation* at = state.child; at != nullptr; at = at->next) regions.push_back(at);
    std::ranges::sort(regions, std::greater{}, &Activation::compiled);
    state.child = nullptr;
    for (Activation* region : regions) region->next = std::exchange(state.child, region);
  }

  void swap_definition(CarriedVariables& variables) noexcept {
    if (chart_.previous != nullptr) chart_.previous = flows_.renames.find(chart_.previous->name);
    chart_.swap_definition(flows_.new_flow);
    variables.put_back(chart_);
    chart_.parts.remove<Histories>(chart_.pool());
    chart_.parts.remove<DeepStacks>(chart_.pool());
  }

  void forget_missing(Activation& state) noexcept {
    for (Activation** slot = &state.child; *slot != nullptr;) {
      Activation& child = **slot;
      if (flows_.counterpart(*child.compiled) != nullptr) {
        forget_missing(child);
        slot = &child.next;
      } else {
        *slot = child.next;
        chart_.free_below(child);
        chart_.pool().destroy(child);
      }
    }
    state.compiled = flows_.successor(*state.compiled);
  }

  Chart& chart_;
  const StateMapping& flows_;
  std::vector<CarriedExit> exits_;
};

}  // namespace

void rebind_flow(Chart& chart, const StateMapping& flows) {
  Rebinder rebinder{chart, flows};
  chart.running() ? rebinder.rebind_running() : rebinder.rebind_ended();
}

}  // namespace sceneflow::detail

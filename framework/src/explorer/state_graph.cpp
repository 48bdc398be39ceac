#include "explorer/state_graph.hpp"

#include <algorithm>

#include "introspect/view_queries.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// Records that `option` reaches the end in `distance` options, and updates all that lead to it.
void lower_distance(Option& option, std::size_t distance) {
  std::vector<std::pair<Option*, std::size_t>> pending{{&option, distance}};
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const auto [lowered, to] = pending[next];
    lowered->distance = std::min(lowered->distance, to);
    Situation& from = *lowered->from;
    if (from.distance <= to) continue;
    from.distance = to;
    for (Option* arrival : from.arrivals) pending.emplace_back(arrival, to + 1);
  }
}

}  // namespace

Situation& StateGraph::locate(const TestDriver& driver, const FlowView& view) {
  const auto [found, is_new] = situations_.try_emplace(signature_of(driver, view, flows_));
  Situation& situation = found->second;
  if (!is_new) return situation;

  for (const auto& [flow, states, is_deaf] : active_flows(view)) {
    const FlowIndex::Entry* entry = flows_.find(*flow);
    if (entry == nullptr) continue;
    for (const StateId id : states) situation.states.push_back(entry->first_state + id);
  }
  const auto note_modal = [&](const FlowView& flow, const StateView& state) {
    const FlowIndex::Entry* entry = state.under_modal ? flows_.find(*flow.definition) : nullptr;
    if (entry != nullptr) situation.under_modals.push_back(entry->first_state + state.state->id);
    return true;
  };
  visit_view(view, note_modal, [](const CommandView& /*command*/) {});
  for (Stimulus& stimulus : source_.stimuli_for(driver, view)) {
    situation.options.push_back({std::move(stimulus), &situation});
  }
  for (const std::string_view name : source_.lacking_samples(view)) unsent_.emplace(name);
  situation.outside_waits = outside_waits(view);
  situation.is_dead_end =
      std::ranges::count(situation.options, Option::Kind::awaited, &Option::kind) == 0;
  return situation;
}

void StateGraph::count_failures_as_ends() {
  std::vector<Option*> failing;
  for (auto& [signature, situation] : situations_) {
    for (Option& option : situation.options) {
      if (option.has_failed && situation.distance == unknown) failing.push_back(&option);
    }
  }
  for (Option* option : failing) connect(*option, nullptr);
}

void StateGraph::connect(Option& option, Situation* to) {
  if (!option.is_ordinary()) return;
  if (to == nullptr) return lower_distance(option, 1);
  if (to == option.from || std::ranges::count(option.destinations, to) > 0) return;
  option.destinations.push_back(to);
  to->arrivals.push_back(&option);
  if (to->distance != unknown) lower_distance(option, to->distance + 1);
}

}  // namespace sceneflow::detail::exploring

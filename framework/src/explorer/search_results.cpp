#include "explorer/search_results.hpp"

#include <algorithm>

namespace sceneflow::detail::exploring {

SearchResults::SearchResults(const FlowIndex& flows, std::uint64_t usual_seed)
    : flows_(flows), usual_seed_(usual_seed) {
  add_new_flows();
}

void SearchResults::add_new_flows() {
  if (flow_count_ == flows_.flows().size()) return;
  entries_.resize(flows_.state_count());
  untaken_.resize(flows_.state_count());
  routes_.resize(flows_.state_count());
  for (const FlowIndex::Edge& transition : std::span{flows_.transitions()}.subspan(uses_.size())) {
    ++untaken_[transition.source];
  }
  uses_.resize(flows_.transitions().size());
  totals_.transitions = uses_.size();
  for (; flow_count_ < flows_.flows().size(); ++flow_count_) {
    totals_.states += totals_of(coverage_of(flows_.flows()[flow_count_])).states;
  }
}

bool SearchResults::note(const TestRun& run, Cursor& cursor, FunctionRef<StoredSchedule()> store) {
  add_new_flows();
  const Schedule& schedule = run.schedule();
  const std::size_t covered_before = totals_.states_covered + totals_.transitions_covered;
  for (; cursor.entered < run.entered().size(); ++cursor.entered) {
    const std::size_t state = run.entered()[cursor.entered];
    if (entries_[state]++ == 0) ++totals_.states_covered;
    std::optional<StoredSchedule>& route = routes_[state];
    if (!route || is_better(schedule, route->seed, route->length)) route = store();
  }
  for (; cursor.taken < run.taken().size(); ++cursor.taken) {
    const std::size_t transition = run.taken()[cursor.taken];
    if (uses_[transition]++ > 0) continue;
    ++totals_.transitions_covered;
    --untaken_[flows_.transitions()[transition].source];
  }
  if (const auto& failure = run.failure()) {
    const auto known = failures_.find(failure->identity);
    if (known == failures_.end() ||
        is_better(schedule, known->second.schedule.seed, known->second.schedule.steps.size())) {
      failures_.insert_or_assign(failure->identity, FailingRun{*failure, schedule});
    }
  }
  return totals_.states_covered + totals_.transitions_covered > covered_before;
}

testing::Coverage SearchResults::coverage_of(const FlowIndex::Entry& flow) const {
  testing::Coverage coverage{Access::make<AnyFlow>(flow.definition)};
  auto& counts = Access::impl(coverage);
  std::copy_n(entries_.data() + flow.first_state, counts.states.size(), counts.states.begin());
  std::copy_n(uses_.data() + flow.first_transition, counts.transitions.size(),
              counts.transitions.begin());
  return coverage;
}

bool SearchResults::is_better(const Schedule& schedule, std::uint64_t seed,
                              std::size_t length) const {
  return std::pair{schedule.seed != usual_seed_, schedule.steps.size()} <
         std::pair{seed != usual_seed_, length};
}

}  // namespace sceneflow::detail::exploring

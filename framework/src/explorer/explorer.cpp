#include "explorer/explorer.hpp"

#include <algorithm>
#include <array>

#include "core/names.hpp"
#include "explorer/sort_by.hpp"
#include "explorer/stuck.hpp"
#include "explorer/systematic_search.hpp"
#include "explorer/twin_search.hpp"
#include "script/known_names.hpp"

namespace sceneflow::detail {
namespace exploring {
namespace {

/// A longer route is given as it was found.
constexpr std::size_t longest_route_to_shrink = 64;

/// Routes are shrunk until that has taken this much effort, and the rest are given as found.
constexpr std::size_t most_effort_on_routes = 500'000;

/// How many walks set out from the place at which one has covered something far from the start.
constexpr std::size_t walks_from_a_deep_gain = 16;

class Exploration {
 public:
  Exploration(const ExplorerSettings& settings,
              const std::function<void(const SearchProgress&)>& on_progress)
      : settings_(settings), on_progress_(on_progress), search_(settings) {
    if (settings.runs == 0 || settings.steps == 0) refuse("explore: runs and steps must not be 0");
    require_skipped_states();
    starting_points_ = search_systematically(search_, [this] { report_progress(); });
    search_.effort_at_gain = search_.effort;
    while (!starting_points_.empty() && search_.runs_since_gain() < settings_.runs) {
      walk_randomly();
    }
  }

  testing::Report report() {
    std::vector<testing::Finding> findings;
    const auto add = [&findings](const FailingRun& failing) {
      const auto& [failure, schedule] = failing;
      findings.push_back({failure.kind, failure.message, to_script(schedule), schedule.seed});
    };
    for (const FailingRun& failing : find_differences(search_, starting_points_)) add(failing);
    for (const FailingRun& failing : stuck_places()) add(failing);
    for (const auto& [identity, failing] : search_.results.failures()) add(shrunk(failing));
    sort_by(findings, [](const testing::Finding& finding) {
      return static_cast<std::size_t>(std::ranges::count(finding.script, '\n'));
    });
    search_.results.add_new_flows();
    const std::deque<FlowIndex::Entry>& flows = search_.flows.flows();
    std::vector<std::pair<std::string, testing::Coverage>> included;
    for (std::size_t at = 1; at < flows.size(); ++at) {
      included.emplace_back(flows[at].path, search_.results.coverage_of(flows[at]));
    }
    return Access::make<testing::Report>(std::move(findings),
                                         search_.results.coverage_of(flows.front()),
                                         std::move(included), search_.graph.unsent());
  }

  void list_routes(const std::function<void(const FoundRoute&)>& on_route) {
    const std::size_t count = search_.flows.flows().size();  // a run may meet another
    for (std::size_t at = 0; at < count; ++at) {
      const FlowIndex::Entry& flow = search_.flows.flows()[at];
      for (const CompiledState& state : flow.definition->table.states().subspan(1)) {
        if (state.model->is_history()) continue;
        on_route({path_to(flow.path, state.name), route_to(flow.first_state + state.id)});
      }
    }
  }

 private:
  void require_skipped_states() const {
    for (const auto& [state, compare] : settings_.skip_checks) {
      KnownNames known;
      known.add(*definition_of(settings_.flow));
      if (std::ranges::count(known.states, state) > 0) continue;
      refuse("check_skips: there is no state " + in_quotes(state) +
             suggestion(state, known.states));
    }
  }

  /// Each walk leaves out some kinds of disruption, so that the others get deeper. On some, nearly
  /// all that can fail does, which uses up a flow's retries.
  void walk_randomly() {
    Random& random = search_.random;
    StoredSchedule start = pick_starting_point().schedule;
    if (draw(random, 4) == 0) start.seed = settings_.machine.seed + 1 + draw(random, 999);
    constexpr std::array fault_weights{0U, 1U, 1U, 0U, 1U, 32U};
    const WalkPolicy policy{.faults = fault_weights[draw(random, fault_weights.size())],
                            .pauses = draw(random, 2) > 0,
                            .stops = draw(random, 3) == 0,
                            .repeating = draw(random, 4) == 0 ? 12U : 2U};
    Walk walk{search_, start};
    for (std::size_t step = 0; step < settings_.steps && walk.here() != nullptr; ++step) {
      if (!walk.take_any(policy) || walk.here() == nullptr) continue;
      starting_points_.push_back(walk.starting_point());
      if (is_deep(starting_points_.back())) step = 0;
    }
    if (has_an_end_ && !try_to_end(walk, settings_.steps)) {
      stuck_candidates_.push_back(walk.starting_point());
    }
    if (walk.last_gain() && is_deep(*walk.last_gain())) {
      starting_points_.push_back(*walk.last_gain());
      walks_from_newest_ = walks_from_a_deep_gain;
    }
    report_progress();
  }

  /// Few walks would get this far by chance. So one that covers something here gets its steps anew,
  /// and the next ones set out from where it last did.
  [[nodiscard]] bool is_deep(const StartingPoint& point) const {
    return point.schedule.length > settings_.steps;
  }

  /// The newest after a deep gain. Otherwise the start, or the most promising of a few.
  const StartingPoint& pick_starting_point() {
    if (walks_from_newest_ > 0) {
      --walks_from_newest_;
      return starting_points_.back();
    }
    if (draw(search_.random, 3) == 0) return starting_points_.front();
    const auto is_promising = [&](const Option& option) {
      return option.transition && !search_.results.has_taken(*option.transition);
    };
    const StartingPoint* point = nullptr;
    for (int count = 0; count < 4; ++count) {
      point = &starting_points_[draw(search_.random, starting_points_.size())];
      if (std::ranges::any_of(point->situation->options, is_promising)) break;
    }
    return *point;
  }

  void report_progress() {
    const std::size_t done = search_.effort / settings_.steps;
    if (!on_progress_ || done == std::exchange(runs_reported_, done)) return;
    const std::size_t planned = search_.effort_at_gain / settings_.steps + settings_.runs;
    on_progress_({search_.results.totals(), done, std::max(done, planned)});
  }

  std::vector<FailingRun> stuck_places() {
    if (!has_an_end_) return {};
    search_.graph.count_failures_as_ends();
    for (const StartingPoint& point : starting_points_) {
      if (point.situation->distance == unknown) stuck_candidates_.push_back(point);
    }
    return find_stuck(search_, std::move(stuck_candidates_));
  }

  [[nodiscard]] FailingRun shrunk(const FailingRun& failing) {
    const auto fails_alike = [&](const Schedule& candidate) -> std::optional<FailingRun> {
      const TestRun run{settings_, search_.flows, candidate};
      if (!run.failure() || run.failure()->identity != failing.failure.identity) {
        return std::nullopt;
      }
      return FailingRun{*run.failure(), run.schedule()};
    };
    return search_.shrinker.shrink_failure(failing, fails_alike);
  }

  [[nodiscard]] std::optional<std::string> route_to(std::size_t state) {
    const std::optional<StoredSchedule>& found = search_.results.route(state);
    if (!found) return std::nullopt;
    if (found->length > longest_route_to_shrink || effort_on_routes_ > most_effort_on_routes) {
      return to_script(*found);
    }
    const auto enters = [&](const Schedule& candidate) -> std::optional<Schedule> {
      const TestRun run{settings_, search_.flows, candidate};
      effort_on_routes_ += 1 + run.effort();
      if (std::ranges::count(run.entered(), state) == 0) return std::nullopt;
      return run.schedule();
    };
    return to_script(Shrinker{settings_.machine.seed}.shrink(found->copy(), enters));
  }

  const ExplorerSettings& settings_;
  const std::function<void(const SearchProgress&)>& on_progress_;
  const bool has_an_end_ = has_an_end(settings_.flow);
  Search search_;
  std::vector<StartingPoint> starting_points_;  // the start is first
  std::vector<StartingPoint> stuck_candidates_;
  std::size_t walks_from_newest_ = 0;
  std::size_t effort_on_routes_ = 0;
  std::size_t runs_reported_ = 0;
};

}  // namespace
}  // namespace exploring

testing::Report run_explorer(const ExplorerSettings& settings) {
  const std::function<void(const SearchProgress&)> no_progress;
  return exploring::Exploration{settings, no_progress}.report();
}

testing::Report explore_flow(const ExplorerSettings& settings,
                             const std::function<void(const SearchProgress&)>& on_progress,
                             const std::function<void(const FoundRoute&)>& on_route) {
  exploring::Exploration exploration{settings, on_progress};
  testing::Report report = exploration.report();
  exploration.list_routes(on_route);
  return report;
}

}  // namespace sceneflow::detail

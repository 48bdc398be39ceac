#include "explorer/twin_search.hpp"

#include <algorithm>
#include <set>

#include "explorer/twin_runs.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// Puts a check's step into the schedules of walks.
class TwinSearch {
 public:
  TwinSearch(Search& search, TwinCheck check, std::vector<FailingRun>& found)
      : search_(search), settings_(search.settings), check_(std::move(check)), found_(found) {}

  /// First from each situation that no walk has passed, and then from any.
  void run(std::span<const StartingPoint> all) {
    std::vector<StartingPoint> points;
    for (const StartingPoint& point : all) {
      if (!check_.skips() || has_skipped_state(*point.situation)) points.push_back(point);
    }
    for (const StartingPoint& point : points) {
      if (!passed_.contains(point.situation)) try_from(point, 1);
    }
    for (std::size_t count = 0; count < settings_.runs && !points.empty(); ++count) {
      if (check_.skips() && !reported_.empty()) return;
      const std::size_t index = count % 2 == 0 ? 0 : draw(search_.random, points.size());
      try_from(points[index], 1 + draw(search_.random, 4));
    }
    if (check_.skips() && !has_compared_) report_unchecked();
  }

 private:
  [[nodiscard]] bool has_skipped_state(const Situation& situation) const {
    return std::ranges::any_of(search_.flows.flows(), [&](const FlowIndex::Entry& flow) {
      const StateId id = flow.definition->index.find(check_.step.name);
      const auto has_it = [&](const std::vector<std::size_t>& states) {
        return std::ranges::count(states, flow.first_state + id) > 0;
      };
      return id != no_state && (has_it(situation.states) || has_it(situation.under_modals));
    });
  }

  [[nodiscard]] Schedule walk_from(const StartingPoint& point) {
    Walk walk{search_, point.schedule};
    const WalkPolicy policy{.faults = draw(search_.random, 4) == 0 ? 1U : 0U, .repeating = 4};
    for (std::size_t step = 0; step < settings_.steps && walk.here() != nullptr; ++step) {
      if (!check_.skips()) passed_.insert(walk.here());
      walk.take_any(policy);
    }
    passed_.insert(point.situation);
    return walk.run().schedule();
  }

  /// Beyond the point, it takes the check's step before one step in `rarity`.
  void try_from(const StartingPoint& point, std::size_t rarity) {
    const Schedule schedule = walk_from(point);
    TwinRuns twins{settings_, search_.flows, search_.stimuli, check_, schedule.seed};
    for (std::size_t at = 0; at <= schedule.steps.size() && !twins.over(); ++at) {
      if (at >= point.schedule.length && draw(search_.random, rarity) == 0 &&
          !reported_.contains(check_.skips() ? check_.step.name : twins.location())) {
        twins.take(check_.step);
      }
      if (at < schedule.steps.size()) twins.take(schedule.steps[at]);
    }
    has_compared_ = has_compared_ || twins.has_compared();
    if (!twins.obstacle().empty() && !obstacle_) {
      obstacle_.emplace(twins.obstacle(), twins.schedule());
    }
    if (twins.difference()) report({*twins.difference(), twins.schedule()});
  }

  void report(FailingRun failing) {
    const auto differs = [&](const Schedule& candidate) -> std::optional<FailingRun> {
      TwinRuns twins{settings_, search_.flows, search_.stimuli, check_, candidate.seed};
      for (const Step& step : candidate.steps) twins.take(step);
      if (!twins.difference() || reported_.contains(twins.difference()->identity)) {
        return std::nullopt;
      }
      return FailingRun{*twins.difference(), twins.schedule()};
    };
    found_.push_back(search_.shrinker.shrink_failure(std::move(failing), differs));
    reported_.insert(found_.back().failure.identity);
  }

  /// A check that has compared nothing must not pass.
  void report_unchecked() {
    const std::string message =
        "No skip of " + check_.step.name + " was checked: " +
        (obstacle_ ? obstacle_->first : "no run came to rest there while its command was running");
    found_.push_back({{testing::Finding::Kind::skip, message, message},
                      obstacle_ ? obstacle_->second : Schedule{settings_.machine.seed, {}}});
  }

  Search& search_;
  const ExplorerSettings& settings_;
  TwinCheck check_;
  std::vector<FailingRun>& found_;
  std::set<const Situation*> passed_;
  std::set<std::string> reported_;                            // by Failure::identity
  std::optional<std::pair<std::string, Schedule>> obstacle_;  // the first
  bool has_compared_ = false;
};

}  // namespace

std::vector<FailingRun> find_differences(Search& search, std::span<const StartingPoint> points) {
  std::vector<FailingRun> found;
  for (const ExplorerSettings::Compare& compare : search.settings.save_checks) {
    TwinSearch{search, {{.kind = Step::Kind::checkpoint}, compare}, found}.run(points);
  }
  for (const auto& [state, compare] : search.settings.skip_checks) {
    TwinSearch{search, {{.kind = Step::Kind::skip, .name = state}, compare}, found}.run(points);
  }
  return found;
}

}  // namespace sceneflow::detail::exploring

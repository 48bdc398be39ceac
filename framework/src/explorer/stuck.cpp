#include "explorer/stuck.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/names.hpp"
#include "explorer/comma_list.hpp"
#include "explorer/sort_by.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// The way to the end may depend on the controller, and may need one thing done many times.
constexpr std::array<WalkPolicy, 4> ending_policies{{{.toward_end = 12},
                                                     {.toward_end = 4, .repeating = 15},
                                                     {.toward_end = 4, .repeating = 4},
                                                     {.toward_end = 1}}};

struct WalkBudget {
  std::size_t walks;
  std::size_t length;  // in ExplorerSettings::steps
};
constexpr WalkBudget quick_check{2, 1};
constexpr WalkBudget full_check{8, 8};

constexpr std::size_t most_checks_of_a_situation = 12;

/// It keeps to the shortest known way for as long as that brings the end nearer. It gives up after
/// `steps` steps in a row that neither did so nor led to a state that it had not been in. The
/// situations that it passes through are added to `visited`.
bool walk_to_end(Walk& walk, const WalkPolicy& policy, std::size_t steps,
                 std::vector<Situation*>& visited) {
  std::size_t nearest = unknown;
  std::set<std::size_t> seen;
  for (std::size_t step = 0; step < steps && walk.here() != nullptr;) {
    const Situation& here = *visited.emplace_back(walk.here());
    for (const std::size_t state : here.states) {
      if (seen.insert(state).second) step = 0;
    }
    if (here.is_dead_end && step > 2) break;
    if (here.distance < nearest) {
      nearest = here.distance;
      walk.take_toward_end();
      step = 0;
    } else {
      walk.take_any(policy);
      ++step;
    }
  }
  return walk.here() == nullptr;
}

/// Whether `ending` begins as `start` does, and goes on from there without a fault or a stop.
bool continues_to_end(const Schedule& start, const Schedule& ending) {
  if (start.seed != ending.seed || start.steps.size() > ending.steps.size()) return false;
  const auto rest = ending.steps.begin() + std::ssize(start.steps);
  const auto is_disruption = [](const Step& step) {
    return step.kind == Step::Kind::fail || step.kind == Step::Kind::stop;
  };
  // Backwards, since schedules mostly share their beginnings.
  return std::equal(start.steps.rbegin(), start.steps.rend(), std::make_reverse_iterator(rest)) &&
         std::none_of(rest, ending.steps.end(), is_disruption);
}

class StuckCheck {
 public:
  explicit StuckCheck(Search& search) : search_(search) {}

  std::optional<FailingRun> examine(const Schedule& candidate) {
    if (!is_stuck(candidate, quick_check) || !is_stuck(candidate, full_check)) return std::nullopt;
    for (Situation* situation : visited_) situation->is_reported = true;
    Schedule shrunk = shrink_by(candidate, quick_check);
    if (!is_stuck(shrunk, full_check)) shrunk = shrink_by(candidate, full_check);
    return FailingRun{describe(shrunk), shrunk};
  }

 private:
  /// The steps of `schedule` that apply, if no walk from there gets to the end.
  std::optional<Schedule> is_stuck(const Schedule& schedule, const WalkBudget& budget) {
    visited_.clear();
    std::optional<Schedule> taken;
    std::string final_state;
    for (std::size_t count = 0; count < budget.walks; ++count) {
      Walk walk{search_, schedule};
      if (!taken) taken = walk.run().schedule();
      const Situation* start = walk.here();
      const WalkPolicy& policy = ending_policies[count % ending_policies.size()];
      if (walk_to_end(walk, policy, budget.length * search_.settings.steps, visited_)) {
        return std::nullopt;
      }
      if (walk.run().is_in_final_state()) {
        final_state = inspect(walk.run().driver().machine()).root.children.front().state->name;
      }
      if (start->is_dead_end && walk.here() == start) break;  // another walk could do no more
    }
    const auto shows_the_way = [&](const Schedule& ending) {
      return continues_to_end(*taken, ending);
    };
    if (std::ranges::any_of(search_.endings, shows_the_way)) return std::nullopt;
    unfinished_final_state_ = std::move(final_state);
    outside_waits_.clear();
    if (search_.settings.succeed_commands) return taken;
    for (const Situation* situation : visited_) {
      outside_waits_.insert(situation->outside_waits.begin(), situation->outside_waits.end());
    }
    return taken;
  }

  Schedule shrink_by(const Schedule& schedule, const WalkBudget& budget) {
    return search_.shrinker.shrink(
        schedule, [&](const Schedule& shorter) { return is_stuck(shorter, budget); });
  }

  [[nodiscard]] Failure describe(const Schedule& schedule) const {
    const TestRun run{search_.settings, search_.flows, schedule};
    const FlowView view = inspect(run.driver().machine());
    std::string message = "Stuck in " + comma_list(innermost_states(view)) + ": ";
    const auto lacking = search_.stimuli.lacking_samples(view);
    if (!lacking.empty()) {
      message += "the explorer needs events() to send " + comma_list(lacking);
    } else if (!outside_waits_.empty() &&
               (!outside_waits_.begin()->is_guess || unfinished_final_state_.empty())) {
      message +=
          join_text(outside_waits_, "; ", [](const OutsideWait& wait) { return wait.advice; });
    } else if (!unfinished_final_state_.empty()) {
      message += "the machine ends only when the command of the final state " +
                 in_quotes(unfinished_final_state_) + " does, and that was never seen";
    } else if (!search_.endings.empty() || search_.settings.succeed_commands) {
      message += "nothing was found that leads from here to the end";
    } else {
      message +=
          "no run got to the end. If the flow needs the rest of the game for that, give the "
          "explorer events(), stub() or vary_guards()";
    }
    return {testing::Finding::Kind::stuck, message, message};
  }

  Search& search_;
  std::vector<Situation*> visited_;      // by the last is_stuck
  std::set<OutsideWait> outside_waits_;  // that its walks met, if it was stuck
  std::string unfinished_final_state_;   // that the last stuck schedule led to, if any
};

}  // namespace

bool has_an_end(const AnyFlow& flow) {
  return std::ranges::any_of(definition_of(flow)->model.states, &State::ends_the_flow);
}

bool try_to_end(Walk& walk, std::size_t steps) {
  std::vector<Situation*> visited;
  return walk_to_end(walk, ending_policies.front(), steps, visited);
}

std::vector<FailingRun> find_stuck(Search& search, std::vector<StartingPoint> candidates) {
  sort_by(candidates, [](const StartingPoint& candidate) { return candidate.schedule.length; });
  std::vector<FailingRun> failures;
  for (const auto& [schedule, situation] : candidates) {
    if (situation->is_reported || ++situation->stuck_checks > most_checks_of_a_situation) continue;
    std::optional<FailingRun> failing = StuckCheck{search}.examine(schedule.copy());
    const auto is_same = [&](const FailingRun& other) {
      return other.failure.identity == failing->failure.identity;
    };
    if (failing && std::ranges::none_of(failures, is_same)) failures.push_back(std::move(*failing));
  }
  return failures;
}

}  // namespace sceneflow::detail::exploring

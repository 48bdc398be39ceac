#pragma once

#include "explorer/search_results.hpp"
#include "explorer/shrink.hpp"
#include "explorer/state_graph.hpp"

namespace sceneflow::detail::exploring {

/// A place that walks set out from.
struct StartingPoint {
  StoredSchedule schedule;
  Situation* situation;
};

/// What the passes of one exploration share.
struct Search {
  explicit Search(const ExplorerSettings& given) : settings(given) {}

  /// In runs of `settings.steps` steps.
  [[nodiscard]] std::size_t runs_since_gain() const {
    return (effort - effort_at_gain) / settings.steps;
  }

  const ExplorerSettings& settings;
  FlowIndex flows{settings};
  StimulusSource stimuli{settings, flows};
  StateGraph graph{stimuli, flows};
  ScheduleTree schedules;
  SearchResults results{flows, settings.machine.seed};
  Shrinker shrinker{settings.machine.seed};
  Random random{settings.machine.seed};
  std::size_t effort = 0;          // of all walks
  std::size_t effort_at_gain = 0;  // when something was last covered for the first time
  std::vector<Schedule> endings;   // the first walks that got to the end
  std::size_t steps_in_endings = 0;
};

/// How a walk picks its options.
struct WalkPolicy {
  unsigned faults = 0;  // multiplies their weight
  bool pauses = false;
  bool stops = false;
  unsigned toward_end = 0;  // in 16: the chance to take the shortest known way to the end
  unsigned repeating = 0;   // in 16: the chance to do the same again
};

/// A run that picks its steps from the graph, and adds what it sees to the graph and the results.
class Walk {
 public:
  /// It first takes the steps of `start`.
  Walk(Search& search, const Schedule& start);
  Walk(Search& search, const StoredSchedule& start);

  /// Null once the run is over.
  [[nodiscard]] Situation* here() const noexcept { return here_; }
  [[nodiscard]] const TestRun& run() const noexcept { return run_; }

  /// Stores the schedule so far, so that other walks can set out from here.
  [[nodiscard]] StartingPoint starting_point() { return {store(), here_}; }

  /// Where it last covered something new, without ending by that.
  [[nodiscard]] const std::optional<StartingPoint>& last_gain() const noexcept {
    return last_gain_;
  }

  /// One of `here()`'s options. True if it covered something new.
  bool take(Option& option);
  bool take_any(const WalkPolicy& policy) { return take(pick(policy)); }

  /// Takes an option on the shortest known way to the end, of which there must be one.
  void take_toward_end();

 private:
  Walk(Search& search, std::uint64_t seed);

  void finish_replay();
  StoredSchedule store();
  bool note();
  void keep_as_ending();
  bool take_step(const Step& step);
  void locate();
  [[nodiscard]] Option& pick(const WalkPolicy& policy);
  [[nodiscard]] std::size_t weigh(const Option& option, const WalkPolicy& policy,
                                  bool toward_end) const;

  Search& search_;
  TestRun run_;
  SearchResults::Cursor cursor_;
  StoredSchedule stored_;  // the beginning of the schedule, as far as it has been stored
  std::optional<StartingPoint> last_gain_;
  std::size_t steps_toward_end_ = 0;
  Situation* here_ = nullptr;
  Option* last_ = nullptr;
};

}  // namespace sceneflow::detail::exploring

#pragma once

#include <optional>

#include <sceneflow/detail/function_ref.hpp>

#include "explorer/test_run.hpp"

namespace sceneflow::detail::exploring {

/// Runs a schedule. If it still shows what is sought, gives the steps that it took to show it.
using ScheduleTest = FunctionRef<std::optional<Schedule>(const Schedule&)>;

/// The same for a failure, whose message may change with the schedule.
using FailureTest = FunctionRef<std::optional<FailingRun>(const Schedule&)>;

/// Shrinks the schedules of one exploration. The work on a schedule from which nothing can be
/// dropped grows with the square of its length, so it is limited: each schedule may replay some
/// steps of its own, and then uses up a reserve that all share.
class Shrinker {
 public:
  explicit Shrinker(std::uint64_t usual_seed) : usual_seed_(usual_seed) {}

  /// A schedule that `test` accepts, with plain waits, and with the usual seed if the seed does not
  /// matter. Unless the limit was reached, no step can be dropped. `test` must accept the one
  /// given.
  Schedule shrink(Schedule schedule, ScheduleTest test);

  /// The same for a failure. One that does not come again keeps its schedule, and says so.
  FailingRun shrink_failure(FailingRun failing, FailureTest test);

 private:
  static constexpr std::size_t steps_of_its_own = 20'000;

  std::uint64_t usual_seed_;
  std::size_t reserve_ = 500'000;
};

}  // namespace sceneflow::detail::exploring

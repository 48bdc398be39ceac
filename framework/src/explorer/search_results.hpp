#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explorer/test_run.hpp"
#include "explorer/totals.hpp"

namespace sceneflow::detail::exploring {

/// What all runs together have shown: coverage, and the best schedule for each state and failure.
/// States and transitions go by their numbers in the `FlowIndex`.
class SearchResults {
 public:
  /// How much of one run has been counted.
  struct Cursor {
    std::size_t entered = 0;
    std::size_t taken = 0;
  };

  SearchResults(const FlowIndex& flows, std::uint64_t usual_seed);

  /// Counts what the run has done since the cursor. True if some of it is new. `store` gives the
  /// run's schedule, and is called only if that is to be kept.
  bool note(const TestRun& run, Cursor& cursor, FunctionRef<StoredSchedule()> store);

  /// Makes room for what the `FlowIndex` has met since.
  void add_new_flows();

  [[nodiscard]] bool has_entered(std::size_t state) const { return entries_[state] > 0; }
  [[nodiscard]] bool has_taken(std::size_t transition) const { return uses_[transition] > 0; }
  [[nodiscard]] bool has_untaken_transition(std::size_t state) const { return untaken_[state] > 0; }

  [[nodiscard]] testing::Coverage coverage_of(const FlowIndex::Entry& flow) const;

  /// Of all flows together.
  [[nodiscard]] const CoverageTotals& totals() const noexcept { return totals_; }

  [[nodiscard]] const std::optional<StoredSchedule>& route(std::size_t state) const {
    return routes_[state];
  }
  [[nodiscard]] const std::map<std::string, FailingRun>& failures() const noexcept {
    return failures_;
  }

 private:
  /// The usual seed comes first, and then the fewest steps.
  [[nodiscard]] bool is_better(const Schedule& schedule, std::uint64_t seed,
                               std::size_t length) const;

  const FlowIndex& flows_;
  std::uint64_t usual_seed_;
  std::size_t flow_count_ = 0;
  std::vector<std::uint64_t> entries_;                 // by state
  std::vector<std::uint64_t> uses_;                    // by transition
  std::vector<std::size_t> untaken_;                   // how many transitions, by state
  std::vector<std::optional<StoredSchedule>> routes_;  // by state
  std::map<std::string, FailingRun> failures_;         // by Failure::identity
  CoverageTotals totals_;
};

}  // namespace sceneflow::detail::exploring

#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/testing/coverage.hpp>

namespace sceneflow::testing {

/// A bug that the explorer found.
struct Finding {
  /// Which check has failed.
  enum class Kind : unsigned char {
    invariant,  ///< An invariant did not hold after a step.
    fault,      ///< A fault found no route and ended the machine.
    livelock,   ///< Transitions or events set each other off until a limit ended the machine.
    stuck,      ///< Nothing was found to lead to the flow's end, or a pop has nothing to go to.
    save,       ///< A run that was saved and restored differs from one that was not.
    skip,       ///< A run that skipped differs from one that watched, or none could be compared.
  };

  Kind kind;            ///< For a test that expects some findings and not others.
  std::string message;  ///< What went wrong, in words.
  std::string script;   ///< Leads there from the start. `Harness::replay` plays it.
  std::uint64_t seed;   ///< Of the machine. The script gives it too, unless it is 0.
};

/// What an exploration found. The same flow, settings and seed give the same report everywhere.
class Report {
 public:
  /// Whether nothing was found. What is uncovered is no failure.
  [[nodiscard]] bool ok() const noexcept { return findings_.empty(); }

  /// Each bug once, the shortest script first.
  [[nodiscard]] const std::vector<Finding>& findings() const noexcept { return findings_; }

  /// Of the flow itself. That of its inner flows is only printed.
  [[nodiscard]] const Coverage& coverage() const noexcept { return coverage_; }

  /// The findings with their scripts, what is uncovered, and the events that lacked a payload.
  friend std::ostream& operator<<(std::ostream& out, const Report& report);

 private:
  friend struct detail::Access;

  using Included = std::vector<std::pair<std::string, Coverage>>;  // by the state that runs it

  Report(std::vector<Finding> findings, Coverage coverage, Included included,
         std::vector<std::string> unsent)
      : findings_(std::move(findings)),
        coverage_(std::move(coverage)),
        included_(std::move(included)),
        unsent_(std::move(unsent)) {}

  std::vector<Finding> findings_;
  Coverage coverage_;
  Included included_;
  std::vector<std::string> unsent_;
};

}  // namespace sceneflow::testing

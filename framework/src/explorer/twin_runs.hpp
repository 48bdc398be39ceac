#pragma once

#include <memory>
#include <optional>
#include <string>

#include "explorer/stimuli.hpp"
#include "explorer/test_run.hpp"

namespace sceneflow::detail::exploring {

/// What `check_saves` or `check_skips` asks.
struct TwinCheck {
  Step step;  // `checkpoint`, or the `skip` of a state
  ExplorerSettings::Compare compare;

  [[nodiscard]] bool skips() const { return step.kind == Step::Kind::skip; }
};

/// Two runs of one schedule, which are compared after each step. Only one of them takes the check's
/// own step. In place of a `checkpoint` the other does nothing, and in place of a `skip` it
/// watches.
class TwinRuns {
 public:
  TwinRuns(const ExplorerSettings& settings, FlowIndex& flows, const StimulusSource& stimuli,
           const TwinCheck& check, std::uint64_t seed);

  /// A step that does not apply here is left out of `schedule()`.
  void take(const Step& step);

  [[nodiscard]] bool over() const { return is_over_ || difference_ || plain_.over(); }
  [[nodiscard]] const Schedule& schedule() const noexcept { return schedule_; }

  /// Its identity is the `location()` at which the check's step was last taken.
  [[nodiscard]] const std::optional<Failure>& difference() const noexcept { return difference_; }

  /// The innermost active states.
  [[nodiscard]] std::string location() const;

  [[nodiscard]] bool has_compared() const noexcept { return has_compared_; }

  /// Why a skip could not be compared, if so.
  [[nodiscard]] const std::string& obstacle() const noexcept { return obstacle_; }

 private:
  [[nodiscard]] bool can_be_saved() const;
  void checkpoint();
  void skip();
  void compare();
  void differ(const std::string& what, const std::string& plain, const std::string& changed);
  [[nodiscard]] std::string states_of(const TestRun& run) const;

  const ExplorerSettings& settings_;
  const StimulusSource& stimuli_;
  const TwinCheck& check_;
  TestRun plain_;
  std::unique_ptr<TestRun> changed_;
  Schedule schedule_;
  std::optional<std::string> changed_at_;
  std::string warning_;  // of the last snapshot that had one
  std::string obstacle_;
  std::optional<Failure> difference_;
  bool has_compared_ = false;
  bool is_over_ = false;
};

}  // namespace sceneflow::detail::exploring

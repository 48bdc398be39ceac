#pragma once

#include <string>
#include <vector>

#include <sceneflow/testing/coverage.hpp>

#include "introspect/probe.hpp"

namespace sceneflow::detail {

/// Records the states and the transitions that a machine goes through, without its inner flows.
class VisitLog final : Probe {
 public:
  struct Visit {
    std::string state;
    bool has_children;
  };

  explicit VisitLog(const MachineRef& watched);

  /// They go on after a reload.
  [[nodiscard]] const std::vector<Visit>& visits() const noexcept { return visits_; }

  /// Only of the flow that the machine began with.
  [[nodiscard]] const testing::Coverage& coverage() const noexcept { return coverage_; }

 private:
  void on_state(const Chart& flow, const CompiledState& state, Moment moment) override;
  void before_transition(const Chart& flow, const Plan& plan, const Cause& cause) override;
  [[nodiscard]] bool is_covered(const Chart& flow) const;

  std::vector<Visit> visits_;
  testing::Coverage coverage_;
};

}  // namespace sceneflow::detail

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <sceneflow/detail/explorer.hpp>

#include "explorer/flow_index.hpp"
#include "explorer/schedule.hpp"
#include "explorer/test_driver.hpp"

namespace sceneflow::detail::exploring {

struct Failure {
  testing::Finding::Kind kind;
  std::string message;
  std::string identity;  // the same for two failures that are one bug
};

struct FailingRun {
  Failure failure;
  Schedule schedule;
};

/// One run: a fresh controller and a started machine, which is checked after each step.
class TestRun {
 public:
  TestRun(const ExplorerSettings& settings, FlowIndex& flows, std::uint64_t seed);

  /// Takes the steps of `schedule` until the run is over.
  TestRun(const ExplorerSettings& settings, FlowIndex& flows, const Schedule& schedule);

  /// Goes on from a snapshot of `saved`, with a copy of its controller. If the snapshot is refused,
  /// that is its failure.
  TestRun(const TestRun& saved, const Snapshot& snapshot);

  /// A step that does not apply here, or would change nothing, is left out of `schedule()`.
  void take(const Step& step);

  [[nodiscard]] bool over() const { return failure_ || machine_.finished(); }
  [[nodiscard]] const std::optional<Failure>& failure() const noexcept { return failure_; }
  [[nodiscard]] const Schedule& schedule() const noexcept { return schedule_; }
  [[nodiscard]] const TestDriver& driver() const noexcept { return driver_; }
  [[nodiscard]] bool is_in_final_state() const;
  [[nodiscard]] ExplorerSettings::Side side() const { return {controller_.get(), machine_}; }
  [[nodiscard]] Result<Snapshot> snapshot() const { return machine_.snapshot(); }
  [[nodiscard]] Loop& loop() noexcept { return loop_; }

  /// The states and the transitions so far, by their numbers in the `FlowIndex`.
  [[nodiscard]] const std::vector<std::size_t>& entered() const noexcept { return log_.entered; }
  [[nodiscard]] const std::vector<std::size_t>& taken() const noexcept { return log_.taken; }

  /// The work so far, in ordinary steps. A wait across a thousand timers counts as many.
  [[nodiscard]] std::size_t effort() const;

 private:
  struct UntypedMachine : MachineBase {
    UntypedMachine(Loop& loop, const AnyFlow& flow, void* controller, const MachineOptions& options)
        : MachineBase(loop, flow, controller, options) {}
  };

  struct Log final : Probe {
    Log(const MachineRef& watched, FlowIndex& index) : Probe(watched), flows(index) {}
    void on_state(const Chart& flow, const CompiledState& state, Moment moment) override;
    void before_transition(const Chart& flow, const Plan& plan, const Cause& cause) override;

    FlowIndex& flows;
    std::vector<std::size_t> entered;
    std::vector<std::size_t> taken;
  };

  /// The machine is not started.
  TestRun(const ExplorerSettings& settings, FlowIndex& flows, std::uint64_t seed,
          std::shared_ptr<void> controller);

  bool apply(const Step& step);
  bool inject(const std::string& name);
  [[nodiscard]] bool is_already_set(const Step& step) const;
  [[nodiscard]] std::optional<Failure> check() const;

  const ExplorerSettings& settings_;
  std::shared_ptr<void> controller_;
  Loop loop_;
  UntypedMachine machine_;
  TestDriver driver_;
  Log log_;
  Schedule schedule_;
  std::map<std::string, double> fixed_;  // by `set`
  std::optional<Failure> failure_;
};

}  // namespace sceneflow::detail::exploring

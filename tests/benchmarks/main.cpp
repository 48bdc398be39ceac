#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <new>
#include <string>

#include "measure.hpp"

namespace {

std::size_t allocated = 0;

/// A target: how many times faster than its baseline a workload must be.
struct Target {
  const char* workload;
  const char* baseline;
  double speed;
};

constexpr std::array<Target, 10> targets{{
    {"stage_change/sceneflow", "stage_change/asio_callbacks", 4},
    {"stage_change/sceneflow", "stage_change/asio_awaitables", 20},
    {"stage_change/sceneflow_wall_clock", "stage_change/asio_callbacks", 4},
    {"bare_transition/sceneflow", "bare_transition/msm", 1 / 1.5},
    {"bare_transition/sceneflow", "bare_transition/statechart", 2},
    {"bare_transition/sceneflow_10000_states", "bare_transition/sceneflow", 0.5},
    {"crowd/sceneflow_after", "crowd/asio_callbacks", 2},
    {"crowd/sceneflow_coroutines", "crowd/asio_awaitables", 3},
    {"idle_frame/a_million_machines", "idle_frame/one_machine", 1},
    {"stage_change/sceneflow", "stage_change/statechart", 0},
}};

/// Prints the usual table, and then the ratios of this run. Of repetitions, the best counts.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double time = run.GetAdjustedCPUTime();
      double& best = best_.try_emplace(run.run_name.function_name, time).first->second;
      best = std::min(best, time);
    }
    ConsoleReporter::ReportRuns(runs);
  }

  void Finalize() override {
    std::printf("\n%-40s %-30s %7s %7s\n", "Speed of", "against", "ratio", "target");
    for (const Target& target : targets) {
      if (!best_.contains(target.workload) || !best_.contains(target.baseline)) continue;
      std::printf("%-40s %-30s %7.2f", target.workload, target.baseline,
                  best_[target.baseline] / best_[target.workload]);
      if (target.speed > 0) std::printf(" %7.2f", target.speed);
      std::printf("\n");
    }
  }

 private:
  std::map<std::string, double> best_;
};

}  // namespace

void* operator new(std::size_t size) {
  ++allocated;
  return std::malloc(size + 1);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocated;
  const auto unit = static_cast<std::size_t>(alignment);
  return std::aligned_alloc(unit, (size / unit + 1) * unit);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}

std::size_t bench::allocations() { return allocated; }

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return bench::has_failed ? 1 : 0;
}

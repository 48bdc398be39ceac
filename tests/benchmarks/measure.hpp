#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <benchmark/benchmark.h>

namespace bench {

using namespace std::chrono_literals;

/// Calls of the global `operator new` so far, aligned ones too. main.cpp counts them.
std::size_t allocations();

inline bool has_failed = false;

/// Fails the benchmark unless its work was really done.
inline void require(benchmark::State& state, bool done, const char* what) {
  if (done) return;
  state.SkipWithError(what);
  has_failed = true;
}

struct Counters {
  std::int64_t entered = 0;
  std::int64_t exited = 0;
};

/// Times `step`, which must make one state exit and `entries` things start.
template <class F>
void measure_steps(benchmark::State& state, const Counters& counters, std::int64_t entries,
                   const F& step) {
  for (int i = 0; i < 16; ++i) step();
  const Counters before = counters;
  const std::size_t allocated = allocations();
  for ([[maybe_unused]] auto _ : state) step();
  const auto count = static_cast<double>(allocations() - allocated);
  state.counters["allocations"] = count / static_cast<double>(state.iterations());
  require(state,
          counters.entered - before.entered == entries * state.iterations() &&
              counters.exited - before.exited == entries * state.iterations(),
          "not every entry and exit happened");
}

inline constexpr std::size_t crowd_size = 100'000;
inline constexpr int crowd_frames = 600;
inline constexpr std::chrono::nanoseconds frame{16'666'667};

/// Each member of the crowd has one of this many sets of three durations.
inline constexpr std::size_t temperaments = 1000;

/// From 1 to 5 s.
inline std::chrono::nanoseconds stay_of(std::size_t member, std::size_t stage) {
  const std::uint64_t mixed = (member % temperaments * 3 + stage + 1) * 0x9e3779b97f4a7c15U;
  return 1s + std::chrono::microseconds{(mixed >> 32U) % 4'000'000};
}

/// Times the frames of a crowd, which counts its changes of state in `changes`.
template <class F>
void measure_frames(benchmark::State& state, const std::int64_t& changes, const F& run_frame) {
  std::vector<double> times;
  times.reserve(crowd_frames);
  for ([[maybe_unused]] auto _ : state) {
    const auto start = std::chrono::steady_clock::now();
    run_frame();
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    times.push_back(time.count());
  }
  std::ranges::sort(times);
  state.counters["p99_us"] = times[times.size() * 99 / 100];

  std::int64_t expected = 0;
  for (std::size_t member = 0; member < crowd_size; ++member) {
    std::chrono::nanoseconds time = stay_of(member, 0);
    for (std::size_t stage = 1; time <= frame * crowd_frames; ++stage, ++expected) {
      time += stay_of(member, stage % 3);
    }
  }
  require(state, changes == expected, "the crowd made the wrong number of changes");
}

}  // namespace bench

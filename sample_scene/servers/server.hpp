#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace servers {

struct Options {
  std::uint32_t matches = 2000;  ///< At a time. Each takes two file descriptors.
  int threads = 4;
  std::chrono::milliseconds pause{0};  ///< The most that a bot waits before a move.
  std::chrono::seconds refill_for{0};  ///< For so long, a match that ends is replaced.
};

/// Any thread may read these while the server runs.
struct Totals {
  using Count = std::atomic<std::uint64_t>;
  Count started, doomed;               ///< A doomed match is one that was picked to be torn down.
  Count finished, torn_down, faulted;  ///< How matches ended.
  Count planned_moves, right_answers, wrong_answers;
};

/// Plays matches against bots over socket pairs, tears about half of them down in mid-play, and
/// returns when none is left. Throws if the system allows too few open files.
void serve(const Options& options, Totals& totals);

}  // namespace servers

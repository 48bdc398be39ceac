#pragma once

#include <chrono>
#include <memory>

#include <sceneflow/loop.hpp>

namespace sceneflow::detail {

/// All that a loop asks of Boost.Asio. It is an interface only to keep those headers in one file.
class Driver {
 public:
  using Clock = std::chrono::steady_clock;

  /// On the game's executor, or with null on an `io_context` of its own.
  static std::unique_ptr<Driver> make(LoopCore& loop, const Executor* executor);

  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  /// These three work on its own context only. `poll` runs the handlers that are ready now, but
  /// not those that they post, and tells whether there were any.
  virtual bool poll() = 0;
  virtual void run() = 0;
  virtual void stop() = 0;

  /// Whether a message in the inbox leads to `LoopCore::tick`.
  virtual void listen(bool on) = 0;

  /// Makes sure of a `LoopCore::tick` no later than `time`.
  virtual void wake_by(Clock::time_point time) = 0;
  virtual void sleep() = 0;

  /// Whether the context's `run()` must go on although no handler is pending.
  virtual void keep_alive(bool on) = 0;

  /// Lets go of the executor, and destroys the pending handlers of its own context.
  virtual void shut_down() = 0;
};

}  // namespace sceneflow::detail

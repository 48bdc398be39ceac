#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "loop/alarm.hpp"
#include "loop/driver.hpp"
#include "loop/inbox.hpp"
#include "loop/list.hpp"
#include "loop/pool.hpp"
#include "loop/timer_queue.hpp"

namespace sceneflow::detail {

class Execution;

/// A machine, as its loop sees it.
class Member : public Link {
 public:
  /// The loop is being destroyed: end everything now.
  virtual void on_loop_closed() = 0;

  /// The executor is about to be invalid: drop whatever holds a copy of it.
  virtual void on_context_lost() = 0;

 protected:
  Member() = default;
  ~Member() = default;
};

/// What a `Loop` is a handle to: time, alarms, the inbox and the pool.
class SCENEFLOW_API LoopCore final : public Pool {
 public:
  explicit LoopCore(std::pmr::memory_resource& memory);

  // Driving it.
  void use_executor(const Executor& executor, bool follow_wall_clock);
  void advance(Duration step);
  void run();
  void stop();
  /// Catches up with the inbox and, if it follows one, with the wall clock.
  void tick();
  void close();
  void lose_context();
  [[nodiscard]] bool closed() const noexcept { return closed_; }

  // Time.
  [[nodiscard]] Duration now() const noexcept { return now_; }
  [[nodiscard]] Duration next_deadline() { return timers_.earliest(); }
  [[nodiscard]] bool wants_frame() const noexcept { return !next_frame_.empty(); }
  [[nodiscard]] std::uint64_t next_order() noexcept { return ++orders_; }
  /// Changes with each deadline, each frame and each delivery from the inbox.
  [[nodiscard]] std::uint64_t stimulus() const noexcept { return stimulus_; }

  void ring_at(Alarm& alarm, Duration deadline) {
    timers_.insert(alarm, deadline < now_ ? now_ : deadline, now_);
  }
  void cancel(Alarm& alarm) noexcept { timers_.erase(alarm); }
  /// `alarm.unlink()` cancels this.
  void ring_next_frame(Alarm& alarm) noexcept { next_frame_.push_back(alarm); }
  /// The same once the next frame's work is done, but without asking for a frame.
  void ring_after_frame(Alarm& alarm) noexcept { after_frame_.push_back(alarm); }

  /// Brackets all work. The outermost pair reads the wall clock and re-arms the Asio timer.
  void enter() {
    look_at_clock();
    ++depth_;
  }
  void leave() {
    if (--depth_ == 0 && (on_wall_clock_ || closed_)) come_to_rest();
  }

  /// Brings `now()` up to date, if it follows the wall clock and no work is under way.
  void look_at_clock() {
    if (depth_ == 0 && on_wall_clock_) read_wall_clock();
  }

  // The world outside.
  [[nodiscard]] const std::shared_ptr<Inbox>& inbox() const noexcept { return inbox_; }
  [[nodiscard]] Driver& driver();
  /// Counts what only another thread or Asio can finish, and so keeps `run()` going.
  void expect_mail() noexcept { ++expected_; }
  void forget_mail() noexcept { --expected_; }
  /// Asks `advance` to look at Asio and the inbox again before time moves on.
  void poll_soon() noexcept { poll_soon_ = true; }
  void add(Member& member) noexcept { members_.push_back(member); }

  /// Makes it safe to free things of a loop that has closed. Before that it does nothing.
  class Guard {
   public:
    explicit Guard(const LoopCore& loop) {
      if (loop.in_afterlife_) lock(loop);
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() {
      if (inbox_) unlock();
    }

   private:
    SCENEFLOW_COLD void lock(const LoopCore& loop) {
      inbox_.emplace(loop.inbox_)->afterlife.lock();
    }
    SCENEFLOW_COLD void unlock() noexcept {
      (*inbox_)->afterlife.unlock();
      inbox_.reset();
    }

    std::optional<std::shared_ptr<Inbox>> inbox_;
  };

  Execution* execution = nullptr;     // the innermost code that is running; the command layer's
  Execution* before_step = nullptr;   // what that was when the innermost machine's step began
  Duration frame_length{16'666'667};  // on the wall clock
  Duration offload_delay{};           // for tests: offloads wait this long,
  bool offloads_inline = false;       // and run on this thread, at the next poll

 private:
  class Drive;

  ~LoopCore() override;

  void poll();
  void pass_time(Duration until);
  void run_frame();
  void follow_wall_clock(bool on);
  [[nodiscard]] Duration wall_time() const;
  void read_wall_clock();
  void come_to_rest();
  void finish_closing();

  Duration now_{};
  std::uint64_t orders_ = 0;
  std::uint64_t stimulus_ = 0;
  unsigned depth_ = 0;
  bool on_wall_clock_ = false;
  bool on_foreign_executor_ = false;
  bool driving_ = false;  // inside advance or run
  bool poll_soon_ = false;
  bool closed_ = false;
  bool in_afterlife_ = false;
  TimerQueue timers_;
  List<Alarm> next_frame_;
  List<Alarm> after_frame_;
  List<Member> members_;
  std::size_t expected_ = 0;
  Driver::Clock::time_point origin_;
  Duration frame_due_ = never;
  std::shared_ptr<Inbox> inbox_;
  std::unique_ptr<Driver> driver_;  // made on first use
};

inline LoopCore& core_of(const Loop& loop) noexcept { return *Access::impl(loop); }

}  // namespace sceneflow::detail

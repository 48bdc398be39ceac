#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include <sceneflow/outcome.hpp>

#include "loop/alarm.hpp"
#include "loop/driver.hpp"
#include "loop/frame_queue.hpp"
#include "loop/inbox.hpp"
#include "loop/list.hpp"
#include "loop/pool.hpp"
#include "loop/timer_queue.hpp"

namespace sceneflow::detail {

/// Something that runs on a loop, and has to end with it.
class LoopClient : public Link<> {
 public:
  /// The loop is being destroyed: end everything now.
  virtual void on_loop_closed() noexcept = 0;

  /// The executor is about to be invalid: drop whatever holds a copy of it.
  virtual void on_context_lost() noexcept = 0;

  /// The loop cannot keep its deadlines, for lack of memory.
  virtual void on_out_of_memory() noexcept = 0;

 protected:
  LoopClient() = default;
  ~LoopClient() = default;
};

/// Work for another thread that uses the loop's memory.
class BackgroundWork : public Link<> {
 public:
  /// The loop is closing. Work that has not begun must never begin. Work that is running is waited
  /// for if it cannot outlive the loop, which it cannot if `memory_ends`.
  virtual void on_loop_closed(bool memory_ends) noexcept = 0;

 protected:
  BackgroundWork() = default;
  ~BackgroundWork() = default;
};

/// What a `Loop` is a handle to: time, alarms, the inbox and the pool.
///
/// It is counted by reference, since its clients and its pool's blocks may outlive the `Loop`.
class SCENEFLOW_API LoopCore final {
 public:
  /// How many calls into the loop's clients may lie inside one another.
  static constexpr unsigned deepest_call = 64;

  /// The caller has the first reference.
  explicit LoopCore(std::pmr::memory_resource& memory);
  LoopCore(const LoopCore&) = delete;
  LoopCore& operator=(const LoopCore&) = delete;

  void retain() noexcept { ++references_; }
  /// Needs a `TeardownLock`, unless the loop is known to be open.
  void release() noexcept {
    SCENEFLOW_ASSERT(references_ > 0, "a loop is released once for each reference");
    if (--references_ == 0) destroy();
  }

  // Driving it.
  void use_executor(const Executor& executor, bool follow_wall_clock);
  void advance(Duration step);
  /// For the explorer: the parts of `advance` that a skip has too. Mail and I/O wait.
  void advance_without_mail(Duration step, bool with_frame);
  void run();
  void stop();
  /// Catches up with the inbox and the wall clock.
  void tick() noexcept;
  void close() noexcept;
  void lose_context() noexcept;
  [[nodiscard]] bool closed() const noexcept { return phase_ != Phase::open; }

  /// It was closed by code that it had called, and not in a frame.
  [[nodiscard]] bool closed_from_inside() const noexcept { return closed_from_inside_; }

  // Time.
  [[nodiscard]] Duration now() const noexcept { return now_; }
  [[nodiscard]] Duration next_deadline() noexcept { return timers_.earliest(); }
  [[nodiscard]] bool wants_frame() const noexcept {
    return frame_work.wants_frame() || late_frame_work.wants_frame();
  }
  [[nodiscard]] std::uint64_t next_order() noexcept { return ++orders_; }
  /// Changes with each deadline, each frame and each delivery from the inbox.
  [[nodiscard]] std::uint64_t stimulus() const noexcept { return stimulus_; }

  /// For a deadline or a frame that the loop does not bring itself.
  void count_stimulus() noexcept { ++stimulus_; }

  void ring_at(Alarm& alarm, Duration deadline) noexcept {
    timers_.insert(alarm, deadline < now_ ? now_ : deadline, now_);
  }
  /// The same for a deadline that is known to lie ahead.
  void ring_later(Alarm& alarm, Duration deadline) noexcept {
    timers_.insert(alarm, deadline, now_);
  }
  void cancel(Alarm& alarm) noexcept { timers_.erase(alarm); }
  /// Rings once the next frame's work is done, but does not ask for a frame. `unlink()` cancels it.
  void ring_after_frame(Alarm& alarm) noexcept { after_frame_.push_back(alarm); }

  /// Brings `now()` up to date, if it follows the wall clock and no work is under way.
  void look_at_clock() noexcept {
    if (on_wall_clock_ && depth_ == 0) read_wall_clock();
  }

  // Calls into the loop's clients.
  /// These two bracket all work. The outermost pair reads the wall clock, does what was postponed
  /// and re-arms the Asio timer. The loop may be gone after `leave()`.
  void enter() noexcept {
    if (on_wall_clock_) [[unlikely]] {
      if (depth_ == 0) read_wall_clock();
    }
    ++depth_;
  }
  void leave() noexcept {
    SCENEFLOW_ASSERT(depth_ > 0, "each leave() has its enter()");
    --depth_;
    if (has_duties_) [[unlikely]] {
      if (depth_ == 0) come_to_rest();
    }
  }
  [[nodiscard]] unsigned depth() const noexcept { return depth_; }

  /// Rings the alarm just before the outermost call returns. This keeps a long chain of calls from
  /// overflowing the stack.
  void postpone(Alarm& alarm) noexcept;
  /// Runs `code` as the deepest call, so that each call that it makes to a client is postponed.
  template <class Code>
  void run_as_deepest_call(const Code& code) noexcept {
    SCENEFLOW_ASSERT(depth_ > 0 && depth_ < deepest_call, "a postponed alarm is ringing");
    const unsigned outer = std::exchange(depth_, deepest_call - 1);
    code();
    depth_ = outer;
  }
  /// Changes each time that all postponed alarms have rung.
  [[nodiscard]] std::uint64_t postponed_round() const noexcept { return postponed_round_; }

  // The world outside.
  [[nodiscard]] const std::shared_ptr<Inbox>& inbox() const noexcept { return inbox_; }
  [[nodiscard]] Driver& driver();
  /// Counts what only another thread or Asio can finish, and so keeps `run()` going.
  void expect_mail() noexcept { ++expected_; }
  void forget_mail() noexcept {
    SCENEFLOW_ASSERT(expected_ > 0, "only mail that was expected can be forgotten");
    --expected_;
  }
  /// Asks `advance` to look at Asio and the inbox again before time moves on.
  void poll_soon() noexcept { poll_soon_ = true; }
  /// Each leaves by `unlink()`.
  void add(LoopClient& client) noexcept { clients_.push_back(client); }
  void add(BackgroundWork& work) noexcept { background_work_.push_back(work); }

  /// Whether its memory is the game's own, and so may end with the `Loop`.
  [[nodiscard]] bool has_borrowed_memory() const noexcept {
    return &pool.upstream() != std::pmr::new_delete_resource();
  }

  /// Delivers a message of a closed loop in the next frame of any loop of this thread.
  static void deliver_in_any_frame(Message& message) noexcept;

  /// Tells the game of a fault that has no route and that nobody has asked about.
  void report_unobserved(const Outcome& fault) noexcept;
  void on_unobserved_fault(std::function<void(const Outcome&)> handler);

  /// Validates the pool and the timer queue, and gives the number of items seen.
  std::size_t validate() const noexcept { return pool.validate() + timers_.validate(); }

  Pool pool;
  FrameQueue frame_work;
  FrameQueue late_frame_work;  // follows all of `frame_work`

  LoopClient* running_client = nullptr;  // the one that the innermost call went into
  std::size_t validation_debt = 0;       // see `is_validation_due`
  Duration frame_length{16'666'667};     // on the wall clock
  Duration offload_delay{};              // for tests: offloads wait this long,
  bool offloads_inline = false;          // and run on this thread, at the next poll

 private:
  friend class TeardownLock;
  class Drive;

  enum class Phase : unsigned char {
    open,
    closing,   // its clients have ended, but its own code is still on the stack
    torn_down  // other threads may free what is left
  };

  ~LoopCore();
  SCENEFLOW_COLD void destroy() noexcept { delete this; }

  void poll();
  void pass_time(Duration until);
  void run_frame() noexcept;
  void follow_wall_clock(bool on);
  [[nodiscard]] Duration wall_time() const noexcept;
  void read_wall_clock() noexcept;
  SCENEFLOW_NOINLINE void come_to_rest() noexcept;
  void set_asio_timer();
  void tear_down() noexcept;
  void tell_clients(void (LoopClient::*message)() noexcept) noexcept;

  Duration now_{};
  std::uint64_t orders_ = 0;
  std::uint64_t stimulus_ = 0;
  std::size_t references_ = 2;  // one is given up in `tear_down`
  unsigned depth_ = 0;
  Phase phase_ = Phase::open;
  bool has_duties_ = false;  // for the outermost `leave()`
  bool on_wall_clock_ = false;
  bool on_foreign_executor_ = false;
  bool driving_ = false;  // inside advance or run
  bool poll_soon_ = false;
  bool missed_tick_ = false;
  bool closed_from_inside_ = false;
  TimerQueue timers_;
  List<Alarm> after_frame_;
  List<Alarm> postponed_;
  std::uint64_t postponed_round_ = 0;
  List<LoopClient> clients_;
  List<BackgroundWork> background_work_;
  std::size_t expected_ = 0;
  Driver::Clock::time_point origin_;
  Duration frame_due_ = never;
  std::shared_ptr<const std::function<void(const Outcome&)>> unobserved_fault_handler_;
  std::shared_ptr<Inbox> inbox_;
  std::unique_ptr<Driver> driver_;  // made on first use
};

/// Makes it safe to free things of a loop that has been torn down. Before that it does nothing.
class TeardownLock {
 public:
  explicit TeardownLock(const LoopCore& loop) noexcept {
    if (loop.phase_ == LoopCore::Phase::torn_down) held_.emplace(loop.inbox_);
  }

 private:
  struct Held {
    SCENEFLOW_COLD explicit Held(const std::shared_ptr<Inbox>& kept) noexcept : inbox(kept) {
      inbox->teardown.lock();
    }
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    SCENEFLOW_COLD ~Held() { inbox->teardown.unlock(); }

    std::shared_ptr<Inbox> inbox;
  };

  std::optional<Held> held_;
};

/// Keeps the memory of a loop through calls that may destroy the `Loop`.
class RetainedLoop {
 public:
  explicit RetainedLoop(LoopCore& loop) noexcept : loop_(loop) {
    const TeardownLock lock{loop};
    loop.retain();
  }
  RetainedLoop(const RetainedLoop&) = delete;
  RetainedLoop& operator=(const RetainedLoop&) = delete;
  ~RetainedLoop() {
    const TeardownLock lock{loop_};
    loop_.release();
  }

 private:
  LoopCore& loop_;
};

/// Whether there is time for a validation. Each adds the number of items that it saw to `debt`, and
/// each call pays some off. So small structures are validated every time, and large ones as often
/// as keeps the total time linear.
inline bool is_validation_due(std::size_t& debt) noexcept {
  constexpr std::size_t allowance = 48;
  debt -= debt < allowance ? debt : allowance;
  return debt == 0;
}

inline LoopCore& core_of(const Loop& loop) noexcept { return *Access::impl(loop); }

}  // namespace sceneflow::detail

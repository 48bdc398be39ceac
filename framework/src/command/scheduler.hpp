#pragma once

#include <cstdint>
#include <utility>

#include <sceneflow/detail/function_ref.hpp>
#include <sceneflow/machine_options.hpp>
#include <sceneflow/outcome.hpp>
#include <sceneflow/random.hpp>

#include "command/call_queue.hpp"
#include "command/scaled_clock.hpp"
#include "core/attempt.hpp"
#include "loop/loop_core.hpp"

namespace sceneflow::detail {

class CommandNode;
class Node;
struct ExecutionLink;
using NodeVisitor = FunctionRef<void(Node&)>;

/// What a scheduler asks of the machine that has it.
class SchedulerOwner {
 public:
  /// Does the next piece of the machine's own work, if it has one.
  virtual bool do_next_work() = 0;
  /// Parents before children.
  virtual void for_each_node(NodeVisitor visit) = 0;
  /// Ends the machine with a fault that takes no route.
  virtual void abort(const Outcome& fault) noexcept = 0;
  virtual void on_paused(bool paused) = 0;
  /// The last of the work in flight has let go.
  virtual void on_drained() noexcept = 0;
  /// Ends everything for good. It may be called from anywhere.
  virtual void shut_down() noexcept = 0;
  virtual void on_context_lost() noexcept = 0;
  /// Asserts all that holds between steps, and gives the number of items seen.
  virtual std::size_t validate() noexcept = 0;
  /// The last reference to the scheduler is gone.
  virtual void destroy() noexcept = 0;

 protected:
  ~SchedulerOwner() = default;
};

/// A part of a machine that runs ahead of the rest, as a command does that is skipped.
class Runaway {
 public:
  /// Takes the place of the machine's own work, its pauses and its queue.
  virtual bool do_next_work() = 0;

 protected:
  ~Runaway() = default;
};

struct InTimeFactors;

/// Multiplies a machine's time scale while it is linked.
struct TimeFactor : Link<InTimeFactors> {
  double factor = 1;
};

/// Decides when a machine's code runs. It keeps the machine's clock, its pauses and its queues, and
/// is shared by the flows that run inside the machine.
class SCENEFLOW_API Scheduler final : public LoopClient {
 public:
  /// What a step is for.
  enum class StepKind : unsigned char { other, frame };

  /// Every entry into a machine is a step. The outermost one runs all work to completion, and the
  /// machine's memory lasts until it ends.
  class Step {
   public:
    explicit Step(Scheduler& scheduler) noexcept
        : scheduler_(scheduler), outer_(std::exchange(scheduler.loop.running_client, &scheduler)) {
      if (scheduler.depth_ > 0) {
        ++scheduler.depth_;
      } else {
        scheduler.loop.enter();
        scheduler.begin_step();
      }
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() {
      if (scheduler_.depth_ == 1) {
        scheduler_.end_step(outer_);
      } else {
        --scheduler_.depth_;
        scheduler_.loop.running_client = outer_;
      }
    }

   private:
    Scheduler& scheduler_;
    LoopClient* outer_;
  };

  Scheduler(SchedulerOwner& owner, LoopCore& core, const MachineOptions& options);
  ~Scheduler();

  [[nodiscard]] SchedulerOwner& owner() const noexcept { return owner_; }
  [[nodiscard]] Pool& pool() const noexcept { return loop.pool; }
  [[nodiscard]] const Limits& limits() const noexcept {
    return extras_ != nullptr ? extras_->limits : default_limits;
  }

  // Steps.
  [[nodiscard]] bool in_step() const noexcept { return depth_ > 0; }
  [[nodiscard]] bool accepts_now() const noexcept {
    return depth_ == 0 && !paused_ && loop.depth() < LoopCore::deepest_call;
  }

  /// Runs `code` as the outermost step. An exception, which can only be a lack of memory or come
  /// from copying a payload, ends the machine.
  template <class Code>
  SCENEFLOW_INLINE void run_step(const Code& code) noexcept {
    LoopCore& core = loop;
    LoopClient* outer = std::exchange(core.running_client, this);
    core.enter();
    begin_step();
    attempt(code, [this](const Outcome& fault) { owner_.abort(fault); });
    end_step(outer);
  }

  /// The same for an alarm of a frame queue, for which the loop has been entered already. Such a
  /// step does not count for `settle_after_every_step`.
  template <class Code>
  SCENEFLOW_INLINE void run_frame_step(const Code& code) noexcept {
    SCENEFLOW_ASSERT(loop.depth() > 0 && loop.running_client == nullptr, "a frame is under way");
    loop.running_client = this;
    begin_step();
    attempt(code, [this](const Outcome& fault) { owner_.abort(fault); });
    if ((duties_ & ~settle_always) != 0 || validates) [[unlikely]] {
      loop.enter();
      return end_step_with_duties(nullptr, settle_always);
    }
    depth_ = 0;
    loop.running_client = nullptr;
  }

  /// Runs `function` as a step now, or queues it if the machine cannot take it now.
  template <class F>
  void call(F function) {
    if (!accepts_now()) return enqueue(make_call(pool(), std::move(function)));
    run_step([&function] { function(); });
  }

  /// Takes over the call, even if it throws.
  void enqueue(QueuedCall& call);
  /// Runs or queues the result of I/O, a signal or a post, after `prepare_to_wait()`.
  void receive(QueuedCall& call) noexcept;
  [[nodiscard]] const CallQueue* queue() const noexcept {
    return extras_ != nullptr ? &extras_->queue : nullptr;
  }
  /// Something has been resumed, so the calls that waited for that may run.
  void retry_calls() noexcept {
    if (extras_ == nullptr) return;
    extras_->queue.retry_set_aside();
    if (!extras_->queue.empty()) request_settle();
  }

  /// Makes what `ready()`, `receive()` and `mail()` need, so that they cannot fail.
  void prepare_to_wait() { extras(); }
  /// Nodes whose wait is over. They are resumed in turn, never from inside one another.
  [[nodiscard]] List<Node>& ready() const noexcept { return prepared().ready; }
  void run_ready() {
    if (extras_ != nullptr && !extras_->ready.empty()) resume_ready_nodes();
  }
  [[nodiscard]] MessageList& mail() const noexcept { return prepared().mail; }
  /// Takes what waits for this machine in the loop's inbox, ahead of its turn there.
  void fetch_mail() noexcept;

  /// There is something to do before the step may end.
  void request_settle() noexcept { duties_ |= settle_requested; }
  /// The same after every step, except for frame work.
  void settle_after_every_step(bool on) noexcept {
    duties_ = static_cast<std::uint8_t>(on ? duties_ | settle_always : duties_ & ~settle_always);
  }
  [[nodiscard]] bool settles_after_every_step() const noexcept {
    return (duties_ & settle_always) != 0;
  }
  /// Does all the work that is waiting. Only the outermost step may ask for that.
  SCENEFLOW_NOINLINE void settle() noexcept;

  /// A quiet step, such as a snapshot or a pause, changes nothing by itself. It stops being quiet
  /// if it leads to other work. Only the outermost step can be one.
  void set_quiet(bool quiet) noexcept {
    quiet_ = quiet && depth_ == 1;
    request_settle();
  }
  [[nodiscard]] bool quiet() const noexcept { return quiet_; }

  /// Ends the machine before the step does. For code that can neither go on nor throw.
  SCENEFLOW_COLD void on_out_of_memory() noexcept override;

  /// Lets `runaway` alone work while `code` runs. Only the outermost step may ask for that.
  void run_ahead(Runaway& runaway, FunctionRef<void()> code);
  [[nodiscard]] Runaway* runaway() const noexcept { return extras_ ? extras_->runaway : nullptr; }
  /// For the runaway: rings one of its alarms, which is a stimulus of its own.
  void ring_ahead(Alarm& alarm) noexcept;
  /// For the runaway: runs the first queued call that is `wanted`, if there is one.
  bool run_call_ahead(FunctionRef<bool(const QueuedCall&)> wanted);

  // Limits apply to each stimulus.
  /// Changes with each stimulus from outside.
  [[nodiscard]] std::uint32_t stimulus() noexcept {
    return std::exchange(is_stimulus_numbered_, true) ? stimulus_ : ++stimulus_;
  }
  /// The work that follows was asked for by an earlier stimulus, and has limits of its own.
  void renew_limits() noexcept;
  /// Allows each stimulus that many more transitions, and the queue that many more events.
  void widen_limits(std::uint32_t amount);

  // The clock.
  [[nodiscard]] Duration now() const noexcept {
    return scaled_ ? extras_->clock.now(loop.now()) : loop.now() + offset_;
  }
  /// The loop's time at which this clock will show `time`, or `never`.
  [[nodiscard]] Duration deadline_of(Duration time) const noexcept {
    if (time == never) return never;
    return scaled_ ? extras_->clock.deadline_of(time, loop.now()) : later(time, -offset_);
  }
  /// Whether a delay is positive, passes as on the loop's clock, and cannot overflow either clock.
  [[nodiscard]] bool can_count_on_loop(Duration delay) const noexcept {
    constexpr unsigned safe_bits = 61;  // 73 years, and a machine's clock starts at 100 at most
    const auto ticks = static_cast<std::uint64_t>((delay.count() - 1) | loop.now().count());
    return !scaled_ && (ticks >> safe_bits) == 0;
  }
  /// A timer for `time` has rung.
  void note_deadline(Duration time) noexcept {
    if (scaled_) extras_->clock.note_deadline(time, loop.now());
  }
  void set_clock(Duration time, double scale);
  /// With its factors, and without them.
  [[nodiscard]] double time_scale() const noexcept { return extras_ ? extras_->scale : 1; }
  [[nodiscard]] double base_time_scale() const noexcept {
    return extras_ ? extras_->base_scale : 1;
  }
  /// After `prepare_to_wait()`. Call `apply_time_factors` when they have changed.
  [[nodiscard]] List<TimeFactor, InTimeFactors>& time_factors() const noexcept {
    return prepared().factors;
  }
  void apply_time_factors() noexcept { set_clock(now(), base_time_scale()); }

  // Pauses take hold once the step's own work is done.
  void add_pause();
  void remove_pause() noexcept;
  void freeze(Duration length);
  /// How long the freeze will last, on the loop's clock.
  [[nodiscard]] Duration freeze_left() const noexcept;
  void end_freeze() noexcept;
  [[nodiscard]] bool paused() const noexcept { return paused_; }
  [[nodiscard]] bool wants_pause() const noexcept { return extras_ && extras_->pauses > 0; }

  // Offloads and operations, which keep the memory of their commands.
  void add_in_flight() noexcept {
    ++prepared().in_flight;
    drained_ = false;
  }
  void remove_in_flight() noexcept;
  [[nodiscard]] bool drained() const noexcept { return drained_; }

  /// Counts the nodes that wait for a condition, after `prepare_to_wait()`.
  [[nodiscard]] std::uint32_t& conditions() const noexcept { return prepared().conditions; }
  /// Whether a wait may be over although its node has not been told yet.
  [[nodiscard]] bool may_have_ended_waits() const noexcept {
    return extras_ != nullptr && (extras_->conditions > 0 || loop.inbox()->has_mail());
  }

  // Faults that have lost their owner, but may still be observed through a handle.
  /// False if there is no room to keep it.
  [[nodiscard]] bool keep_unobserved(CommandNode& command) noexcept;
  void report_unobserved_faults() noexcept;

  // Its own life.
  void retain() noexcept {
    ++references_;
    duties_ &= static_cast<std::uint8_t>(~unreferenced);
  }
  void release() noexcept {
    SCENEFLOW_ASSERT(references_ > 0, "a scheduler is released once for each reference");
    if (--references_ > 0) return;
    duties_ |= unreferenced;
    if (depth_ == 0) owner_.destroy();
  }
  /// Drops its own timer. Nothing starts any more.
  void die() noexcept;

  /// Drops all queued work, which runs the game's destructors.
  void drop_calls() noexcept;
  [[nodiscard]] bool dead() const noexcept { return dead_; }

  LoopCore& loop;
  Random random;
  const ExecutionLink* execution = nullptr;  // the innermost of its nodes' code that is running
  std::uint32_t pending_stops = 0;           // the nodes that stop once their code returns
  std::uint32_t transition_limit;
  std::uint32_t transitions = 0;  // that this stimulus has caused

 private:
  /// Calls a member function of the scheduler.
  template <void (Scheduler::*function)() noexcept>
  struct Reminder final : Alarm {
    explicit Reminder(Scheduler& reminded) noexcept : scheduler(reminded) {}
    void ring() noexcept override { (scheduler.*function)(); }
    Scheduler& scheduler;
  };

  void continue_postponed_step() noexcept;

  /// What a machine that only waits for timers, frames and events never needs.
  struct Extras {
    explicit Extras(Scheduler& scheduler) noexcept : thaw(scheduler), postponed(scheduler) {}
    List<Node> ready;
    CallQueue queue;
    MessageList mail;
    List<Node> unobserved;
    Limits limits;
    std::uint32_t pauses = 0;
    std::uint32_t in_flight = 0;
    std::uint32_t conditions = 0;
    std::uint64_t chain = 0;  // the calls that the machine has queued for itself in this stimulus
    double scale = 1;
    double base_scale = 1;
    List<TimeFactor, InTimeFactors> factors;
    Runaway* runaway = nullptr;
    ScaledClock clock;
    Reminder<&Scheduler::remove_pause> thaw;
    Duration frozen_until{};
    Reminder<&Scheduler::continue_postponed_step> postponed;
    std::uint64_t postponed_round = 0;
    std::uint64_t times_postponed = 0;  // in that round
  };

  // What the end of the outermost step has to do.
  static constexpr std::uint8_t settle_requested = 1;
  static constexpr std::uint8_t settle_always = 2;
  static constexpr std::uint8_t unreferenced = 4;

  // What comes before all other work.
  static constexpr std::uint8_t out_of_memory = 1;
  static constexpr std::uint8_t running_ahead = 2;

  static constexpr Limits default_limits{};

  SCENEFLOW_COLD Extras& make_extras() { return *(extras_ = &pool().make<Extras>(*this)); }
  Extras& extras() { return extras_ != nullptr ? *extras_ : make_extras(); }
  [[nodiscard]] Extras& prepared() const noexcept {
    SCENEFLOW_ASSERT(extras_ != nullptr, "prepare_to_wait() has been called");
    return *extras_;
  }

  SCENEFLOW_INLINE void begin_step() noexcept {
    SCENEFLOW_ASSERT(depth_ == 0, "the machine is at rest");
    transitions = 0;
    depth_ = 1;
    is_stimulus_numbered_ = false;
    quiet_ = false;
  }

  SCENEFLOW_INLINE void end_step(LoopClient* outer) noexcept {
    if (duties_ != 0 || validates) return end_step_with_duties(outer, 0);
    depth_ = 0;
    loop.running_client = outer;
    loop.leave();
  }

#if defined(SCENEFLOW_VALIDATE)
  static constexpr bool validates = true;
#else
  static constexpr bool validates = false;
#endif

  SCENEFLOW_NOINLINE void end_step_with_duties(LoopClient* outer, unsigned ignored) noexcept;
  SCENEFLOW_INLINE void do_all_work() noexcept;
  SCENEFLOW_INLINE bool do_next_work();
  SCENEFLOW_NOINLINE bool do_queued_work();
  SCENEFLOW_COLD bool handle_interruption();
  void run_call(QueuedCall& call);
  void run_counted(QueuedCall& call);
  SCENEFLOW_COLD void overrun(const char* of_what);
  void resume_ready_nodes();
  void set_paused(bool paused);
  void rebase(Duration time) noexcept;

  void on_loop_closed() noexcept override { owner_.shut_down(); }
  void on_context_lost() noexcept override { owner_.on_context_lost(); }

  // The first three follow `transitions`, so that one store resets them all.
  std::uint16_t depth_ = 0;
  bool is_stimulus_numbered_ = false;
  bool quiet_ = false;
  std::uint32_t stimulus_ = 0;
  std::uint32_t references_ = 0;

 public:
  const std::uint16_t nesting_limit;

 private:
  bool paused_ = false;
  std::uint8_t duties_ = 0;
  bool scaled_ = false;  // the clock runs at another rate than the loop's
  bool dead_ = false;
  std::uint8_t interruptions_ = 0;
  bool drained_ = true;
  Duration offset_;  // from the loop's clock
  Extras* extras_ = nullptr;
  SchedulerOwner& owner_;
};

}  // namespace sceneflow::detail

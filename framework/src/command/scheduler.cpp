#include "command/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "command/command_node.hpp"

namespace sceneflow::detail {

Scheduler::Scheduler(SchedulerOwner& owner, LoopCore& core, const MachineOptions& options)
    : loop(core),
      random(options.seed),
      transition_limit(options.limits.transitions),
      nesting_limit(options.limits.command_nesting),
      dead_(core.closed()),
      offset_(-core.now()),
      owner_(owner) {
  if (options.limits != default_limits) extras().limits = options.limits;
  loop.add(*this);
}

Scheduler::~Scheduler() {
  SCENEFLOW_ASSERT(depth_ == 0 && execution == nullptr && pending_stops == 0,
                   "no code of it is running");
  unlink();
  if (extras_ == nullptr) return;
  SCENEFLOW_ASSERT(extras_->queue.empty() && extras_->ready.empty() && drained() &&
                       extras_->unobserved.empty() && extras_->conditions == 0,
                   "nothing waits on a scheduler that dies");
  extras_->mail.clear();
  pool().destroy(*extras_);
}

void Scheduler::die() noexcept {
  dead_ = true;
  if (extras_ != nullptr && extras_->thaw.linked()) loop.cancel(extras_->thaw);
}

void Scheduler::drop_calls() noexcept {
  if (extras_ != nullptr) extras_->queue.clear(pool());
}

void Scheduler::enqueue(QueuedCall& call) {
  Rollback drop{[&] {
    const RetainedLoop retained{loop};  // the call may hold the last reference to the machine
    call.destroy(pool());
  }};
  if (dead_) return;
  prepare_to_wait();
  drop.dismiss();
  call.from_outside = call.from_outside || depth_ == 0 || extras_->postponed.linked();
  const bool is_outermost = depth_ == 0;
  const Step step{*this};
  if (is_outermost && paused_) fetch_mail();  // what was posted earlier in this pause stays ahead
  if (dead_) return call.destroy(pool());
  extras_->queue.push(call);
  request_settle();
}

void Scheduler::receive(QueuedCall& call) noexcept {
  call.from_outside = true;
  if (dead_) return call.destroy(pool());
  if (accepts_now() && !call.must_wait()) return run_step([&] { run_call(call); });
  const Step step{*this};
  prepared().queue.push(call);
  request_settle();
}

void Scheduler::fetch_mail() noexcept {
  SCENEFLOW_ASSERT(in_step(), "an arrival may drop the last reference to the machine");
  if (loop.inbox()->has_mail()) loop.inbox()->deliver(mail());
}

void Scheduler::resume_ready_nodes() {
  while (Node* node = extras_->ready.pop_front()) node->take_turn();
}

void Scheduler::do_all_work() noexcept {
  SCENEFLOW_ASSERT(depth_ == 1 && execution == nullptr, "only the outermost step settles");
  if (extras_ != nullptr) extras_->chain = 0;
  for (bool more = true; more && !dead_; quiet_ = false) {
    attempt([&] { more = do_next_work(); }, [this](const Outcome& fault) { owner_.abort(fault); });
  }
  duties_ &= static_cast<std::uint8_t>(~settle_requested);
}

void Scheduler::end_step_with_duties(LoopClient* outer, unsigned ignored) noexcept {
  SCENEFLOW_ASSERT(depth_ == 1 && execution == nullptr, "the outermost step ends last");
  LoopCore& core = loop;
  if ((duties_ & (settle_requested | settle_always) & ~ignored) != 0) {
    if (core.depth() > LoopCore::deepest_call && extras_ != nullptr && !dead_ && !runaway()) {
      // The step stays open, so that later calls are queued behind this one.
      core.postpone(extras_->postponed);
      core.running_client = outer;
      return core.leave();
    }
    do_all_work();
  }
  if (validates && !runaway() && is_validation_due(core.validation_debt)) {
    core.validation_debt = owner_.validate() + (outer == nullptr ? core.validate() : 0);
  }
  depth_ = 0;
  core.running_client = outer;
  if (references_ > 0) return core.leave();
  const RetainedLoop retained{core};
  owner_.destroy();
  core.leave();
}

/// In a ring of machines that is longer than the deepest call, each lap postpones other machines.
/// So one that is postponed again has its own calls postponed, and soon each machine counts each
/// lap.
void Scheduler::continue_postponed_step() noexcept {
  const std::uint64_t round = loop.postponed_round();
  if (std::exchange(extras_->postponed_round, round) != round) extras_->times_postponed = 0;
  const auto finish_step = [this] {
    LoopClient* outer = std::exchange(loop.running_client, this);
    loop.enter();
    if (extras_->times_postponed > limits().transitions &&
        !try_allocating([this] { overrun("calls from other machines"); })) {
      on_out_of_memory();
    }
    end_step_with_duties(outer, 0);
  };
  ++extras_->times_postponed > 1 ? loop.run_as_deepest_call(finish_step) : finish_step();
}

void Scheduler::settle() noexcept { do_all_work(); }

SCENEFLOW_INLINE void Scheduler::run_counted(QueuedCall& call) {
  if (++extras_->chain <= std::uint64_t{limits().transitions} + limits().queued_events) {
    return run_call(call);
  }
  call.destroy(pool());
  overrun("events and calls");
}

/// In this order: resumed commands, the owner's own work, a change of pause, and the queue.
bool Scheduler::do_next_work() {
  if (!paused_) run_ready();
  if (interruptions_ != 0) return handle_interruption();
  if (!paused_ && owner_.do_next_work()) return true;
  return extras_ != nullptr ? do_queued_work() : interruptions_ != 0;
}

bool Scheduler::do_queued_work() {
  if (paused_ != wants_pause()) {
    set_paused(!paused_);
    return true;
  }
  QueuedCall* call = extras_->queue.pop(paused_, pool());
  if (call == nullptr) return interruptions_ != 0 || (!paused_ && !extras_->ready.empty());
  if (call->from_outside) {
    is_stimulus_numbered_ = false;
    renew_limits();
  }
  run_counted(*call);
  return true;
}

bool Scheduler::handle_interruption() {
  if ((interruptions_ & out_of_memory) == 0) return extras_->runaway->do_next_work();
  interruptions_ &= static_cast<std::uint8_t>(~out_of_memory);
  owner_.abort(out_of_memory_fault());
  return true;
}

/// The limits of the stimulus that asked for it go on counting afterwards.
void Scheduler::run_ahead(Runaway& runaway, FunctionRef<void()> code) {
  SCENEFLOW_ASSERT(depth_ == 1 && execution == nullptr && !paused_ && !this->runaway(),
                   "only the outermost step runs ahead");
  extras().runaway = &runaway;
  interruptions_ |= running_ahead;
  retain();
  const Rollback come_back{[this, counted = transitions, chain = extras_->chain] {
    transitions = counted;
    extras_->chain = chain;
    extras_->runaway = nullptr;
    interruptions_ &= static_cast<std::uint8_t>(~running_ahead);
    request_settle();
    release();
  }};
  code();
}

/// An alarm begins a step, so the one that is under way stands back for it.
void Scheduler::ring_ahead(Alarm& alarm) noexcept {
  SCENEFLOW_ASSERT(depth_ == 1 && execution == nullptr && runaway(), "the runaway is at rest");
  LoopClient* const running = std::exchange(loop.running_client, nullptr);
  depth_ = 0;
  alarm.ring();
  depth_ = 1;
  loop.running_client = running;
}

bool Scheduler::run_call_ahead(FunctionRef<bool(const QueuedCall&)> wanted) {
  QueuedCall* call = extras_->queue.take(wanted);
  if (call != nullptr) run_counted(*call);
  return call != nullptr;
}

void Scheduler::run_call(QueuedCall& call) {
  const Rollback destroy{[&] { call.destroy(pool()); }};
  call.run();
}

void Scheduler::overrun(const char* of_what) {
  const bool postponed = extras_->times_postponed > limits().transitions;
  const std::uint64_t limit =
      std::uint64_t{limits().transitions} + (postponed ? 0 : limits().queued_events);
  const Rollback drop{[this] { drop_calls(); }};
  owner_.abort(fault(Errc::limit,
                     "one stimulus led to more than " + std::to_string(limit) + ' ' + of_what +
                         (postponed ? ", the limit on transitions"
                                    : ", the sum of the limits on transitions and queued events")));
}

void Scheduler::renew_limits() noexcept {
  transitions = 0;
  if (extras_ != nullptr) extras_->chain = 0;
}

void Scheduler::widen_limits(std::uint32_t amount) {
  Limits& limits = extras().limits;
  for (std::uint32_t* limit : {&limits.transitions, &limits.queued_events}) {
    *limit += std::min(amount, std::numeric_limits<std::uint32_t>::max() - *limit);
  }
  transition_limit = limits.transitions;
}

void Scheduler::on_out_of_memory() noexcept {
  const Step step{*this};
  interruptions_ |= out_of_memory;
  request_settle();
}

void Scheduler::remove_in_flight() noexcept {
  SCENEFLOW_ASSERT(in_step() && !drained(), "work in flight lets go once, inside a step");
  drained_ = --extras_->in_flight == 0;
  if (drained_) owner_.on_drained();
}

bool Scheduler::keep_unobserved(CommandNode& command) noexcept {
  if (dead_ || !try_allocating([this] { extras(); })) return false;
  extras_->unobserved.push_back(command);
  return true;
}

void Scheduler::report_unobserved_faults() noexcept {
  while (Node* node = extras_ != nullptr ? extras_->unobserved.front() : nullptr) {
    node->as_command().report_fault();
  }
}

}  // namespace sceneflow::detail

#include "loop/loop_core.hpp"

#include <algorithm>
#include <cstdio>
#include <string>

#include <sceneflow/detail/refuse.hpp>

namespace sceneflow::detail {
namespace {

/// Messages of closed loops that wait for a frame of this thread, or else for the thread's end.
struct StrayMessages {
  ~StrayMessages() { deliver(); }

  void deliver() noexcept {
    while (Message* message = messages.pop_front()) message->arrive();
  }

  List<Message> messages;
};

thread_local StrayMessages stray_messages;

void print_unobserved(const Outcome& fault) noexcept {
  std::FILE* out = stderr;
  static_cast<void>(std::fputs("sceneflow: nobody observed this fault: ", out));
  for (const char letter : fault.reason()) {
    static_cast<void>(std::fputc(static_cast<unsigned char>(letter) < ' ' ? ' ' : letter, out));
  }
  static_cast<void>(std::fputc('\n', out));
}

}  // namespace

/// One call of `advance` or `run`. The loop may be destroyed during it.
class LoopCore::Drive {
 public:
  Drive(LoopCore& loop, const char* call) : loop_(loop), retained_(loop) {
    if (loop.driving_ || loop.depth_ > 0) {
      refuse(std::string{call} + " was called from inside the same loop");
    }
    loop.driving_ = true;
  }
  Drive(const Drive&) = delete;
  Drive& operator=(const Drive&) = delete;

  ~Drive() {
    loop_.driving_ = false;
    if (loop_.on_wall_clock_) loop_.follow_wall_clock(false);
    if (loop_.closed()) loop_.tear_down();
  }

 private:
  LoopCore& loop_;
  RetainedLoop retained_;
};

LoopCore::LoopCore(std::pmr::memory_resource& memory)
    : pool(memory), timers_(memory), inbox_(std::make_shared<Inbox>()) {
  inbox_->loop = this;
}

LoopCore::~LoopCore() {
  SCENEFLOW_ASSERT(clients_.empty() && background_work_.empty(), "a loop outlives its clients");
  SCENEFLOW_ASSERT(expected_ == 0 && !wants_frame(), "a loop outlives all that waits on it");
  const std::scoped_lock lock{inbox_->teardown};
  inbox_->loop = nullptr;
}

Driver& LoopCore::driver() {
  if (!driver_) driver_ = Driver::make(*this, nullptr);
  return *driver_;
}

void LoopCore::use_executor(const Executor& executor, bool follow) {
  SCENEFLOW_ASSERT(!driver_, "a loop gets its executor before anything runs");
  driver_ = Driver::make(*this, &executor);
  on_foreign_executor_ = true;
  if (follow) follow_wall_clock(true);
}

void LoopCore::advance(Duration step) {
  if (closed()) return;
  if (on_wall_clock_) {
    refuse(
        "advance: this loop follows the wall clock; to step it, make it with sceneflow::stepped");
  }
  const Drive drive{*this, "advance"};
  stray_messages.deliver();
  poll();
  pass_time(std::min(later(now_, step), never - Duration{1}));
  run_frame();
}

void LoopCore::advance_without_mail(Duration step, bool with_frame) {
  SCENEFLOW_ASSERT(!closed() && !on_wall_clock_, "the loop is open, and stepped");
  const Drive drive{*this, "advance"};
  const Duration until = now_ + step;
  while (timers_.earliest() <= until) {
    now_ = timers_.earliest();
    ++stimulus_;
    timers_.pop().ring();
  }
  now_ = until;
  if (with_frame) run_frame();
}

void LoopCore::run() {
  if (on_foreign_executor_) refuse("run: this loop is on the game's executor; run that instead");
  const Drive drive{*this, "run"};
  follow_wall_clock(true);
  inbox_->post_call([] {});  // brings the first tick
  driver_->run();
}

void LoopCore::stop() {
  const std::shared_ptr<Inbox> inbox = inbox_;  // the loop may end as soon as it has the message
  inbox->post_call([this] {
    if (!closed() && on_wall_clock_ && !on_foreign_executor_) driver_->stop();
  });
}

void LoopCore::tick() noexcept {
  // The game may run its context from inside a command, which must not be interrupted.
  if (depth_ > 0) {
    missed_tick_ = true;
    return;
  }
  if (!on_wall_clock_) return;
  enter();
  stray_messages.deliver();
  ++stimulus_;
  inbox_->deliver();
  pass_time(wall_time());
  if (frame_due_ <= now_) {
    // Frames keep their beat, but those that were missed are not made up for.
    frame_due_ += frame_length * ((now_ - frame_due_) / frame_length + 1);
    run_frame();
  }
  leave();
}

/// Handlers and messages lead to more of each other. A frame takes only so many rounds of that.
void LoopCore::poll() {
  constexpr int most_rounds = 32;
  for (int round = 0; round < most_rounds; ++round) {
    poll_soon_ = false;
    const bool ran_handlers = driver_ && driver_->poll();
    if (inbox_->has_mail()) {
      ++stimulus_;
      inbox_->deliver();
    } else if (!ran_handlers) {
      return;
    }
  }
}

void LoopCore::pass_time(Duration until) {
  for (Duration deadline = timers_.earliest(); deadline <= until; deadline = timers_.earliest()) {
    SCENEFLOW_ASSERT(deadline >= now_, "time does not go back");
    now_ = deadline;
    ++stimulus_;
    timers_.pop().ring();
    if (poll_soon_ && !on_wall_clock_) poll();
  }
  now_ = std::max(now_, until);
}

void LoopCore::run_frame() noexcept {
  ++stimulus_;
  // A command's constructor, which runs before its step, may have called for this frame.
  LoopClient* const outer = std::exchange(running_client, nullptr);
  for (FrameQueue* queue : {&frame_work, &late_frame_work}) {
    if (!queue->wants_frame()) continue;
    enter();  // once for all, which their steps rely on
    queue->run_frame(orders_);
    leave();
  }
  running_client = outer;
  List<Alarm> this_frame;
  this_frame.splice(after_frame_);
  while (Alarm* alarm = this_frame.pop_front()) alarm->ring();
}

void LoopCore::follow_wall_clock(bool on) {
  if (on) {
    origin_ = Driver::Clock::now() - std::chrono::duration_cast<Driver::Clock::duration>(now_);
    frame_due_ = never;
  } else {
    read_wall_clock();
    driver_->sleep();
    driver_->keep_alive(false);
  }
  driver().listen(on);
  on_wall_clock_ = on;
  has_duties_ = true;
}

Duration LoopCore::wall_time() const noexcept { return Driver::Clock::now() - origin_; }

/// Time never passes a deadline without ringing it, so an overdue one holds the clock back.
void LoopCore::read_wall_clock() noexcept {
  now_ = std::max(now_, std::min(wall_time(), timers_.earliest()));
}

void LoopCore::postpone(Alarm& alarm) noexcept {
  SCENEFLOW_ASSERT(depth_ > 0, "only a call that is under way can postpone work");
  postponed_.push_back(alarm);
  has_duties_ = true;
}

void LoopCore::come_to_rest() noexcept {
  ++depth_;
  while (Alarm* alarm = postponed_.pop_front()) alarm->ring();
  ++postponed_round_;
  if (on_wall_clock_ && !closed() && !try_allocating([this] { set_asio_timer(); })) {
    tell_clients(&LoopClient::on_out_of_memory);
  }
  --depth_;
  has_duties_ = on_wall_clock_ || phase_ == Phase::closing;
  if (phase_ == Phase::closing) tear_down();
}

void LoopCore::set_asio_timer() {
  if (std::exchange(missed_tick_, false)) inbox_->wake_again();
  frame_due_ = wants_frame() ? std::min(frame_due_, later(now_, frame_length)) : never;
  if (const Duration due = std::min(frame_due_, timers_.earliest()); due != never) {
    const Duration soon = std::min(due, now_ + std::chrono::hours{24});  // clear of overflow
    driver_->wake_by(origin_ + std::chrono::ceil<Driver::Clock::duration>(soon));
  } else {
    driver_->sleep();
  }
  driver_->keep_alive(expected_ > 0);
}

void LoopCore::tell_clients(void (LoopClient::*message)() noexcept) noexcept {
  List<LoopClient> left;
  left.splice(clients_);
  while (LoopClient* client = left.pop_front()) {
    clients_.push_back(*client);
    (client->*message)();
  }
}

void LoopCore::close() noexcept {
  const RetainedLoop retained{*this};
  const TeardownLock lock{*this};
  enter();
  if (phase_ == Phase::open) {
    phase_ = Phase::closing;
    closed_from_inside_ = depth_ > 1 && !driving_ && !on_wall_clock_;
    has_duties_ = true;
    if (driving_ && on_wall_clock_) driver_->stop();
  }
  // This may be the second time, if the first is still under way and has led to the loop's end.
  tell_clients(&LoopClient::on_loop_closed);
  List<BackgroundWork> work;
  work.splice(background_work_);
  while (BackgroundWork* item = work.pop_front()) item->on_loop_closed(has_borrowed_memory());
  unobserved_fault_handler_.reset();
  leave();
}

/// Waits until none of the loop's code is on the stack, since other threads may take over here.
void LoopCore::tear_down() noexcept {
  if (driving_ || depth_ > 0 || phase_ != Phase::closing) return;
  phase_ = Phase::torn_down;
  on_wall_clock_ = has_duties_ = false;
  const TeardownLock lock{*this};
  inbox_->close();
  if (!on_foreign_executor_) tell_clients(&LoopClient::on_context_lost);
  if (driver_) driver_->shut_down();
  release();
}

void LoopCore::lose_context() noexcept {
  const RetainedLoop retained{*this};
  // A command that is kept for an engine's callback may own a socket of the context.
  if (phase_ == Phase::torn_down) stray_messages.deliver();
  close();
  const TeardownLock lock{*this};
  tell_clients(&LoopClient::on_context_lost);
}

void LoopCore::deliver_in_any_frame(Message& message) noexcept {
  stray_messages.messages.push_back(message);
}

void LoopCore::on_unobserved_fault(std::function<void(const Outcome&)> handler) {
  using Handler = std::function<void(const Outcome&)>;
  unobserved_fault_handler_ = handler ? std::make_shared<Handler>(std::move(handler)) : nullptr;
}

void LoopCore::report_unobserved(const Outcome& fault) noexcept {
  SCENEFLOW_ASSERT(!fault.ok(), "only a fault is reported");
  const auto handler = unobserved_fault_handler_;  // it may replace itself
  if (!handler) return print_unobserved(fault);
  const RetainedLoop retained{*this};
  enter();
  attempt([&] { (*handler)(fault); },
          [&](const Outcome& thrown) {
            print_unobserved(fault);
            print_unobserved(thrown);
          });
  leave();
}

}  // namespace sceneflow::detail

#include "loop/loop_core.hpp"

#include <algorithm>
#include <string>

#include <sceneflow/detail/refuse.hpp>

namespace sceneflow::detail {

/// One call of `advance` or `run`. The loop may be destroyed during it.
class LoopCore::Drive {
 public:
  Drive(LoopCore& loop, const char* call) : loop_(loop) {
    if (loop.driving_ || loop.depth_ > 0) {
      refuse(std::string{call} + " was called from inside the same loop");
    }
    loop.driving_ = true;
    loop.retain();
  }
  Drive(const Drive&) = delete;
  Drive& operator=(const Drive&) = delete;

  ~Drive() {
    loop_.driving_ = false;
    if (loop_.on_wall_clock_) loop_.follow_wall_clock(false);
    if (loop_.closed_) loop_.finish_closing();
    const Guard guard{loop_};
    loop_.release();
  }

 private:
  LoopCore& loop_;
};

LoopCore::LoopCore(std::pmr::memory_resource& memory)
    : Pool(memory), timers_(memory), inbox_(std::make_shared<Inbox>()) {
  inbox_->loop = this;
}

LoopCore::~LoopCore() {
  const std::scoped_lock lock{inbox_->afterlife};
  inbox_->loop = nullptr;
}

Driver& LoopCore::driver() {
  if (!driver_) driver_ = Driver::make(*this, nullptr);
  return *driver_;
}

void LoopCore::use_executor(const Executor& executor, bool follow) {
  driver_ = Driver::make(*this, &executor);
  on_foreign_executor_ = true;
  driver_->listen(true);
  if (follow) follow_wall_clock(true);
}

void LoopCore::advance(Duration step) {
  if (closed_) return;
  if (on_wall_clock_) {
    refuse(
        "advance: this loop follows the wall clock; to step it, make it with sceneflow::stepped");
  }
  const Drive drive{*this, "advance"};
  poll();
  pass_time(std::min(later(now_, step), never - Duration{1}));
  run_frame();
}

void LoopCore::run() {
  if (on_foreign_executor_) refuse("run: this loop is on the game's executor; run that instead");
  const Drive drive{*this, "run"};
  follow_wall_clock(true);
  inbox_->post_call([] {});  // brings the first tick
  driver_->run();
}

void LoopCore::stop() {
  inbox_->post_call([this] {
    if (!closed_ && on_wall_clock_ && !on_foreign_executor_) driver_->stop();
  });
}

void LoopCore::tick() {
  retain();
  enter();
  ++stimulus_;
  inbox_->deliver();
  if (on_wall_clock_) {
    pass_time(wall_time());
    if (frame_due_ <= now_) {
      // Frames keep their beat, but those that were missed are not made up for.
      frame_due_ += frame_length * ((now_ - frame_due_) / frame_length + 1);
      run_frame();
    }
  }
  leave();
  const Guard guard{*this};
  release();
}

/// Handlers and messages lead to more of each other. A frame takes only so many rounds of that.
void LoopCore::poll() {
  constexpr int most_rounds = 16;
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
    now_ = deadline;
    ++stimulus_;
    timers_.pop().ring();
    if (poll_soon_ && !on_wall_clock_) poll();
  }
  now_ = std::max(now_, until);
}

void LoopCore::run_frame() {
  ++stimulus_;
  const auto ring_all = [](List<Alarm>& alarms) {
    List<Alarm> this_frame;
    this_frame.splice(alarms);
    while (Alarm* alarm = this_frame.pop_front()) alarm->ring();
  };
  ring_all(next_frame_);
  ring_all(after_frame_);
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
}

Duration LoopCore::wall_time() const { return Driver::Clock::now() - origin_; }

/// Time never passes a deadline without ringing it, so an overdue one holds the clock back.
void LoopCore::read_wall_clock() {
  now_ = std::max(now_, std::min(wall_time(), timers_.earliest()));
}

void LoopCore::come_to_rest() {
  if (closed_) return finish_closing();

  frame_due_ = wants_frame() ? std::min(frame_due_, later(now_, frame_length)) : never;
  if (const Duration due = std::min(frame_due_, timers_.earliest()); due != never) {
    const Duration soon = std::min(due, now_ + std::chrono::hours{24});  // clear of overflow
    driver_->wake_by(origin_ + std::chrono::ceil<Driver::Clock::duration>(soon));
  } else {
    driver_->sleep();
  }
  driver_->keep_alive(expected_ > 0);
}

void LoopCore::close() {
  if (closed_) return;
  enter();
  closed_ = true;
  List<Member> open;
  open.splice(members_);
  while (Member* member = open.pop_front()) {
    members_.push_back(*member);
    member->on_loop_closed();
  }
  if (driving_ && on_wall_clock_) driver_->stop();
  leave();
}

/// Waits until none of the loop's code is on the stack, since other threads may take over here.
void LoopCore::finish_closing() {
  if (driving_ || depth_ > 0 || in_afterlife_) return;
  on_wall_clock_ = false;
  in_afterlife_ = true;
  inbox_->close();
  if (!on_foreign_executor_) lose_context();
  if (driver_) driver_->shut_down();
}

void LoopCore::lose_context() {
  {
    const Guard guard{*this};
    retain();
  }
  close();
  const Guard guard{*this};
  List<Member> left;
  left.splice(members_);
  while (Member* member = left.pop_front()) {
    members_.push_back(*member);
    member->on_context_lost();
  }
  release();
}

}  // namespace sceneflow::detail

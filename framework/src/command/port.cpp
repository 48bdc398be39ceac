#include "command/port.hpp"

#include <sceneflow/detail/offload.hpp>

#include "command/job.hpp"

namespace sceneflow {
namespace detail {
namespace {

/// Each join above must see an Asio operation let go before it resumes its command, whose locals
/// the operation may use.
template <class F>
void for_each_join_above(Job& job, const F& visit) {
  for (Job* at = &job; at->role() == Role::branch;) {
    at = static_cast<Job*>(at->parent());
    visit(*at);
  }
}

}  // namespace

class Port::Arrival final : public Message {
 public:
  Arrival(SharedPort port, Answer answer) : port_(std::move(port)), answer_(std::move(answer)) {}

  void arrive() override {
    Port& port = *port_;
    if (port.waiting_ != nullptr) {
      Scheduler& scheduler = port.waiting_->scheduler();
      const Scheduler::Step step{scheduler};
      port.take_back();
      scheduler.enqueue_mail(scheduler.make_work(
          [to = port_, answer = std::move(answer_)]() mutable { to->deliver(std::move(answer)); }));
    } else if (port.lent_ != nullptr) {
      const Scheduler::Step step{port.lent_->scheduler()};
      answer_ = {};  // it may refer to what is about to be freed
      port.take_back();
    } else {
      port.deliver(std::move(answer_));
    }
  }

  [[nodiscard]] const Member* addressee() const override {
    return port_->waiting_ != nullptr ? &port_->waiting_->scheduler() : nullptr;
  }

 private:
  SharedPort port_;
  Answer answer_;
};

void Port::post(const SharedPort& port, Answer answer) {
  if (port->kind != PortKind::signal && port->answered.exchange(true)) return;
  const std::shared_ptr<Inbox> inbox = port->inbox;  // the arrival may free the port
  inbox->post(std::make_unique<Arrival>(port, std::move(answer)));
}

bool Port::suspend(Job& job, const FunctionRef<void()>* start, const SharedPort& self) {
  if (waiting_ != nullptr || (taken_ && kind != PortKind::signal)) {
    misuse(job, "a completion was awaited twice");
    return true;
  }
  if (answer_) return false;
  waiting_ = &job;
  job.wait_for(*this);
  if (kind == PortKind::completion) job.loop().expect_mail();
  if (start != nullptr) {
    lend(job);
    attempt(*start, [&](Outcome fault) {
      abandon(self);
      job.fail(std::move(fault));
    });
  }
  return true;
}

Answer Port::take() {
  taken_ = true;
  return *std::exchange(answer_, std::nullopt);
}

void Port::lend(Job& job) {
  lent_ = &job;
  job.pin();
  job.loop().expect_mail();
  job.scheduler().add_in_flight();
  if (kind != PortKind::operation) return;
  holds_joins_ = true;
  for_each_join_above(job, [](Job& join) { ++join.operations_below; });
}

void Port::release_joins() {
  if (!std::exchange(holds_joins_, false)) return;
  for_each_join_above(*lent_, [](Job& join) {
    if (--join.operations_below == 0 && join.wait() == Wait::branches) join.wake();
  });
}

void Port::take_back() {
  if (lent_ == nullptr) return;
  release_joins();
  Job* job = std::exchange(lent_, nullptr);
  Scheduler& scheduler = job->scheduler();
  scheduler.loop.forget_mail();
  job->unpin();
  scheduler.remove_in_flight();
}

void Port::deliver(Answer answer) {
  if (kind == PortKind::signal && (waiting_ == nullptr || waiting_->held())) return;
  if (answer.abandoned) {
    if (waiting_ == nullptr) return;
    return waiting_->fail(
        fault(Errc::terminated, "its executor dropped the work without doing it"));
  }
  answer_ = std::move(answer);
  if (Job* job = detach()) job->wake();
}

Job* Port::detach() noexcept {
  if (waiting_ != nullptr && kind == PortKind::completion) waiting_->loop().forget_mail();
  return std::exchange(waiting_, nullptr);
}

void Port::cancel() {
  const Job* job = detach();
  if (job == nullptr || lent_ == nullptr) return;
  cancelled = true;
  // An operation that cannot be cancelled, such as a resolver's, must not make a timeout late.
  if (cancel_function != nullptr && !answered && !cancel_function(cancel_target.get())) {
    release_joins();
  }
  job->loop().poll_soon();
}

SharedPort open_port(Job& job, PortKind kind) {
  return std::make_shared<Port>(job.loop().inbox(), kind);
}

void send_to(const SharedPort& port, Box value) { Port::post(port, {std::move(value), {}, false}); }

void abandon(const SharedPort& port) noexcept { Port::post(port, {{}, {}, true}); }

void on_cancel(Port& port, std::shared_ptr<void> target, bool (*cancel)(void*)) {
  port.cancel_target = std::move(target);
  port.cancel_function = cancel;
}

bool PortAwaiter::await_suspend(std::coroutine_handle<> frame) {
  return !job_.suspend(frame) || port_->suspend(job_, start_, port_);
}

Box PortAwaiter::await_resume() {
  Answer answer = port_->take();
  if (answer.exception) std::rethrow_exception(answer.exception);
  return std::move(answer.value);
}

struct Errand::State {
  State(SharedPort to, FunctionRef<Box(StopToken)> code) : port(std::move(to)), work(code) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { abandon(port); }

  SharedPort port;
  FunctionRef<Box(StopToken)> work;
};

Errand::Errand(SharedPort port, FunctionRef<Box(StopToken)> work)
    : state_(std::make_shared<State>(std::move(port), work)) {}

void Errand::operator()() const {
  const SharedPort& port = state_->port;
  Answer answer;
  if (!port->cancelled && !port->answered) {
    attempt([&] { answer.value = state_->work(Access::make<StopToken>(port)); },
            [&](const Outcome& fault) { answer.exception = fault.exception(); });
  }
  Port::post(port, std::move(answer));
}

Duration offload_delay(Job& job) { return job.loop().offload_delay; }

bool Errand::kept_at_home(Job& job) const {
  LoopCore& loop = job.loop();
  if (!loop.offloads_inline) return false;
  loop.inbox()->post_call(*this);
  loop.poll_soon();
  return true;
}

}  // namespace detail

bool StopToken::stop_requested() const noexcept { return port_->cancelled; }

}  // namespace sceneflow

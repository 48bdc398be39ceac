#include "loop/driver.hpp"

#include <optional>
#include <vector>

#include <boost/asio/execution_context.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>

#include <sceneflow/detail/executor.hpp>
#include <sceneflow/detail/refuse.hpp>

#include "loop/loop_core.hpp"

namespace sceneflow {
namespace detail {
namespace {

namespace asio = boost::asio;

/// Tells the loops on a context when that is being destroyed, while its sockets can still be.
class ContextWatch final : public asio::execution_context::service {
 public:
  static inline asio::execution_context::id id;

  explicit ContextWatch(asio::execution_context& context) : service(context) {}

  void add(const std::shared_ptr<Inbox>& inbox) {
    const std::scoped_lock lock{mutex_};
    if (inboxes_.size() == inboxes_.capacity()) {
      std::erase_if(inboxes_, [](const auto& known) { return known.expired(); });
    }
    inboxes_.push_back(inbox);
  }

 private:
  void shutdown() override {
    for (const auto& known : std::exchange(inboxes_, {})) {
      if (const auto inbox = known.lock()) {
        const std::scoped_lock lock{inbox->teardown};
        if (inbox->loop != nullptr) inbox->loop->lose_context();
      }
    }
  }

  std::mutex mutex_;
  std::vector<std::weak_ptr<Inbox>> inboxes_;
};

struct OwnContext : asio::io_context {
  using io_context::shutdown;
};

/// Null unless the executor is that of an `io_context`, or a strand of one.
asio::io_context* io_context_of(const asio::any_io_executor& executor) {
  using Plain = asio::io_context::executor_type;
  if (const auto* plain = executor.target<Plain>()) return &plain->context();
  const auto* strand = executor.target<asio::strand<Plain>>();
  return strand != nullptr ? &strand->get_inner_executor().context() : nullptr;
}

/// A handler that posts itself again a number of times, and then hands a function to an inbox.
struct Relay {
  void operator()() {
    if (laps-- == 0) return inbox->post_call(std::move(function));
    const asio::any_io_executor next = executor;
    asio::post(next, std::move(*this));
  }

  asio::any_io_executor executor;
  std::shared_ptr<Inbox> inbox;
  std::function<void()> function;
  int laps;
};

class AsioDriver final : public Driver {
 public:
  AsioDriver(LoopCore& loop, const Executor* executor) : inbox_(loop.inbox()) {
    if (executor != nullptr) {
      executor_ = *executor;
      asio::use_service<ContextWatch>(asio::query(executor_, asio::execution::context)).add(inbox_);
    } else {
      context_ = std::make_unique<OwnContext>();
      executor_ = context_->get_executor();
    }
  }

  [[nodiscard]] const asio::any_io_executor& executor() const { return executor_; }

  bool poll() override {
    if (revived_ != nullptr) return poll_revived();
    if (context_ == nullptr) return false;
    context_->restart();
    if (context_->poll_one() == 0) return false;
    // A marker at the end of the queue keeps a handler that re-posts itself from holding the frame.
    context_->restart();
    const std::uint64_t marker = ++markers_posted_;
    asio::post(*context_, [this, marker] { marker_reached_ = marker; });
    while (marker_reached_ != marker && context_->poll_one() != 0) {
    }
    return true;
  }

  void post_after_handlers(std::function<void()> function) override {
    constexpr int laps = 8;
    asio::post(executor_, Relay{executor_, inbox_, std::move(function), laps});
  }

  /// A context that has run out of work stays stopped, and its thread may have gone.
  void expect_io() override {
    if (context_ != nullptr || listening_) return;
    asio::io_context* context = io_context_of(executor_);
    if (context == nullptr || !context->stopped()) return;
    context->restart();
    revived_ = context;
  }

  void run() override {
    context_->restart();
    context_->run();
    if (std::exchange(needs_a_thread_, false)) {
      refuse(
          "run: only another thread could end this wait for a completion, an offload or a mailbox, "
          "and there are no threads: build all with -pthread, or call advance once a frame");
    }
  }

  void stop() override {
    needs_a_thread_ = false;
    context_->stop();
  }

  void listen(bool on) override {
    listening_ = on;
    if (!on) return inbox_->set_wake({});
    inbox_->set_wake([this] {
      asio::post(executor_, [inbox = inbox_] {
        if (LoopCore* loop = open_loop(*inbox)) loop->tick();
      });
    });
  }

  // Moving an Asio timer is a system call. So it only moves earlier, and may go off for nothing.
  void wake_by(Clock::time_point time) override {
    if (armed_for_ && *armed_for_ <= time) return;
    if (!timer_) timer_.emplace(executor_);
    armed_for_.reset();
    timer_->expires_at(time);
    timer_->async_wait([this, inbox = inbox_, wait = ++waits_](boost::system::error_code) {
      LoopCore* loop = open_loop(*inbox);
      if (loop == nullptr || wait != waits_) return;
      armed_for_.reset();
      loop->tick();
    });
    armed_for_ = time;
  }

  void sleep() override {
    if (!armed_for_ || !timer_) return;
    armed_for_.reset();
    ++waits_;
    timer_->cancel();
  }

  void keep_alive(bool on) override {
    if (SCENEFLOW_DETAIL_THREADS == 0 && context_ != nullptr) {
      needs_a_thread_ = on && !context_->stopped();
    } else if (!on) {
      work_.reset();
    } else if (!work_) {
      work_ = asio::prefer(executor_, asio::execution::outstanding_work_t::tracked);
    }
  }

  void shut_down() override {
    timer_.reset();
    work_.reset();
    executor_ = nullptr;
    revived_ = nullptr;
    // The context itself stays, for the sockets of commands that an offload keeps alive.
    if (context_ != nullptr) context_->shutdown();
  }

 private:
  /// The context is the game's again once it has run out of work.
  bool poll_revived() {
    constexpr int most_handlers = 256;
    asio::io_context& context = *revived_;
    int handlers = 0;
    while (handlers < most_handlers && revived_ != nullptr && context.poll_one() != 0) ++handlers;
    if (revived_ != nullptr && context.stopped()) revived_ = nullptr;
    return handlers > 0;
  }

  static LoopCore* open_loop(Inbox& inbox) {
    const std::scoped_lock lock{inbox.teardown};
    return inbox.loop != nullptr && !inbox.loop->closed() ? inbox.loop : nullptr;
  }

  std::unique_ptr<OwnContext> context_;
  std::shared_ptr<Inbox> inbox_;
  asio::any_io_executor executor_;
  std::optional<asio::any_io_executor> work_;
  std::optional<asio::steady_timer> timer_;
  std::optional<Clock::time_point> armed_for_;
  asio::io_context* revived_ = nullptr;
  bool listening_ = false;
  bool needs_a_thread_ = false;  // to go on, if the context runs out of work where there are none
  std::uint64_t waits_ = 0;
  std::uint64_t markers_posted_ = 0;
  std::uint64_t marker_reached_ = 0;
};

}  // namespace

std::unique_ptr<Driver> Driver::make(LoopCore& loop, const Executor* executor) {
  return std::make_unique<AsioDriver>(loop, executor);
}

asio::any_io_executor executor_for_io(LoopCore& loop) {
  asio::any_io_executor executor = executor_of(loop);
  loop.driver().expect_io();
  return executor;
}

asio::any_io_executor executor_of(LoopCore& loop) {
  if (loop.closed()) refuse("the loop or its execution context has been destroyed");
  return static_cast<AsioDriver&>(loop.driver()).executor();
}

}  // namespace detail

Executor Loop::executor() const { return executor_of(*impl_); }

}  // namespace sceneflow

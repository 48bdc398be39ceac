#include "loop/driver.hpp"

#include <optional>
#include <vector>

#include <boost/asio/execution_context.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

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
        const std::scoped_lock lock{inbox->afterlife};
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

  void run() override {
    context_->restart();
    context_->run();
  }

  void stop() override { context_->stop(); }

  void listen(bool on) override {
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
    armed_for_ = time;
    timer_->expires_at(time);
    timer_->async_wait([this, inbox = inbox_, wait = ++waits_](boost::system::error_code) {
      LoopCore* loop = open_loop(*inbox);
      if (loop == nullptr || wait != waits_) return;
      armed_for_.reset();
      loop->tick();
    });
  }

  void sleep() override {
    if (!armed_for_ || !timer_) return;
    armed_for_.reset();
    ++waits_;
    timer_->cancel();
  }

  void keep_alive(bool on) override {
    if (!on) {
      work_.reset();
    } else if (!work_) {
      work_ = asio::prefer(executor_, asio::execution::outstanding_work_t::tracked);
    }
  }

  void shut_down() override {
    timer_.reset();
    work_.reset();
    executor_ = nullptr;
    // The context itself stays, for the sockets of commands that an offload keeps alive.
    if (context_ != nullptr) context_->shutdown();
  }

 private:
  static LoopCore* open_loop(Inbox& inbox) {
    const std::scoped_lock lock{inbox.afterlife};
    return inbox.loop != nullptr && !inbox.loop->closed() ? inbox.loop : nullptr;
  }

  std::unique_ptr<OwnContext> context_;
  std::shared_ptr<Inbox> inbox_;
  asio::any_io_executor executor_;
  std::optional<asio::any_io_executor> work_;
  std::optional<asio::steady_timer> timer_;
  std::optional<Clock::time_point> armed_for_;
  std::uint64_t waits_ = 0;
  std::uint64_t markers_posted_ = 0;
  std::uint64_t marker_reached_ = 0;
};

}  // namespace

std::unique_ptr<Driver> Driver::make(LoopCore& loop, const Executor* executor) {
  return std::make_unique<AsioDriver>(loop, executor);
}

asio::any_io_executor executor_of(LoopCore& loop) {
  if (loop.closed()) refuse("the loop or its execution context has been destroyed");
  return static_cast<AsioDriver&>(loop.driver()).executor();
}

}  // namespace detail

Executor Loop::executor() const { return executor_of(*impl_); }

}  // namespace sceneflow

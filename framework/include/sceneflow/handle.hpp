#pragma once

#include <coroutine>
#include <type_traits>
#include <utility>

#include <sceneflow/args.hpp>  // programs rely on getting it from here
#include <sceneflow/async.hpp>
#include <sceneflow/detail/command_type.hpp>
#include <sceneflow/detail/skip.hpp>
#include <sceneflow/outcome.hpp>

SCENEFLOW_BEGIN_COROUTINES

namespace sceneflow {

/// A view of a command that stays safe after the command is gone. Dropping it ends nothing.
///
/// `co_await handle` gives the command's outcome, or an `Errc::terminated` fault if someone ended
/// it. That and `on_fault` observe a fault; one that nobody observes becomes the owner's.
class SCENEFLOW_API Handle {
 public:
  /// Stands for a command that never started.
  Handle() noexcept = default;
  Handle(const Handle& other) noexcept;
  Handle(Handle&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~Handle() {
    if (impl_ != nullptr) release();
  }

  /// `terminated` for a command that never started. This does not observe a fault.
  [[nodiscard]] RunStatus status() const noexcept;

  /// Ends the command and its subcommands. One that is executing goes on to its next suspension.
  void terminate() const;

  /// Runs the command and its subcommands ahead of the machine's clock, to its end or to a wait
  /// that needs more than time. `<sceneflow/scripts.hpp>` names what it gives `Skip`.
  detail::Skip skip() const;  // NOLINT(modernize-use-nodiscard)

  /// The command, if it is an `S` and has not ended.
  template <class S>
  [[nodiscard]] S* get() const noexcept {
    return static_cast<S*>(command(detail::type_id<S>));
  }

  /// `callback` takes nothing or the `Outcome`. It fires once, at once if the command has already
  /// ended that way. Attached inside a command, it ends with that command.
  template <class F>
  const Handle& on_success(F callback) const {
    return on(RunStatus::succeeded, std::move(callback));
  }

  /// As `on_success`, and it observes the fault.
  template <class F>
  const Handle& on_fault(F callback) const {
    return on(RunStatus::faulted, std::move(callback));
  }

 private:
  friend struct detail::Access;

  class Awaiter;
  class LastAwaiter;
  struct Ending;

  explicit Handle(detail::CommandNode& node) noexcept;

  void release() noexcept;
  [[nodiscard]] detail::CommandBase* command(const detail::TypeId& type) const noexcept;
  [[nodiscard]] Outcome observe() const;
  [[nodiscard]] Outcome take_outcome() const;
  [[nodiscard]] Awaiter awaiter(detail::CommandNode& node) const& noexcept;
  [[nodiscard]] LastAwaiter awaiter(detail::CommandNode& node) && noexcept;
  bool suspend(detail::CommandNode& node, std::coroutine_handle<> frame) const;
  void attach(Task watcher) const;
  [[nodiscard]] bool may_call_back() const;

  template <class F>
  void call_if(RunStatus wanted, F& callback) const {
    if (status() != wanted) return;
    const Outcome outcome = observe();
    if constexpr (std::is_invocable_v<F&, const Outcome&>) {
      callback(outcome);
    } else {
      callback();
    }
  }

  template <class F>
  static Task watch(detail::CommandNode& /*pool*/, Handle handle, RunStatus wanted, F callback);

  template <class F>
  const Handle& on(RunStatus wanted, F callback) const {
    if (status() == RunStatus::running) {
      attach(watch(*impl_, *this, wanted, std::move(callback)));
    } else if (may_call_back()) {
      call_if(wanted, callback);
    }
    return *this;
  }

  detail::CommandNode* impl_ = nullptr;
};

class Handle::Awaiter : public std::suspend_always {
 public:
  Awaiter(Handle handle, detail::CommandNode& node) noexcept
      : handle_(std::move(handle)), node_(node) {}

  bool await_suspend(std::coroutine_handle<> frame) const { return handle_.suspend(node_, frame); }
  Outcome await_resume() const { return handle_.observe(); }

 private:
  friend class LastAwaiter;

  Handle handle_;
  detail::CommandNode& node_;
};

/// For a temporary. If there is no other handle, the outcome is moved.
class Handle::LastAwaiter : public Awaiter {
 public:
  using Awaiter::Awaiter;
  Outcome await_resume() const { return handle_.take_outcome(); }
};

inline Handle::Awaiter Handle::awaiter(detail::CommandNode& node) const& noexcept {
  return {*this, node};
}

inline Handle::LastAwaiter Handle::awaiter(detail::CommandNode& node) && noexcept {
  return {*this, node};
}

/// Waits for the end without observing the outcome.
struct Handle::Ending {
  struct Quiet : Awaiter {
    using Awaiter::Awaiter;
    void await_resume() const noexcept {}
  };

  explicit Ending(const Handle& watched) noexcept : handle(watched) {}
  [[nodiscard]] Quiet awaiter(detail::CommandNode& node) const noexcept { return {handle, node}; }

  const Handle& handle;
};

template <class F>
Task Handle::watch(detail::CommandNode& /*pool*/, Handle handle, RunStatus wanted, F callback) {
  co_await Ending{handle};
  handle.call_if(wanted, callback);
  co_return success();
}

}  // namespace sceneflow

SCENEFLOW_END_COROUTINES

#pragma once

#include <coroutine>
#include <exception>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/promise.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow {

/// A coroutine that gives a `T`. It does nothing until a command awaits it, which may happen once,
/// and then runs as a part of that command. An exception passes on to the awaiter.
template <class T = void>
class [[nodiscard("sceneflow: this does nothing without co_await")]] Async {
 public:
  /// For the compiler. A game has no use for it.
  struct promise_type : detail::Returning<T> {
    /// Called as the coroutine is made, before any of its code runs.
    Async get_return_object() noexcept { return Async{Frame::from_promise(*this)}; }
  };

  /// Empty. To await it is a fault.
  Async() noexcept = default;
  Async(Async&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)) {}
  Async& operator=(Async other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~Async() {
    if (impl_) impl_.destroy();
  }

 private:
  friend struct detail::Access;
  using Frame = std::coroutine_handle<promise_type>;

  class Awaiter {
   public:
    Awaiter(Async&& helper, detail::CommandNode& node) noexcept
        : helper_(std::move(helper)), node_(node) {}

    [[nodiscard]] bool await_ready() const noexcept { return false; }

    bool await_suspend(std::coroutine_handle<> caller) {
      if (!helper_.impl_) {
        detail::misuse(node_, "an Async was awaited twice, or is empty");
        return true;
      }
      promise_type& promise = helper_.impl_.promise();
      promise.node = &node_;
      promise.slot = &slot_;
      return promise.call(helper_.impl_, caller);
    }

    T await_resume() {
      if (slot_.exception) std::rethrow_exception(slot_.exception);
      if constexpr (!std::is_void_v<T>) {
        return std::move(*slot_.value);
      }
    }

   private:
    detail::Slot<T> slot_;
    Async helper_;
    detail::CommandNode& node_;
  };

  explicit Async(Frame frame) noexcept : impl_(frame) {}

  Awaiter awaiter(detail::CommandNode& node) noexcept { return {std::move(*this), node}; }

  Frame impl_;
};

/// The coroutine of a command.
using Task = Async<Outcome>;

}  // namespace sceneflow

#pragma once

#include <type_traits>
#include <utility>

#include <sceneflow/detail/async_result.hpp>

namespace sceneflow {

/// A copyable callback for an engine's API. `co_await` on it gives the `T` of its first call, once.
/// It is safe to call from any thread and at any time, and is inert once its command has ended.
template <class T = void>
class Completion {
 public:
  // It has no moved-from state, so it can be handed to an engine with std::move and still be
  // awaited.
  Completion(const Completion&) = default;
  Completion& operator=(const Completion&) = default;

  /// Makes the `T` from the arguments, and hands it to the loop. No command runs in this call.
  template <class... Arguments>
    requires(std::is_void_v<T> ? sizeof...(Arguments) == 0
                               : std::is_constructible_v<T, Arguments...>)
  void operator()(Arguments&&... arguments) const {
    if constexpr (std::is_void_v<T>) {
      detail::send_to(result_, {});
    } else {
      detail::send_to(result_,
                      detail::Box(std::in_place_type<T>, std::forward<Arguments>(arguments)...));
    }
  }

 private:
  friend struct detail::Access;

  /// It has a reference of its own, since the completion may be destroyed during the wait.
  class Awaiter : public std::suspend_always {
   public:
    Awaiter(detail::CommandNode& node, detail::SharedAsyncResult result) noexcept
        : node_(node), result_(std::move(result)) {}

    bool await_suspend(std::coroutine_handle<> frame) { return waiting().await_suspend(frame); }
    T await_resume() { return detail::unbox<T>(waiting().await_resume()); }

   private:
    [[nodiscard]] detail::AsyncResultAwaiter waiting() const noexcept {
      return {node_, result_, nullptr};
    }

    detail::CommandNode& node_;
    detail::SharedAsyncResult result_;
  };

  explicit Completion(detail::SharedAsyncResult result) noexcept : result_(std::move(result)) {}

  [[nodiscard]] Awaiter awaiter(detail::CommandNode& node) const noexcept {
    return {node, result_};
  }

  detail::SharedAsyncResult result_;
};

/// Tells offloaded work that its command has ended, so that it may give up early.
class SCENEFLOW_API StopToken {
 public:
  /// Safe from any thread.
  [[nodiscard]] bool stop_requested() const noexcept;

 private:
  friend struct detail::Access;
  explicit StopToken(detail::SharedAsyncResult result) noexcept : result_(std::move(result)) {}

  detail::SharedAsyncResult result_;
};

}  // namespace sceneflow

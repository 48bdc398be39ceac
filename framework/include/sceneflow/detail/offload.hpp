#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <sceneflow/async.hpp>
#include <sceneflow/completion.hpp>
#include <sceneflow/detail/waits.hpp>

SCENEFLOW_BEGIN_COROUTINES

namespace sceneflow::detail {

/// The copyable function that an executor is given. If its last copy dies uncalled, the command
/// faults.
class SCENEFLOW_API OffloadCall {
 public:
  /// `executor_home` is the executor's context, or null.
  OffloadCall(SharedAsyncResult result, FunctionRef<Box(StopToken)> work,
              const void* executor_home) noexcept;
  void operator()() const noexcept;

  /// Queues it on the loop's own thread instead, if the loop is set to, as it is in tests.
  [[nodiscard]] bool post_to_own_loop(CommandNode& node) const;

 private:
  AnswerSender sender_;
  FunctionRef<Box(StopToken)> work_;
};

/// How long a test holds each offload back. Zero outside of tests.
SCENEFLOW_API Duration offload_delay(CommandNode& node) noexcept;

// Asio is known here only by its shape, so that no Boost header is needed.

template <class Executor>
concept HasContext = requires(const Executor& executor) { std::addressof(executor.context()); };

template <class Executor>
concept LikeAsio = HasContext<Executor> ||
                   requires(const Executor& executor) { executor.running_in_this_thread(); };

/// Asio's `thread_pool` and `system_context`.
template <class Executor>
concept StartsThreads = requires(const Executor& executor) { executor.context().join(); };

/// Converts to Asio's `execution::blocking.never`, and to no other property.
struct NeverBlocking {
  template <class Property>
    requires std::is_same_v<Property, typename Property::polymorphic_query_result_type::never_t>
  operator Property() const noexcept {
    return {};
  }
};

/// Asio's `execute` may run a function on the calling thread, which its `post` never does. That is
/// found if it has been included, as it has by a socket, a timer or a strand. Without it, the plain
/// executors of Asio's contexts have a member of that name, and `any_io_executor` has `require`.
template <class Executor>
void execute_elsewhere(Executor& executor, const OffloadCall& call) {
  if constexpr (LikeAsio<Executor> && requires { post(executor, call); }) {
    post(executor, call);
  } else if constexpr (LikeAsio<Executor> &&
                       requires { executor.post(call, std::allocator<void>{}); }) {
    executor.post(call, std::allocator<void>{});
  } else if constexpr (requires { executor.require(NeverBlocking{}).execute(call); }) {
    executor.require(NeverBlocking{}).execute(call);
  } else {
    executor.execute(call);
  }
}

template <class Executor>
const void* context_of([[maybe_unused]] const Executor& executor) {
  if constexpr (HasContext<Executor>) {
    return std::addressof(executor.context());
  } else {
    return nullptr;
  }
}

template <class F>
auto call_offloaded(F& work, [[maybe_unused]] StopToken token) {
  if constexpr (std::is_invocable_v<F&, StopToken>) {
    return work(std::move(token));
  } else {
    return work();
  }
}

template <class F>
using OffloadResult = decltype(call_offloaded(std::declval<F&>(), std::declval<StopToken>()));

/// `work` stays in this frame, which is kept for as long as another thread may use it.
template <class Executor, class F>
Async<OffloadResult<F>> run_offload(CommandNode& node, Executor executor, F work) {
  static_assert(SCENEFLOW_DETAIL_THREADS != 0 || !StartsThreads<Executor>,
                "an offload to a thread pool needs threads: build all with -pthread, or give it an "
                "executor of this thread, such as the loop's own");
  using T = OffloadResult<F>;
  const Duration delay = offload_delay(node);
  if (delay > Duration::zero()) co_await Sleep{delay, false};
  const SharedAsyncResult result = make_async_result(node, AsyncKind::offload);
  const auto call = [&work](StopToken token) -> Box {
    if constexpr (std::is_void_v<T>) {
      call_offloaded(work, std::move(token));
      return {};
    } else {
      return Box(std::in_place_type<T>, call_offloaded(work, std::move(token)));
    }
  };
  const auto submit = [&] {
    const OffloadCall offloaded{result, call, detail::context_of(executor)};
    if (!offloaded.post_to_own_loop(node)) detail::execute_elsewhere(executor, offloaded);
  };
  const FunctionRef<void()> start{submit};
  const Box value = co_await Receive{result, &start};
  co_return unbox<T>(value);
}

}  // namespace sceneflow::detail

SCENEFLOW_END_COROUTINES

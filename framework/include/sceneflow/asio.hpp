#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

// Qt makes a macro of a name that Asio's cancellation signals use.
#pragma push_macro("emit")
#undef emit

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/associated_cancellation_slot.hpp>
#include <boost/asio/associated_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/post.hpp>

#include <sceneflow/context.hpp>
#include <sceneflow/detail/asio_operation.hpp>
#include <sceneflow/detail/end_watcher.hpp>
#include <sceneflow/detail/executor.hpp>
#include <sceneflow/loop.hpp>
#include <sceneflow/machine_ref.hpp>

#pragma pop_macro("emit")

namespace sceneflow {

namespace detail {

struct UseCommand {};

template <class Handler>
class EndHandler final : public EndWatcher {
 public:
  EndHandler(Handler handler, const boost::asio::any_io_executor& fallback)
      : executor_(boost::asio::prefer(boost::asio::get_associated_executor(handler, fallback),
                                      boost::asio::execution::outstanding_work_t::tracked)),
        handler_(std::move(handler)) {}

  void complete(Outcome outcome) override {
    if (!handler_) return;
    boost::asio::post(executor_,
                      [handler = std::move(*handler_), result = std::move(outcome)]() mutable {
                        boost::asio::get_associated_cancellation_slot(handler).clear();
                        std::move(handler)(std::move(result));
                      });
    handler_.reset();
    executor_ = nullptr;
  }

  [[nodiscard]] bool done() const override { return !handler_; }

 private:
  boost::asio::any_io_executor executor_;
  std::optional<Handler> handler_;
};

}  // namespace detail

/// The completion token with which a command awaits any Asio operation. The `co_await` gives the
/// handler's arguments, errors included: nothing, the one, or a tuple; with several signatures, a
/// variant of tuples. If the command ends first, the operation is cancelled, and the command's
/// memory is kept until it has let go.
inline constexpr detail::UseCommand use_command{};

namespace detail::asio_calls {

/// The loop's executor, for sockets and other I/O objects.
template <class C>
[[nodiscard]] Executor executor(const Context<C>& self) {
  return detail::executor_of(detail::loop_of(detail::command_node_of(self)));
}

}  // namespace detail::asio_calls

// Argument-dependent lookup does not look in there, so a game's own `executor` keeps its calls.
using namespace detail::asio_calls;

/// Completes with the machine's `Outcome` once it has ended and its I/O and offloads have drained.
/// The controller may then be freed. A stopped machine or a cancelled wait gives an
/// `Errc::terminated` fault. Call it, and cancel it, on the loop's thread or strand.
template <class Token>
auto async_wait(const MachineRef& machine, Token&& token) {
  const auto initiate = [](auto handler, const MachineRef& watched) {
    auto slot = boost::asio::get_associated_cancellation_slot(handler);
    const auto watcher = std::make_shared<detail::EndHandler<decltype(handler)>>(
        std::move(handler), detail::executor_for_io(detail::loop_of(watched)));
    if (slot.is_connected()) {
      slot.assign([weak = std::weak_ptr{watcher}](boost::asio::cancellation_type) {
        if (const auto alive = weak.lock()) alive->complete(fault(Errc::terminated));
      });
    }
    detail::watch_end(watched, watcher);
  };
  return boost::asio::async_initiate<Token, void(Outcome)>(initiate, token, machine);
}

}  // namespace sceneflow

template <class... Signatures>
class boost::asio::async_result<sceneflow::detail::UseCommand, Signatures...> {
 public:
  using return_type =
      sceneflow::detail::AsioOperation<typename sceneflow::detail::ResultsOf<Signatures...>::Type>;

  template <class Initiation, class... Arguments>
  static return_type initiate(Initiation initiation, sceneflow::detail::UseCommand /*token*/,
                              Arguments... arguments) {
    const void* io_object = sceneflow::detail::io_object_of(initiation);
    auto start = [initiation = std::move(initiation),
                  ... arguments = std::move(arguments)](auto handler) mutable {
      // Beast passes an `int` for a size. Inside `invoke`, the game is not warned of that.
      std::invoke(std::move(initiation), std::move(handler), std::move(arguments)...);
    };
    return {std::move(start), io_object};
  }
};

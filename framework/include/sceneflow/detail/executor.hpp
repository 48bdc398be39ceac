#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <boost/asio/any_io_executor.hpp>

#include <sceneflow/loop.hpp>

namespace sceneflow {
namespace detail {

/// `io_context::strand`, which is older than `any_io_executor` and does not fit into one.
template <class S>
concept ContextStrand = requires(const S& strand) {
  strand.running_in_this_thread();
  strand.context().get_executor();
} && !std::is_convertible_v<const S&, boost::asio::any_io_executor>;

/// Gives such a strand the shape of an executor. It never runs a function inline.
template <class Strand>
class StrandExecutor {
  using Work = boost::asio::execution::outstanding_work_t;

 public:
  explicit StrandExecutor(const Strand& strand)
      : strand_(strand), work_(strand.context().get_executor()) {}
  StrandExecutor(const StrandExecutor&) noexcept = default;

  template <class F>
  void execute(F function) const {
    strand_.post(std::move(function), std::allocator<void>{});
  }

  [[nodiscard]] auto& query(boost::asio::execution::context_t /*property*/) const noexcept {
    return strand_.context();
  }
  [[nodiscard]] StrandExecutor require(
      boost::asio::execution::blocking_t::never_t /*property*/) const {
    return *this;
  }
  [[nodiscard]] StrandExecutor require(Work::tracked_t property) const { return with(property); }
  [[nodiscard]] StrandExecutor require(Work::untracked_t property) const { return with(property); }

  bool operator==(const StrandExecutor& other) const noexcept {
    return strand_ == other.strand_ && work_ == other.work_;
  }

 private:
  template <class Property>
  [[nodiscard]] StrandExecutor with(Property property) const {
    StrandExecutor changed = *this;
    changed.work_ = boost::asio::prefer(work_, property);
    return changed;
  }

  Strand strand_;
  boost::asio::any_io_executor work_;  // keeps the context running, if it is tracked
};

}  // namespace detail

/// Any Asio executor or strand. It is a class of our own only so that `loop.hpp` can name it
/// without a Boost header.
class Executor : public boost::asio::any_io_executor {
 public:
  // Asio asks whether an executor can be copied, so copying one must not ask Asio in turn.
  /// From whatever fits into an `any_io_executor`.
  template <class E>
    requires(!std::is_same_v<E, Executor> &&
             std::is_convertible_v<const E&, boost::asio::any_io_executor>)
  Executor(const E& executor) : any_io_executor(executor) {}

  /// From an `io_context::strand`, which does not.
  template <class S>
    requires(!std::is_same_v<S, Executor> && detail::ContextStrand<S>)
  Executor(const S& strand) : any_io_executor(detail::StrandExecutor<S>{strand}) {}
};

namespace detail {
SCENEFLOW_API boost::asio::any_io_executor executor_of(LoopCore& loop);
/// The same for an operation that is about to start.
SCENEFLOW_API boost::asio::any_io_executor executor_for_io(LoopCore& loop);
}  // namespace detail

}  // namespace sceneflow

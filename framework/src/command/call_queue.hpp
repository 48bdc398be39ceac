#pragma once

#include <cstddef>

#include <sceneflow/detail/function_ref.hpp>

#include "command/queued_call.hpp"
#include "loop/list.hpp"

namespace sceneflow::detail {

/// The calls that wait for a machine's step to end, or for its pause to. It owns them.
class CallQueue {
 public:
  [[nodiscard]] bool empty() const noexcept { return calls_.empty(); }
  /// How many sent events wait for their turn, and how many are set aside.
  [[nodiscard]] std::size_t sent() const noexcept { return sent_; }
  [[nodiscard]] std::size_t sent_and_set_aside() const noexcept { return sent_and_set_aside_; }

  void push(QueuedCall& call) noexcept {
    calls_.push(call);
    sent_ += call.counts_as_sent ? 1 : 0;
    overtaking_ += call.overtakes_pause ? 1 : 0;
  }

  /// The next call that can run, or null. In a pause that is only a stop, which voids the calls
  /// before it unless they outlast it.
  [[nodiscard]] QueuedCall* pop(bool paused, Pool& pool) noexcept;

  /// The first call that is `wanted`, ahead of its turn, or null.
  [[nodiscard]] QueuedCall* take(FunctionRef<bool(const QueuedCall&)> wanted) noexcept {
    return uncount(calls_.take(wanted));
  }

  /// Puts the calls that were set aside back, ahead of the others.
  void retry_set_aside() noexcept;

  void clear(Pool& pool) noexcept;

  /// Oldest first.
  void for_each(FunctionRef<void(const QueuedCall&)> visit) const;

 private:
  QueuedCall* pop_any() noexcept { return uncount(calls_.pop()); }
  QueuedCall* uncount(QueuedCall* call) noexcept;

  Queue<QueuedCall> calls_;
  Queue<QueuedCall> set_aside_;
  std::size_t sent_ = 0;
  std::size_t sent_and_set_aside_ = 0;
  std::size_t overtaking_ = 0;
};

}  // namespace sceneflow::detail

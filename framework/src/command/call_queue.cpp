#include "command/call_queue.hpp"

namespace sceneflow::detail {

QueuedCall* CallQueue::uncount(QueuedCall* call) noexcept {
  if (call == nullptr) return nullptr;
  sent_ -= call->counts_as_sent ? 1 : 0;
  overtaking_ -= call->overtakes_pause ? 1 : 0;
  return call;
}

QueuedCall* CallQueue::pop(bool paused, Pool& pool) noexcept {
  while (!calls_.empty() && (!paused || overtaking_ > 0)) {
    QueuedCall& call = *pop_any();
    if (paused && !call.overtakes_pause) {
      call.outlasts_stop ? set_aside_.push(call) : call.destroy(pool);
    } else if (call.must_wait()) {
      set_aside_.push(call);
      sent_and_set_aside_ += call.counts_as_sent ? 1 : 0;
    } else {
      return &call;
    }
  }
  return nullptr;
}

void CallQueue::retry_set_aside() noexcept {
  calls_.prepend(set_aside_);
  sent_ += std::exchange(sent_and_set_aside_, 0);
}

void CallQueue::clear(Pool& pool) noexcept {
  retry_set_aside();
  while (QueuedCall* call = pop_any()) call->destroy(pool);
  SCENEFLOW_ASSERT(sent_ == 0 && overtaking_ == 0, "the counts follow the queue");
}

void CallQueue::for_each(FunctionRef<void(const QueuedCall&)> visit) const {
  set_aside_.for_each(visit);
  calls_.for_each(visit);
}

}  // namespace sceneflow::detail

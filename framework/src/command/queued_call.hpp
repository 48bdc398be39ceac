#pragma once

#include <utility>

#include <sceneflow/event.hpp>

#include "loop/pool.hpp"

namespace sceneflow::detail {

class Host;
class Node;

/// A sent event, a call or a result from outside, waiting in a machine's queue.
class QueuedCall {
 public:
  QueuedCall() = default;
  QueuedCall(const QueuedCall&) = delete;
  QueuedCall& operator=(const QueuedCall&) = delete;

  virtual void run() = 0;
  virtual void destroy(Pool& pool) noexcept = 0;

  /// Whether what it is meant for is suspended. It is then set aside until something resumes.
  [[nodiscard]] virtual bool must_wait() const noexcept { return false; }

  /// The event that it sends to that host, if it sends one.
  [[nodiscard]] virtual const Event* event_for(const Host& /*host*/) const { return nullptr; }

  /// The node that runs the inner flow for which it is meant, if it is meant for one.
  [[nodiscard]] virtual const Node* addressee() const noexcept { return nullptr; }

  QueuedCall* next = nullptr;
  bool from_outside = false;    // it is a stimulus of its own, as far as the limits go
  bool counts_as_sent = false;  // against `Limits::queued_events`
  bool overtakes_pause = false;
  bool outlasts_stop = false;

 protected:
  ~QueuedCall() = default;
};

template <class F>
QueuedCall& make_call(Pool& pool, F function) {
  struct Call final : QueuedCall {
    explicit Call(F&& f) : call(std::move(f)) {}
    void run() override { call(); }
    void destroy(Pool& home) noexcept override { home.destroy(*this); }
    F call;
  };
  return pool.make<Call>(std::move(function));
}

}  // namespace sceneflow::detail

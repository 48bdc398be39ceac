#pragma once

#include <atomic>
#include <exception>
#include <memory>
#include <optional>

#include <sceneflow/detail/port.hpp>

#include "core/hints.hpp"
#include "loop/inbox.hpp"

namespace sceneflow::detail {

/// What reaches a port.
struct Answer {
  Box value;
  std::exception_ptr exception;  // of an offload
  bool abandoned = false;
};

/// Other threads touch only the constant and the atomic members.
class Port {
 public:
  Port(std::shared_ptr<Inbox> home, PortKind port_kind) noexcept
      : inbox(std::move(home)), kind(port_kind) {}

  const std::shared_ptr<Inbox> inbox;
  const PortKind kind;
  std::atomic<bool> answered = false;
  std::atomic<bool> cancelled = false;

  /// Safe from any thread. Except for a signal, only the first answer counts.
  static void post(const SharedPort& port, Answer answer);

  bool suspend(Job& job, const FunctionRef<void()>* start, const SharedPort& self);
  Answer take();

  /// The waiting job is ending.
  SCENEFLOW_APART void cancel();

  std::shared_ptr<void> cancel_target;
  bool (*cancel_function)(void*) = nullptr;

 private:
  class Arrival;

  void lend(Job& job);
  void release_joins();
  void take_back();
  void deliver(Answer answer);
  Job* detach() noexcept;

  Job* waiting_ = nullptr;
  Job* lent_ = nullptr;  // pinned until the work in flight has answered
  std::optional<Answer> answer_;
  bool taken_ = false;
  bool holds_joins_ = false;
};

}  // namespace sceneflow::detail

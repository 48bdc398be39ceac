#pragma once

#include <memory>
#include <utility>

#include <sceneflow/event.hpp>

namespace sceneflow {
namespace detail {
class Sender;
}

/// A copyable way to send events to a machine from any thread. While one exists and its machine is
/// running, `Loop::run()` does not return by itself.
class SCENEFLOW_API Mailbox {
 public:
  /// Belongs to no machine.
  Mailbox() noexcept = default;

  /// Takes an event or an event's name. Each thread's events arrive in the order of its posts.
  /// False if the machine is gone, or if `Limits::queued_events` posts are still waiting.
  template <class E>
  bool post(E&& event) const {
    if constexpr (std::is_same_v<E, Event>) {
      return post_event(std::forward<E>(event));
    } else {
      return post_event(Event{detail::as_event(std::forward<E>(event))});
    }
  }

 private:
  friend struct detail::Access;
  explicit Mailbox(std::shared_ptr<detail::Sender> sender) noexcept : sender_(std::move(sender)) {}

  [[nodiscard]] bool post_event(Event&& event) const;

  std::shared_ptr<detail::Sender> sender_;
};

}  // namespace sceneflow

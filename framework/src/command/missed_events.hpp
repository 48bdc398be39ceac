#pragma once

#include <list>

#include "command/event_listeners.hpp"
#include "command/join.hpp"

namespace sceneflow::detail {

/// The events that come while a command waits for the losers of a race to let go.
///
/// Had the command resumed at once, it could have waited for them. So they are offered to it when
/// it does resume, and to what it starts from then on: the nodes that are younger than this one.
class SCENEFLOW_API MissedEvents final : public Node {
 public:
  /// Begins to collect for a join that drains.
  static void collect_for(Join& join) noexcept;

  /// Copies an event to each that has been collecting since before `order`. `is_taken` tells
  /// whether something else has handled it. True if any has kept it.
  static bool keep(EventListeners& listeners, const Event& event, std::uint64_t order,
                   bool is_taken);

  [[nodiscard]] bool is_full() const noexcept {
    return events_.size() >= scheduler().limits().queued_events;
  }

  /// The join is over. The events are offered once its command has come to its next wait.
  void replay() noexcept;

  explicit MissedEvents(CommandNode& owner) noexcept;

 private:
  struct Missed {
    Event event;
    bool is_taken;
  };

  [[nodiscard]] MissedEvents* successor() const noexcept;
  void offer(const Event& event);

  void resume() override;
  void clean_up() noexcept override;
  void dispose() noexcept override { dispose_of(*this); }

  std::pmr::list<Missed> events_;
  Join* join_ = nullptr;  // while it collects
  int turns_yielded_ = 0;
};

}  // namespace sceneflow::detail

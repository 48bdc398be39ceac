#pragma once

#include "machine/chart.hpp"

namespace sceneflow::detail {

/// While this lasts, a chart may take over the payload of an event that its sender is done with, so
/// that `take` finds the original. Whatever else is given the same event, such as an inner flow or
/// another machine, copies it. Only the newest of a thread counts.
class SCENEFLOW_API SpareEvent {
 public:
  SpareEvent(const Chart& chart, Event& event) noexcept;
  SpareEvent(const SpareEvent&) = delete;
  SpareEvent& operator=(const SpareEvent&) = delete;
  ~SpareEvent();

  /// Null unless that chart may take over the payload of that event.
  [[nodiscard]] static SpareEvent* find(const Chart& chart, const Event& event) noexcept;

  /// Gives the event. The original keeps its name.
  [[nodiscard]] Event release();

  /// A state that has just been entered keeps what was released.
  void follow(const Event& kept) noexcept { kept_ = &kept; }

  /// Right after the transitions of an event: that event, or the one that has its payload now.
  [[nodiscard]] static const Event& now_at(const Chart& chart, const Event& event) noexcept;

 private:
  const Chart& chart_;
  Event& event_;
  SpareEvent* outer_;
  const Event* kept_ = nullptr;
};

}  // namespace sceneflow::detail

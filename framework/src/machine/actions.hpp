#pragma once

#include <span>
#include <string>

#include "machine/chart.hpp"

namespace sceneflow::detail {

/// Runs actions in order, up to one that throws. That is a fault of `state`, and gives false.
SCENEFLOW_API bool run_actions(Chart& chart, std::span<const Action> actions, Activation& state,
                               const Cause& cause) noexcept;

/// The same for one call into the game, which no monitor wants to hear of.
SCENEFLOW_INLINE bool call_action(Chart& chart, const CompiledAction& compiled, Activation& state,
                                  const Cause& cause) noexcept {
  bool ok = true;
  attempt([&] { compiled.invoke(compiled.function, chart.controller, cause); },
          [&](Outcome&& fault) {
            ok = false;
            chart.queue_outcome(state, std::move(fault), true);
          });
  return ok;
}

/// The same for any one action of the table.
SCENEFLOW_INLINE bool run_action(Chart& chart, const CompiledAction& compiled, Activation& state,
                                 const Cause& cause) noexcept {
  if (compiled.invoke == nullptr || chart.is_watched_for(Interest::actions)) [[unlikely]] {
    return run_actions(chart, {compiled.action, 1}, state, cause);
  }
  return call_action(chart, compiled, state, cause);
}

/// An event of SCXML's `send` that waits out its delay. It belongs to the flow as a whole.
class SCENEFLOW_API DelayedSend final : public Node {
 public:
  static DelayedSend& start(Chart& chart, Event event, std::string id, Duration delay);

  /// Oldest first.
  static void for_each(const Chart& chart, FunctionRef<void(DelayedSend&)> visit);

  DelayedSend(Node& root, Event sent, std::string send_id, Duration delay) noexcept;

  const Event event;
  const std::string id;

 private:
  void resume() override;
  void dispose() noexcept override { dispose_of(*this); }
};

}  // namespace sceneflow::detail

#pragma once

#include "command/command_node.hpp"
#include "machine/chart.hpp"

namespace sceneflow::detail {

struct WithWork;

/// The chart of a `RunFlow` or of `spawn_flow`.
class InnerChart : public Chart, public Link<>, public Link<WithWork> {
 protected:
  using Chart::Chart;
  ~InnerChart() = default;
};

/// The flows that run directly inside a chart. Those that have work stand in a line, so that the
/// others cost a step nothing.
class InnerFlows final : public Part<InnerFlows, PartId::inner_flows> {
 public:
  explicit InnerFlows(const Chart& /*chart*/) noexcept {}

  /// Each leaves both lists by unlinking itself.
  void add(InnerChart& chart) noexcept { all_.push_back(chart); }
  void give_turn(InnerChart& chart) noexcept {
    if (!chart.Link<WithWork>::linked()) with_work_.push_back(chart);
  }

  [[nodiscard]] const List<InnerChart>& all() const noexcept { return all_; }
  [[nodiscard]] Chart* next_with_work() const noexcept { return with_work_.front(); }
  [[nodiscard]] const List<InnerChart, WithWork>& with_work() const noexcept { return with_work_; }
  static void rest(Chart& chart) noexcept {
    static_cast<InnerChart&>(chart).Link<WithWork>::unlink();
  }

 private:
  List<InnerChart> all_;
  List<InnerChart, WithWork> with_work_;
};

/// Visits a chart and all that run inside it, outermost first. The visit must not end any.
template <class Visited, class Visitor>
void for_each_chart(Visited& chart, const Visitor& visit) {
  visit(chart);
  if (const auto* flows = chart.parts.template find<InnerFlows>()) {
    for (Visited& inner : flows->all()) for_each_chart(inner, visit);
  }
}

/// As `RunFlow` does. `prepare` gets the chart before it starts, unless a restore builds it.
SCENEFLOW_API void start_inner_flow(CommandNode& command, const SharedDefinition& flow,
                                    FunctionRef<void(Chart&)> prepare);

/// Queues an event for the chart that runs this one. At the top it is refused.
SCENEFLOW_API Delivery send_up(Chart& chart, const Event& event);

/// The chart that a `RunFlow` or `spawn_flow` runs. Null for any other command.
[[nodiscard]] SCENEFLOW_API Chart* inner_chart(const CommandNode& command) noexcept;

}  // namespace sceneflow::detail

#include "machine/inner_flows.hpp"

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/detail/spawned_flow.hpp>
#include <sceneflow/run_flow.hpp>

#include "machine/dispatch.hpp"
#include "machine/embedded_machines.hpp"
#include "machine/instrumentation.hpp"
#include "machine/life_cycle.hpp"
#include "machine/mail_slot.hpp"
#include "machine/polling.hpp"
#include "machine/state_node.hpp"
#include "steps/journal.hpp"

namespace sceneflow::detail {
namespace {

class OwnedChart final : public InnerChart {
 public:
  /// It counts as over until it has an owner.
  OwnedChart(const Chart& outer, SharedDefinition flow, void* game, bool spawned) noexcept
      : InnerChart(outer.scheduler, std::move(flow), game, true),
        outermost_(outer.outermost()),
        is_spawned_(spawned) {
    phase = Phase::over;
    scheduler.retain();
  }

  [[nodiscard]] bool is_spawned() const noexcept override { return is_spawned_; }

  void give_to(Node& owner) noexcept {
    owner_ = &owner;
    phase = Phase::idle;
    if (const auto* instrumentation = outermost_.parts.find<Instrumentation>()) {
      instrumentation->update_charts(*this);
    }
  }

  void disown() noexcept {
    Link<>::unlink();
    Link<WithWork>::unlink();
    owner_ = nullptr;
  }

 private:
  Delivery send(const Event& event) override { return send_event(*this, event); }
  void on_memory_kept(Node& node) noexcept override { stop_embedded_machines(node); }
  [[nodiscard]] Node* find_owner() const noexcept override { return owner_; }
  [[nodiscard]] Chart& find_outermost() const noexcept override { return outermost_; }

  void request_turn() noexcept override {
    if (owner_ == nullptr) return;
    Chart& outer = chart_of(*owner_);
    outer.parts.find<InnerFlows>()->give_turn(*this);
    outer.request_work();
  }

  void on_finished() noexcept override {
    if (auto* mailbox = parts.find<MailboxPart>()) mailbox->slot->close();
    if (owner_ == nullptr || owner_->ending()) return;
    observe_outcome();
    CommandNode& command = owner_->parent()->as_command();
    attempt([&] { command.finish(Outcome{outcome() ? *outcome() : terminated_fault()}); },
            [&](Outcome fault) { command.fail(std::move(fault)); });
  }

  void destroy() noexcept override {
    Scheduler& shared = scheduler;
    shared.pool().destroy(*this);
    shared.release();
  }

  Node* owner_ = nullptr;
  Chart& outermost_;
  bool is_spawned_;
};

/// Counts a machine's spawned flows. They share its limits, so these grow with their number.
class SpawnedFlows final : public Part<SpawnedFlows, PartId::spawned_flows> {
 public:
  explicit SpawnedFlows(Chart& outermost) noexcept : scheduler_(outermost.scheduler) {}

  void make_room() {
    if (running < room_ || room_ == most_widenings) return;
    scheduler_.widen_limits(share);
    ++room_;
  }

  std::uint32_t running = 0;

 private:
  static constexpr std::uint32_t share = 16;
  static constexpr std::uint32_t most_widenings = 100'000;  // a cycle that spawns must still end

  Scheduler& scheduler_;
  std::uint32_t room_ = 0;
};

/// The child of a command in which its chart lives. For a `RunFlow` it hears all the outer chart's
/// events.
class InnerFlowNode final : public Node {
 public:
  InnerFlowNode(CommandNode& command, OwnedChart& chart, InnerFlows& flows) noexcept
      : Node(command.host(), Kind::helper), chart_(chart) {
    attach_to(command);
    chart.give_to(*this);
    flows.add(chart);
    if (chart.is_spawned()) {
      ++spawned_flows().running;
    } else {
      wait_for_event();
    }
  }

  [[nodiscard]] Host* inner_host() const noexcept override { return &*chart_; }

  bool hear(const Event& event) override {
    const Execution execution{*this};
    wait_for_event();
    const Delivery delivery = dispatch(*chart_, event);
    return delivery == Delivery::handled || delivery == Delivery::queued;
  }

 private:
  [[nodiscard]] SpawnedFlows& spawned_flows() const noexcept {
    return *chart_->outermost().parts.find<SpawnedFlows>();
  }

  [[nodiscard]] std::size_t validate_inside() const noexcept override { return chart_->validate(); }

  /// What has happened while it was paused or suspended has its turn now.
  void on_pauses_changed() noexcept override {
    if (!paused()) chart_->request_work();
  }

  void stop_waiting() noexcept override {
    const auto* local = scheduler().dead() ? chart_->parts.find<LocalMonitor>() : nullptr;
    if (local != nullptr) local->monitor.on_destroyed();
    end_chart(*chart_, nullptr);
    end_wait();
  }

  void clean_up() noexcept override {
    chart_->disown();
    if (chart_->is_spawned()) --spawned_flows().running;
    if (!chart_->has_unobserved_fault()) return;
    // The command had ended already, so this is a fault of the last exits.
    chart_->observe_outcome();
    Chart& outer = chart_of(*this);
    if (parent()->as_command().status() == RunStatus::terminated) {
      outer.queue_outcome(outer.root, Outcome{*chart_->outcome()}, true);
    } else {
      parent()->fail(Outcome{*chart_->outcome()});
    }
  }

  void dispose() noexcept override { dispose_of(*this); }

  Retained<OwnedChart> chart_;
};

void run_inside(CommandNode& command, OwnedChart& chart, FunctionRef<void(Chart&)> prepare) {
  Chart& outer = chart_of(command);
  const Execution execution{
      outer.pool().make<InnerFlowNode>(command, chart, outer.part<InnerFlows>())};
  const auto* resume = command.role() == Role::top
                           ? static_cast<StateNode*>(command.parent())->take_inner_start(command)
                           : nullptr;
  if (resume != nullptr) return (*resume)(chart);
  const Journal* journal = Journal::find(command);
  if (const auto saved = journal != nullptr ? std::move(journal->progress().flow) : nullptr) {
    return saved->resume(chart);
  }
  prepare(chart);
  start(chart);
}

}  // namespace

Chart* inner_chart(const CommandNode& command) noexcept {
  for (Node* child = command.youngest_child(); child != nullptr; child = child->older_sibling()) {
    if (Host* inner = child->inner_host()) return static_cast<Chart*>(inner);
  }
  return nullptr;
}

void start_inner_flow(CommandNode& command, const AnyFlow& flow) {
  start_inner_flow(command, definition_of(flow), [](Chart& /*inner*/) {});
}

void start_inner_flow(CommandNode& command, const SharedDefinition& flow,
                      FunctionRef<void(Chart&)> prepare) {
  Chart& outer = chart_of(command);
  static_cast<void>(outer.listeners());
  const Retained<OwnedChart> chart{
      outer.pool().make<OwnedChart>(outer, flow, outer.controller, false)};
  run_inside(command, *chart, prepare);
}

MachineRef make_spawned_machine(CommandNode& command, const AnyFlow& flow, void* controller) {
  if (!definition_of(flow)) refuse("spawn_flow: this flow has been moved from");
  Chart& outer = chart_of(command);
  return Access::make<MachineRef>(
      outer.pool().make<OwnedChart>(outer, definition_of(flow), controller, true));
}

void start_spawned_machine(CommandNode& command, const MachineRef& machine) {
  chart_of(command).outermost().part<SpawnedFlows>().make_room();
  run_inside(command, static_cast<OwnedChart&>(*Access::impl(machine)), [](Chart& /*inner*/) {});
}

Delivery send_up(Chart& chart, const Event& event) {
  if (chart.is_watched_for(Interest::events) && chart.scheduler.in_step()) {
    chart.tell_monitors(Interest::events, [&](Monitor& each) { each.on_sent_up(chart, event); });
  }
  const Node* owner = chart.owner();
  return owner != nullptr ? send_later(chart_of(*owner), event) : Delivery::refused;
}

Delivery send_up_from(CommandNode& command, const Event& event) {
  return send_up(static_cast<Chart&>(host_of(command)), event);
}

}  // namespace sceneflow::detail

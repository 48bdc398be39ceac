#include "machine/inner_flows.hpp"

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
  OwnedChart(Node& owner, SharedDefinition flow) noexcept
      : InnerChart(owner.scheduler(), std::move(flow), true),
        owner_(&owner),
        outermost_(chart_of(owner).outermost()) {
    scheduler.retain();
    if (const auto* instrumentation = outermost_.parts.find<Instrumentation>()) {
      set_interests(instrumentation->interests());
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

  Node* owner_;
  Chart& outermost_;
};

/// The child of a `RunFlow` in which its chart lives. It hears all the outer chart's events.
class InnerFlowNode final : public Node {
 public:
  InnerFlowNode(CommandNode& command, SharedDefinition flow, InnerFlows& flows)
      : Node(command.host(), Kind::helper),
        chart_(command.loop().pool.make<OwnedChart>(*this, std::move(flow))) {
    attach_to(command);
    wait_for_event();
    flows.add(*chart_);
  }

  [[nodiscard]] Host* inner_host() const noexcept override { return &*chart_; }

  bool hear(const Event& event) override {
    const Execution execution{*this};
    wait_for_event();
    const Delivery delivery = dispatch(*chart_, event);
    return delivery == Delivery::handled || delivery == Delivery::queued;
  }

 private:
  [[nodiscard]] std::size_t validate_inside() const noexcept override { return chart_->validate(); }

  /// What has happened while it was paused or suspended has its turn now.
  void on_pauses_changed() noexcept override {
    if (!paused()) chart_->request_work();
  }

  void before_children_stop() noexcept override { end_chart(*chart_, nullptr); }

  void clean_up() noexcept override {
    chart_->disown();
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
  auto& node = outer.pool().make<InnerFlowNode>(command, flow, outer.part<InnerFlows>());
  const Execution execution{node};
  auto& chart = static_cast<Chart&>(*node.inner_host());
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

}  // namespace sceneflow::detail

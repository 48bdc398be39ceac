#include "machine/machine.hpp"

#include "command/tour.hpp"
#include "machine/dispatch.hpp"
#include "machine/embedded_machines.hpp"
#include "machine/end_watchers.hpp"
#include "machine/life_cycle.hpp"
#include "machine/macrostep.hpp"
#include "machine/mail_slot.hpp"
#include "machine/replaced_flows.hpp"

namespace sceneflow::detail {

Chart& Machine::make(LoopCore& loop, const SharedDefinition& definition, void* controller,
                     const MachineOptions& options) {
  loop.look_at_clock();
  return loop.pool.make<Machine>(loop, definition, controller, options).chart_;
}

Chart& Machine::make_flowless(LoopCore& loop, const TypeId& controller_type, void* controller,
                              const MachineOptions& options) {
  loop.look_at_clock();
  Model model;
  model.controller = &controller_type;
  const auto empty = std::make_shared<const Definition>(std::move(model));
  Machine& machine = loop.pool.make<Machine>(loop, empty, controller, options);
  Rollback destroy{[&] { machine.scheduler_.release(); }};
  machine.chart_.part<ReplacedFlows>().is_flowless = true;
  destroy.dismiss();
  return machine.chart_;
}

Machine::Machine(LoopCore& loop, const SharedDefinition& definition, void* controller,
                 const MachineOptions& options)
    : scheduler_(*this, loop, options), chart_(scheduler_, definition, controller) {
  scheduler_.retain();  // the chart's
  loop.retain();
}

Delivery Machine::Outermost::send(const Event& event) { return send_event(*this, event); }
void Machine::Outermost::on_memory_kept(Node& node) noexcept { stop_embedded_machines(node); }

bool Machine::do_next_work() { return detail::do_next_work(chart_); }

void Machine::shut_down() noexcept {
  const Scheduler::Step step{scheduler_};
  const bool was_dead = scheduler_.dead();
  if (scheduler_.execution != nullptr) Tour::cut_short(scheduler_);
  forget_place_of(chart_);
  scheduler_.die();
  if (!was_dead) chart_.tell_monitors(Interest::life, [](Monitor& each) { each.on_destroyed(); });
  scheduler_.drop_calls();
  end_chart(chart_, nullptr);
  if (auto* watchers = chart_.parts.find<EndWatchers>()) watchers->complete_if_due();
  if (auto* mailbox = chart_.parts.find<MailboxPart>()) mailbox->slot->close();
  chart_.report_unobserved_outcome();
  scheduler_.report_unobserved_faults();
}

void Machine::abort(const Outcome& fault) noexcept {
  if (chart_.running()) return end_chart(chart_, &fault);
  chart_.queue_outcome(chart_.root, Outcome{fault}, true);
  end_chart(chart_, nullptr);  // a restore or a reload may have been half way
}

void Machine::on_paused(bool paused) {
  if (!paused) scheduler_.retry_calls();
  chart_.tell_monitors(Interest::life, [&](Monitor& each) { each.on_paused(paused); });
}

void Machine::on_drained() noexcept {
  if (has_flow(chart_)) chart_.parts.remove<ReplacedFlows>(chart_.pool());
  if (auto* watchers = chart_.parts.find<EndWatchers>()) watchers->complete_if_due();
}

void Machine::on_context_lost() noexcept {
  const Scheduler::Step step{scheduler_};  // a handler that is dropped may hold the last reference
  if (auto* watchers = chart_.parts.find<EndWatchers>()) watchers->clear();
}

void Machine::destroy() noexcept {
  LoopCore& loop = scheduler_.loop;
  const TeardownLock lock{loop};
  loop.pool.destroy(*this);
  loop.release();
}

const CompiledState& state_named(Chart& outermost, std::string_view name) {
  SCENEFLOW_ASSERT(!has_flow(outermost), "a flow's states are fixed");
  const SharedDefinition known = outermost.definition();
  if (const StateId id = known->index.find(name); id != no_state) return known->table[id];

  Model model = known->model;
  const auto id = static_cast<StateId>(model.states.size());
  model.states[root_state].children.push_back(id);
  model.states.emplace_back().name = name;
  model.states[id].parent = root_state;
  outermost.part<ReplacedFlows>().flows.push_back(known);
  outermost.swap_definition(std::make_shared<const Definition>(std::move(model)));
  for_each_activation(outermost.root, [&](Activation& state) {
    state.compiled = &outermost.table()[state.compiled->id];
  });
  return outermost.table()[id];
}

}  // namespace sceneflow::detail

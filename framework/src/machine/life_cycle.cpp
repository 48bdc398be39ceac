#include "machine/life_cycle.hpp"

#include "machine/deep_stacks.hpp"
#include "machine/end_watchers.hpp"
#include "machine/histories.hpp"
#include "machine/inner_flows.hpp"
#include "machine/instrumentation.hpp"
#include "machine/mail_slot.hpp"
#include "machine/microstep.hpp"
#include "machine/modal.hpp"
#include "machine/replaced_flows.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

struct FirstStimulus final : Part<FirstStimulus, PartId::first_stimulus> {
  explicit FirstStimulus(const Chart& /*chart*/) noexcept {}
  std::uint32_t number = 0;
};

SCENEFLOW_INLINE void leave_all(Chart& chart, const Outcome* outcome) noexcept {
  SCENEFLOW_ASSERT(chart.scheduler.in_step(), "a chart ends inside a step");
  if (chart.running()) {
    chart.phase = Chart::Phase::halting;
    if (outcome != nullptr) chart.set_outcome(outcome);
  }
  Microstep{chart, outcome}.halt();
  while (auto* raised = chart.internal_events.take([](const InternalEvent&) { return true; })) {
    chart.pool().destroy(*raised);
  }
  chart.has_late_commands = false;
  if (auto* polling = chart.parts.find<Polling>()) polling->end();
  if (auto* deferred = chart.parts.find<DeferredEvents>()) deferred->clear();
}

/// Drops what is left of the chart's last run. False if it cannot run again.
SCENEFLOW_NOINLINE bool clear(Chart& chart, bool keeps_variables) noexcept {
  chart.report_unobserved_outcome();
  if (!chart.is_inner) chart.scheduler.report_unobserved_faults();
  if (chart.scheduler.dead() || (chart.is_inner && chart.phase == Chart::Phase::over)) return false;
  chart.free_below(chart.root);
  chart.previous = nullptr;
  chart.set_outcome(nullptr);
  chart.parts.remove<Histories>(chart.pool());
  chart.parts.remove<DeepStacks>(chart.pool());
  if (!keeps_variables) chart.parts.remove<Variables>(chart.pool());
  return true;
}

}  // namespace

bool reset(Chart& chart, bool keeps_variables) noexcept {
  SCENEFLOW_ASSERT(!chart.running() && chart.scheduler.in_step(), "a chart starts inside a step");
  if (chart.phase != Chart::Phase::idle && !clear(chart, keeps_variables)) return false;
  chart.root = Activation{chart.table()[root_state], nullptr};
  chart.phase = Chart::Phase::running;
  if (auto* mailbox = chart.parts.find<MailboxPart>()) mailbox->slot->update();
  return true;
}

void start(Chart& chart, std::span<const StateId> targets, bool keeps_variables) {
  const OwnerExecution execution{chart};
  if (!reset(chart, keeps_variables)) return;
  if (chart.definition()->model.rests_after_start && !chart.is_inner) [[unlikely]] {
    chart.part<FirstStimulus>().number = chart.scheduler.stimulus();
  }
  Microstep{chart}.start(chart, targets, has_flow(chart));
}

bool must_rest_first(Chart& chart) noexcept {
  const auto* first = chart.parts.find<FirstStimulus>();
  return first != nullptr && first->number == chart.scheduler.stimulus();
}

void go_to(Chart& chart, const CompiledState& target, CommandNode* substitute) {
  const std::span<const StateId> targets{&target.id, 1};
  if (substitute != nullptr) Instrumentation::of(chart).substitute(chart, substitute, &target);
  const Rollback take_back{[&] {
    if (substitute != nullptr) Instrumentation::of(chart).substitute(chart, nullptr, nullptr);
  }};
  if (can_start(chart)) return start(chart, targets);
  if (!chart.running()) return;
  const OwnerExecution execution{chart};
  Modal::close_around(chart, target);
  if (!chart.running()) return;
  const CompiledState* around = target.parent;
  while (chart.find(*around) == nullptr) around = around->parent;

  const Route route = route_to(reach_of(*around, targets, false), targets);
  Activation& domain = *chart.find(*route.reach.domain);
  Plan plan{nullptr,  &route, chart.find(*around), &domain, domain.first_leaf().compiled, Move::to,
            no_state, nullptr};
  for (Activation* state = &domain; state != nullptr; state = state->parent) {
    GracefulExits::cancel(chart, *state);
  }
  if (!chart.running() || !spend_transition(chart, *plan.from)) return;
  if (&domain == &chart.root) chart.phase = Chart::Phase::running;
  for_each_chart(chart, [](Chart& each) { Polling::ask_afresh(each); });
  if (!chart.root.compiled->rules(Topic::eventless).empty()) chart.part<Polling>().begin();
  Microstep{chart}.fire_and_tell({&plan, 1});
}

void end_chart(Chart& chart, const Outcome* outcome) noexcept {
  if (chart.phase == Chart::Phase::idle || chart.phase == Chart::Phase::over) return;
  leave_all(chart, outcome);
  if (chart.phase == Chart::Phase::over) return;  // it was destroyed meanwhile, which did the rest
  chart.phase = Chart::Phase::over;
  if (auto* mailbox = chart.parts.find<MailboxPart>()) mailbox->slot->update();
  chart.tell_monitors(Interest::life, [&](Monitor& each) { each.on_finished(chart); });
  if (auto* watchers = chart.parts.find<EndWatchers>()) watchers->complete_if_due();
  chart.on_finished();
}

void start_over(Chart& chart, FunctionRef<void()> rebuild) {
  std::optional<Outcome> fault;
  if (chart.running()) {
    leave_all(chart, nullptr);
    if (chart.scheduler.dead()) return;
    if (chart.status() == RunStatus::faulted) fault = *chart.outcome();
    chart.observe_outcome();
    chart.set_outcome(nullptr);
  }
  const Rollback raise_fault{[&] {
    if (fault) chart.queue_outcome(chart.root, std::move(*fault), true);
  }};
  if (!chart.scheduler.dead()) rebuild();
}

}  // namespace sceneflow::detail

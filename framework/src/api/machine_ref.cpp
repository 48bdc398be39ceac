#include <cmath>

#include <sceneflow/detail/refuse.hpp>
#include <sceneflow/machine_ref.hpp>

#include "machine/dispatch.hpp"
#include "machine/end_watchers.hpp"
#include "machine/life_cycle.hpp"
#include "machine/machine.hpp"
#include "machine/mail_slot.hpp"
#include "machine/paths.hpp"
#include "machine/replaced_flows.hpp"
#include "machine/state_node.hpp"
#include "steps/skip.hpp"

namespace sceneflow {

using detail::Chart;
using detail::chart_of;
using detail::LoopCore;
using detail::Retained;
using detail::Scheduler;
using detail::TeardownLock;

namespace {

const detail::CompiledState* find_state(const Chart& chart, std::string_view name) {
  const detail::StateId id = chart.definition()->index.find(name);
  return id != detail::no_state ? &chart.table()[id] : nullptr;
}

[[noreturn]] void refuse_state(const char* call, const Chart& chart, std::string_view name) {
  detail::refuse(std::string{call} + ": " + chart.definition()->index.unknown(name));
}

/// For a name that is no state of the flow itself. A machine without a flow has no wrong names.
detail::StatePlace inner_state_asked_of(const char* call, Chart& chart, std::string_view path) {
  if (!has_flow(chart)) return {};
  const Result<detail::StatePlace> found = locate_state(chart, path);
  if (!found) detail::refuse(std::string{call} + ": " + found.problems().front().message);
  return found.value();
}

/// Stops a paused machine that is at rest. That is done before `enqueue` returns, so the call can
/// lie on the stack, and stopping needs no memory.
void stop_paused(Chart& chart) {
  struct Stop final : detail::QueuedCall {
    explicit Stop(Chart& stopped) noexcept : chart(stopped) { overtakes_pause = true; }
    void run() override { end_chart(chart, nullptr); }
    void destroy(detail::Pool& /*pool*/) noexcept override { is_done = true; }
    Chart& chart;
    bool is_done = false;
  } stop{chart};
  chart.scheduler.enqueue(stop);
  SCENEFLOW_ASSERT(stop.is_done, "a stop overtakes a pause");
}

}  // namespace

LoopCore& detail::loop_of(const MachineRef& machine) { return chart_of(machine).scheduler.loop; }

void detail::watch_end(const MachineRef& machine, std::shared_ptr<EndWatcher> watcher) {
  chart_of(machine).part<EndWatchers>().add(std::move(watcher));
}

MachineRef::MachineRef(detail::Host& host) noexcept : impl_(&host) { host.retain(); }

MachineRef::MachineRef(const MachineRef& other) noexcept : impl_(other.impl_) {
  if (impl_ == nullptr) return;
  const TeardownLock lock{impl_->scheduler.loop};
  impl_->retain();
}

MachineRef::~MachineRef() {
  if (impl_ == nullptr) return;
  const TeardownLock lock{impl_->scheduler.loop};
  impl_->release();
}

void MachineRef::start() const {
  Chart& chart = chart_of(*this);
  if (chart.scheduler.dead()) return;
  chart.scheduler.call([flow = Retained<Chart>{chart}] {
    if (can_start(*flow)) detail::start(*flow);
  });
}

void MachineRef::stop() const {
  Chart& chart = chart_of(*this);
  Scheduler& scheduler = chart.scheduler;
  if (scheduler.dead()) return;
  auto end = [flow = Retained<Chart>{chart}] {
    const detail::OwnerExecution execution{*flow};
    end_chart(*flow, nullptr);
  };
  if (scheduler.accepts_now()) return scheduler.call(std::move(end));
  const Retained<Chart> alive{chart};
  if (!chart.is_inner && !scheduler.in_step() && scheduler.loop.depth() < LoopCore::deepest_call) {
    return stop_paused(chart);
  }
  const auto enqueue = [&] {
    detail::QueuedCall& call = make_call(chart.pool(), std::move(end));
    call.overtakes_pause = !chart.is_inner;
    scheduler.enqueue(call);
  };
  if (!detail::try_allocating(enqueue)) scheduler.on_out_of_memory();  // which ends it too
}

void MachineRef::apply_state(std::string_view name) const {
  Chart& chart = chart_of(*this);
  if (!has_flow()) {
    detail::refuse("apply_state: this machine has no flow; use apply_state<Command>()");
  }
  if (find_state(chart, name) == nullptr) refuse_state("apply_state", chart, name);
  if (chart.scheduler.dead()) return;
  // By name, since a reload may come first.
  chart.scheduler.call([flow = Retained<Chart>{chart}, target = detail::EventName{name}] {
    if (const detail::CompiledState* state = find_state(*flow, target.view())) go_to(*flow, *state);
  });
}

detail::Skip MachineRef::skip(std::string_view name) const {
  Chart& chart = chart_of(*this);
  if (find_state(chart, name) == nullptr) inner_state_asked_of("skip", chart, name);
  // By name, since a reload may come first.
  return skip_command(chart.scheduler, [flow = *this, state = std::string{name}] {
    detail::CommandNode* found = nullptr;
    for_each_activation(chart_of(flow).root, [&](const detail::Activation& each) {
      if (each.parent != nullptr && each.compiled->name == state) found = own_command_of(each);
    });
    if (found != nullptr || state.find('/') == std::string::npos) return found;
    const Result<detail::StatePlace> inner = locate_state(chart_of(flow), state);
    return inner && inner.value().activation ? own_command_of(*inner.value().activation) : nullptr;
  });
}

Delivery MachineRef::send_event(const Event& event) const {
  return detail::send_event(chart_of(*this), event);
}

Delivery MachineRef::give_event(Event&& event) const {
  return detail::give_event(chart_of(*this), std::move(event));
}

Mailbox MachineRef::mailbox() const {
  Chart& chart = chart_of(*this);
  if (!chart.running() && !can_start(chart)) return {};
  const Scheduler::Step step{chart.scheduler};
  return chart.part<detail::MailboxPart>().slot->add_sender();
}

bool MachineRef::is_in(std::string_view name) const {
  Chart& chart = chart_of(*this);
  const detail::CompiledState* state = find_state(chart, name);
  if (state == nullptr) return inner_state_asked_of("is_in", chart, name).is_active;
  return chart.find(*state) != nullptr;
}

bool MachineRef::is_suspended(std::string_view name) const {
  Chart& chart = chart_of(*this);
  const detail::CompiledState* asked = find_state(chart, name);
  if (asked == nullptr) {
    const detail::StatePlace inner = inner_state_asked_of("is_suspended", chart, name);
    return inner.activation != nullptr && !inner.is_active;
  }
  bool found = false;
  for_each_activation(chart.root, [&](const detail::Activation& state) {
    found = found || (state.compiled == asked && state.is_dormant() && !state.left);
  });
  return found;
}

std::vector<std::string_view> MachineRef::active() const {
  std::vector<std::string_view> names;
  const Chart& chart = chart_of(*this);
  for_each_active(chart.root, [&](const detail::Activation& state) {
    // In the middle of a transition, an activation may be waiting for the state that replaces it.
    const auto is_active = [&](const detail::Activation& each) {
      return !each.is_dormant() && !(each.left && chart.running());
    };
    if (state.parent == nullptr || !is_active(state)) return;
    const detail::Activation* child = state.child;
    while (child != nullptr && child->under_modal && state.has_regions()) child = child->next;
    if (child == nullptr || !is_active(*child)) names.push_back(state.compiled->name);
  });
  return names;
}

std::string_view MachineRef::previous() const {
  const detail::CompiledState* state = chart_of(*this).previous;
  return state != nullptr ? state->name : std::string_view{};
}

RunStatus MachineRef::status() const {
  const Chart& chart = chart_of(*this);
  chart.observe_outcome();
  return chart.status();
}

bool MachineRef::finished() const { return chart_of(*this).phase == Chart::Phase::over; }

const Outcome* MachineRef::outcome() const {
  const Chart& chart = chart_of(*this);
  chart.observe_outcome();
  return chart.outcome();
}

Duration MachineRef::now() const {
  const Scheduler& scheduler = chart_of(*this).scheduler;
  scheduler.loop.look_at_clock();
  return scheduler.now();
}

void MachineRef::set_time_scale(double scale) const {
  if (!std::isfinite(scale) || scale < 0) {
    detail::refuse("set_time_scale: the scale must be zero or more and finite, but it is " +
                   std::to_string(scale));
  }
  Scheduler& scheduler = chart_of(*this).scheduler;
  if (scheduler.dead()) return;
  const Scheduler::Step step{scheduler};
  scheduler.set_clock(scheduler.now(), scale);
  scheduler.set_quiet(true);
}

double MachineRef::time_scale() const { return chart_of(*this).scheduler.time_scale(); }

PauseToken MachineRef::pause() const {
  Chart& chart = chart_of(*this);
  return chart.scheduler.dead() ? PauseToken{} : PauseToken{chart};
}

void MachineRef::freeze(detail::AnyDuration length) const {
  if (length.value() < Duration::zero()) detail::refuse("freeze: the length must be zero or more");
  Scheduler& scheduler = chart_of(*this).scheduler;
  if (!scheduler.dead()) scheduler.freeze(length.value());
}

bool MachineRef::paused() const { return chart_of(*this).scheduler.wants_pause(); }

PauseToken::PauseToken(detail::Host& host) : host_(&host) {
  Retained<detail::Host> alive{host};  // the pause may destroy the machine
  host.scheduler.add_pause();
  host.retain();
}

PauseToken::~PauseToken() {
  if (host_ == nullptr) return;
  if (!host_->scheduler.dead()) host_->scheduler.remove_pause();
  const TeardownLock lock{host_->scheduler.loop};
  host_->release();
}

}  // namespace sceneflow

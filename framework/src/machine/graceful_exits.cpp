#include "machine/graceful_exits.hpp"

namespace sceneflow::detail {

Cause GracefulExit::cause() const noexcept {
  Cause cause;
  if (event) Access::impl(cause).event = &*event;
  if (outcome) Access::impl(cause).outcome = &*outcome;
  return cause;
}

void GracefulExits::begin(const Plan& plan, const Cause& cause, const Resumption* resumption) {
  SCENEFLOW_ASSERT(plan.rule->graceful, "the transition has a via");
  Activation& source = *plan.source;
  cancel(chart_, source);
  if (!chart_.running()) return;
  chart_.node_of(source).start_command(*add(plan, cause).via(), CommandSlot::via, resumption);
}

GracefulExit& GracefulExits::add(const Plan& plan, const Cause& cause) {
  GracefulExit exit{plan, {}, {}};
  if (cause.event() != nullptr) exit.event = *cause.event();
  if (const Outcome* outcome = cause.outcome()) {
    // A success that a transition moves for is the engine's own, and goes nowhere else.
    const bool is_spare = outcome->ok() && plan.move != Move::stay;
    exit.outcome = is_spare ? std::move(const_cast<Outcome&>(*outcome)) : Outcome{*outcome};
  }
  GracefulExit& added = exits_.emplace(plan.source, std::move(exit)).first->second;
  plan.source->exiting_gracefully = plan.source->needs_leaving = true;
  return added;
}

void GracefulExits::make_due(GracefulExit& exit) noexcept {
  if (std::exchange(exit.is_due, true)) return;
  chart_.add_internal_event(InternalEvent::Kind::graceful_exit, exit.plan.source, success());
}

const GracefulExit* GracefulExits::find(const Activation& state) const noexcept {
  const auto found = exits_.find(&state);
  return found != exits_.end() ? &found->second : nullptr;
}

bool GracefulExits::absorbs(const Plan& plan) const noexcept {
  const Reach& reach = plan.route->reach;
  for (const Activation* source = plan.source; source != nullptr; source = source->parent) {
    if (!source->exiting_gracefully) continue;
    if (plan.source == source && plan.rule->graceful) return true;
    if (reach.covers(source->compiled->id)) return true;
    // One whose target is inside its source leaves only what is in there.
    const Reach& pending = find(*source)->plan.route->reach;
    if (pending.domain != nullptr && !pending.covers(source->compiled->id) &&
        reach.covers(pending.first) && reach.covers(pending.end - 1)) {
      return true;
    }
  }
  return has_exit_progress_ && yields_to_exit_via(plan);
}

GracefulExit GracefulExits::take(Activation& state) {
  SCENEFLOW_ASSERT(state.exiting_gracefully, "the state has a graceful exit under way");
  GracefulExit exit = std::move(exits_.find(&state)->second);
  cancel(chart_, state);
  return exit;
}

void GracefulExits::cancel(Chart& chart, Activation& state) noexcept {
  if (!state.exiting_gracefully) return;
  state.exiting_gracefully = false;
  GracefulExits& exits = *chart.parts.find<GracefulExits>();
  exits.exits_.erase(&state);
  exits.review();
  const auto is_its_end = [&](const InternalEvent& event) {
    return event.state == &state && event.kind == InternalEvent::Kind::graceful_exit;
  };
  InternalEvent* ended =
      state.internal_events > 0 ? chart.internal_events.take(is_its_end) : nullptr;
  if (ended != nullptr) chart.pool().destroy(*ended);
  if (CommandNode* command = state.node ? state.node->command(CommandSlot::via) : nullptr) {
    command->terminate();
  }
}

void GracefulExits::on_via_ended(Chart& chart, Activation& state, CommandNode& command) noexcept {
  if (command.status() == RunStatus::succeeded) {
    GracefulExits& exits = *chart.parts.find<GracefulExits>();
    if (state.exiting_gracefully) exits.make_due(exits.exits_.find(&state)->second);
    return;
  }
  cancel(chart, state);
  if (command.status() == RunStatus::faulted) {
    chart.queue_outcome(state, std::move(command.outcome()), false);
  }
}

}  // namespace sceneflow::detail

#include "machine/state_node.hpp"

#include <algorithm>
#include <string>

#include "command/rivals.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/routing.hpp"
#include "machine/spare_event.hpp"
#include "machine/suspensions.hpp"
#include "machine/variable_delays.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail {
namespace {

// Resources under types of their own, which `find<T>()` in a command cannot name.
struct EnteringEvent {
  Event event;
};
struct EnteringOutcome {
  Outcome outcome;
};
struct KeptProgress {
  CommandSlot slot;  // a rebuilt one
  SharedProgress progress;
};

KeptProgress* find_progress(const StateNode& node, CommandSlot slot) noexcept {
  return static_cast<KeptProgress*>(node.find(type_id<KeptProgress>, [&](void* kept) {
    return static_cast<KeptProgress*>(kept)->slot == rebuilt(slot);
  }));
}

}  // namespace

struct StateNode::Resumed {
  Handle command;  // keeps its address from being used again
  std::string saved;
  const FunctionRef<void(Chart&)>* start_inner_flow;
};

void StateNode::keep_event(Cause& cause, bool is_last) {
  const Event*& event = Access::impl(cause).event;
  SpareEvent* spare = is_last ? SpareEvent::find(chart_of(*this), *event) : nullptr;
  if (spare == nullptr) {
    keep<EnteringEvent>(*event);
    return;
  }
  event = &keep<EnteringEvent>(spare->release()).event;
  spare->follow(*event);
}

void StateNode::keep_outcome(Cause& cause, bool is_last) {
  const Outcome*& outcome = Access::impl(cause).outcome;
  if (!is_last) {
    keep<EnteringOutcome>(*outcome);
    return;
  }
  // An outcome that is being routed belongs to the engine, which has no further use for it.
  outcome = &keep<EnteringOutcome>(std::move(const_cast<Outcome&>(*outcome))).outcome;
}

StateNode::Resumed* StateNode::keep_resumed(CommandNode& command, const Resumption& resumption) {
  if (resumption.saved.empty() && resumption.start_inner_flow == nullptr) return nullptr;
  keep<Resumed>(Access::make<Handle>(command), std::string{resumption.saved},
                resumption.start_inner_flow);
  return find_resumed(command);
}

StateNode::Resumed* StateNode::find_resumed(const CommandNode& command) const noexcept {
  return static_cast<Resumed*>(find(type_id<Resumed>, [&](void* kept) {
    return Access::impl(static_cast<Resumed*>(kept)->command) == &command;
  }));
}

Cause StateNode::entry_cause() const noexcept {
  Cause cause;
  auto& parts = Access::impl(cause);
  if (from_ != nullptr) parts.from = from_->name;
  if (after_plain_success_) parts.outcome = &plain_success();
  if (blank_event_ != nullptr) parts.event = &blank_event_->stand_in();
  if (const auto* kept = find<EnteringEvent>()) parts.event = &kept->event;
  if (const auto* kept = find<EnteringOutcome>()) parts.outcome = &kept->outcome;
  parts.is_taken = &is_cause_taken_;
  return cause;
}

Cause StateNode::cause(const CommandNode& command) const noexcept {
  Cause cause = entry_cause();
  if (const Resumed* resumed = find_resumed(command)) Access::impl(cause).saved = resumed->saved;
  return cause;
}

void StateNode::keep_progress(CommandSlot slot, const SharedProgress& progress) noexcept {
  if (ending()) return;
  if (KeptProgress* earlier = find_progress(*this, slot)) {
    earlier->progress = progress;
  } else if (!try_allocating([&] { keep<KeptProgress>(rebuilt(slot), progress); })) {
    scheduler().on_out_of_memory();
  }
}

const Progress* StateNode::kept_progress(CommandSlot slot) const noexcept {
  const KeptProgress* kept = find_progress(*this, slot);
  return kept != nullptr ? kept->progress.get() : nullptr;
}

void StateNode::start_timers(Duration elapsed, std::size_t passed) noexcept {
  if (state_->compiled->has_variable_delays) return start_variable_timers(elapsed);
  end_wait();
  set_age(elapsed);
  next_timer_ = static_cast<std::uint32_t>(passed);
  if (order == 0) order = scheduler().loop.next_order();
  arm();
}

void StateNode::start_variable_timers(Duration elapsed) noexcept {
  if (!try_allocating([&] { resume_timers(elapsed, std::nullopt, {}); })) {
    scheduler().on_out_of_memory();
  }
}

void StateNode::resume_timers(Duration elapsed, std::optional<Duration> passed,
                              std::span<const SavedVariable> delays) {
  const auto count_passed = [&](const auto& timers) {
    return static_cast<std::uint32_t>(std::ranges::count_if(
        timers, [&](const auto& timer) { return passed && timer.delay <= *passed; }));
  };
  const CompiledState& compiled = *state_->compiled;
  if (!compiled.has_variable_delays) {
    return start_timers(elapsed, count_passed(compiled.rules(Topic::after)));
  }
  if (find<VariableDelays>() == nullptr) keep<VariableDelays>();
  VariableDelays& own = *find<VariableDelays>();
  own.read(chart_of(*this), compiled, delays);
  end_wait();
  set_age(elapsed);
  next_timer_ = count_passed(own.timers());
  if (order == 0) order = scheduler().loop.next_order();
  if (next_timer_ < own.timers().size()) wait_until_age(own.timers()[next_timer_].delay);
}

std::optional<Duration> StateNode::longest_delay_passed() const noexcept {
  const CompiledState& compiled = *state_->compiled;
  if (next_timer_ == 0) return std::nullopt;
  return compiled.has_variable_delays ? find<VariableDelays>()->timers()[next_timer_ - 1].delay
                                      : compiled.rules(Topic::after)[next_timer_ - 1].delay;
}

std::vector<SavedVariable> StateNode::variable_delays() const {
  if (!state_->compiled->has_variable_delays) return {};
  return find<VariableDelays>()->save();
}

void StateNode::take_variable_timer() noexcept {
  const auto timers = find<VariableDelays>()->timers().subspan(next_timer_++);
  if (timers.size() > 1) wait_until_age(timers[1].delay);
  route_timeout(chart_of(*this), *state_, timers.front().rules);  // may free this node
}

void StateNode::arm() noexcept {
  const std::span<const Rule> rules = state_->compiled->rules(Topic::after);
  if (next_timer_ < rules.size()) wait_until_age(rules[next_timer_].delay);
}

void StateNode::ring() noexcept {
  Chart& chart = chart_of(*this);
  chart.scheduler.run_step([&] {
    note_deadline();
    if (wait() == Wait::timer && (chart.has_eventless || chart.scheduler.may_have_ended_waits()) &&
        !let_rivals_go_first([this] { return ask_rivals(); })) {
      return;
    }
    chart.note_activity(Scheduler::StepKind::other);
    end_wait();
    if (state_->compiled->has_variable_delays) return take_variable_timer();
    const std::span<const Rule> rules = state_->compiled->rules(Topic::after).subspan(next_timer_);
    SCENEFLOW_ASSERT(!rules.empty(), "a state's timer rings for one of its rules");
    std::uint32_t due = 1;
    while (due < rules.size() && rules[due].delay == rules.front().delay) ++due;
    next_timer_ += due;
    arm();
    route_timeout(chart, *state_, rules.first(due));  // may free this node
  });
}

/// The rivals of an `after` are the flow's `when` rules, its mail, and what the state's commands
/// wait for.
bool StateNode::ask_rivals() noexcept {
  Chart& chart = chart_of(*this);
  bool may_have_work = chart.has_eventless;
  if (may_have_work) chart.request_work();
  if (!chart.scheduler.may_have_ended_waits()) return may_have_work;
  if (chart.scheduler.loop.inbox()->has_mail()) {
    chart.scheduler.fetch_mail();
    may_have_work = true;
  }
  for_each_active(*state_, [&](const Activation& state) {
    if (state.node != nullptr && ask_again(*state.node)) may_have_work = true;
  });
  return may_have_work;
}

void StateNode::start_command(const CommandSpec& spec, CommandSlot slot) {
  if (spec.remake || paused()) return start_command(spec, slot, nullptr);
  const Pin pin{*this};  // the constructor may destroy the machine
  create_command(host(), spec).start_at_once(*this, Role::top, static_cast<std::uint32_t>(slot));
}

void StateNode::start_command(const CommandSpec& spec, CommandSlot slot,
                              const Resumption* resumption) {
  if (spec.remake) return start_with_values(spec, slot, resumption);
  const Pin pin{*this};
  CommandNode& command = create_command(host(), spec);
  Rollback terminate{[&] { command.terminate(); }};
  if (ending()) return;
  Resumed* resumed = resumption != nullptr ? keep_resumed(command, *resumption) : nullptr;
  terminate.dismiss();
  const auto position = static_cast<std::uint32_t>(slot);
  if (paused() && runs_while_dormant(*state_, slot)) [[unlikely]] {
    command.start_with_pauses(chart_of(*this).pause_count(), *this, Role::top, position);
  } else {
    command.start(*this, Role::top, position);
  }
  if (resumed != nullptr) resumed->start_inner_flow = nullptr;
}

/// A command may refer to its args, so the state keeps them.
const CommandSpec* StateNode::with_values(const CommandSpec& spec) {
  if (!spec.remake) return &spec;
  const std::optional<Args> args = detail::with_values(chart_of(*this), spec.args);
  if (!args) return nullptr;
  keep<CommandSpec>(spec.remake(*args));
  CommandSpec& made = *find<CommandSpec>();
  made.name = spec.name;
  return &made;
}

void StateNode::start_with_values(const CommandSpec& spec, CommandSlot slot,
                                  const Resumption* resumption) {
  const CommandSpec* made = with_values(spec);
  made != nullptr ? start_command(*made, slot, resumption) : fail(expansion_fault());
}

const FunctionRef<void(Chart&)>* StateNode::take_inner_start(const CommandNode& command) noexcept {
  Resumed* resumed = find_resumed(command);
  return resumed != nullptr ? std::exchange(resumed->start_inner_flow, nullptr) : nullptr;
}

CommandNode* StateNode::command(CommandSlot slot) const noexcept {
  for (Node* child = youngest_child(); child != nullptr; child = child->older_sibling()) {
    if (!child->is_command() || child->ending()) continue;
    CommandNode& found = child->as_command();
    if (found.role() == Role::top && CommandSlot{found.position()} == slot) return &found;
  }
  return nullptr;
}

void StateNode::stop_with_children() noexcept { stop_as(*this); }

void StateNode::fail(Outcome&& fault) noexcept {
  if (state_ == nullptr) return scheduler().loop.report_unobserved(fault);
  chart_of(*this).queue_outcome(*state_, std::move(fault), ending());
}

bool StateNode::keeps_events_from(const Node& child) const noexcept {
  return state_ != nullptr && state_->is_covered() &&
         (exit_progress != ExitProgress::running_anyway ||
          &child != command(CommandSlot::exit_via));
}

void StateNode::on_child_ended(CommandNode& child) noexcept {
  if (child.role() != Role::top) return;
  if (CommandSlot{child.position()} != CommandSlot::own) return on_side_command_ended(child);
  if (child.status() == RunStatus::terminated) return;
  chart_of(*this).queue_outcome(*state_, std::move(child.outcome()), false);
}

void StateNode::on_side_command_ended(CommandNode& command) noexcept {
  Chart& chart = chart_of(*this);
  const CommandSlot slot{command.position()};
  if (slot == CommandSlot::via) return GracefulExits::on_via_ended(chart, *state_, command);
  if (slot == CommandSlot::exit_via) {
    return chart.parts.find<GracefulExits>()->on_exit_via_ended(*state_, command);
  }
  if (command.status() == RunStatus::terminated) return;
  if (slot == rebuilt(slot)) {
    // Its outcome has been routed before. A fault is news only if the state had succeeded.
    if (command.outcome().ok()) return;
    if (!state_->succeeded) return command.report_fault();
  }
  if (!command.outcome().ok()) {
    return chart.queue_outcome(*state_, std::move(command.outcome()), false);
  }
  const std::size_t index = command.position() - static_cast<std::size_t>(with_slot(0));
  const std::string& event = state_->compiled->model->with[index].success_event;
  if (!event.empty() && chart.running() && !try_allocating([&] { chart.raise(event); })) {
    scheduler().on_out_of_memory();
  }
}

void StateNode::dispose() noexcept {
  Host& flow = host();
  dispose_of(*this);
  flow.release();
}

}  // namespace sceneflow::detail

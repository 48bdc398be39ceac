#include "introspect/machine_view.hpp"

#include "command/async_result.hpp"
#include "machine/graceful_exits.hpp"
#include "machine/inner_flows.hpp"
#include "machine/instrumentation.hpp"
#include "machine/machine.hpp"
#include "machine/replaced_flows.hpp"
#include "machine/state_node.hpp"
#include "steps/journal.hpp"

namespace sceneflow::detail {
namespace {

WaitKind wait_kind_of(AsyncKind kind) {
  switch (kind) {
    case AsyncKind::completion:
      return WaitKind::completion;
    case AsyncKind::signal:
      return WaitKind::signal;
    case AsyncKind::offload:
      return WaitKind::offload;
    case AsyncKind::operation:
      break;
  }
  return WaitKind::io;
}

WaitView wait_of(const CommandNode& command) {
  if (command.woken()) return {WaitKind::turn};
  switch (command.wait()) {
    case Wait::timer:
    case Wait::unscaled_timer:
      return {.kind = WaitKind::timer, .time_left = command.time_left()};
    case Wait::frame:
    case Wait::condition:
      return {command.role() == Role::callback ? WaitKind::each_frame : WaitKind::next_frame};
    case Wait::event:
      return {.kind = WaitKind::event, .event = *command.awaited_event()};
    case Wait::command:
      return {.kind = WaitKind::command, .command = command.awaited_command().name()};
    case Wait::result:
      return {wait_kind_of(command.awaited_result().kind)};
    case Wait::skip:
      return {WaitKind::skip};
    case Wait::frame_end:
    case Wait::drain:
    case Wait::nothing:
    case Wait::branches:
    case Wait::forever:
      break;
  }
  return {};
}

std::string_view open_step_of(const CommandNode& command) {
  const Journal* journal = Journal::find(command);
  if (journal == nullptr || journal->open_step == nullptr) return {};
  for (const auto& [name, series] : journal->progress().steps.all()) {
    if (series == journal->open_step) return name;
  }
  return {};
}

void fill_view(const Chart& chart, bool is_suspended, FlowView& view);

/// The caller has set `view.deaf`.
void fill_view(Node& node, CommandView& view) {
  view.suspended = node.suspended();
  node.for_each_child([&](Node& child) {
    if (const Host* inner = child.inner_host()) {
      const auto& chart = static_cast<const Chart&>(*inner);
      FlowView& flow = view.inner_flow.emplace_back();
      flow.deaf = view.deaf || chart.is_spawned();
      fill_view(chart, child.suspended(), flow);
    } else {
      CommandView& below = view.children.emplace_back();
      below.deaf = view.deaf;
      fill_view(child, below);
    }
  });
  if (!node.is_command()) {  // such as a delayed send, or the calls of `on_update`
    if (node.wait() == Wait::frame) view.wait = {WaitKind::each_frame};
    if (node.wait() == Wait::timer) view.wait = {WaitKind::timer, node.time_left()};
    return;
  }
  CommandNode& command = node.as_command();
  view.wait = wait_of(command);
  view.modal = is_modal(command);
  view.step = open_step_of(command);
  if (command.hidden()) return;
  view.node = &command;
  view.type = command.type();
  view.name = command.name();
  view.age = command.age();
  view.running = command.status() == RunStatus::running;
}

CommandSlot deciding_slot(const Activation& state) {
  for (const CommandSlot slot : {CommandSlot::via, CommandSlot::exit_via}) {
    if (state.node != nullptr && state.node->command(slot) != nullptr) return slot;
  }
  return CommandSlot::own;
}

/// A flow that is being looked at.
struct Surroundings {
  const Chart& chart;
  const FlowView& view;
  bool is_suspended;  // with its owner
};

void fill_view(const Activation& state, const Surroundings& flow, StateView& view) {
  view.state = state.compiled;
  view.suspended = flow.is_suspended || state.is_dormant();
  view.under_modal = state.under_modal;
  view.covered = view.suspended && !flow.is_suspended && !state.under_modal && !state.is_frozen();
  view.succeeded = state.succeeded;
  view.exiting = state.exiting_gracefully;
  if (const auto* exits = view.exiting ? flow.chart.parts.find<GracefulExits>() : nullptr) {
    const GracefulExit* exit = exits->find(state);
    if (exit != nullptr && exit->plan.rule != nullptr) view.waiting = exit->plan.rule->transition;
  }
  if (const StateNode* node = flow.view.running ? state.node : nullptr) {
    if (node->wait() == Wait::timer) view.next_timer = node->time_left();
    const CommandSlot deciding = deciding_slot(state);
    node->for_each_child([&](Node& child) {
      CommandView& command = view.commands.emplace_back();
      command.deaf = flow.view.deaf || Scope::is_deaf(child);
      fill_view(child, command);
      command.decides_state = !command.is_helper() && command.node->role() == Role::top &&
                              CommandSlot{command.node->position()} == deciding;
    });
  }
  for (const Activation* child = state.child; child != nullptr; child = child->next) {
    fill_view(*child, flow, view.children.emplace_back());
  }
}

/// The caller has set `view.deaf`.
void fill_view(const Chart& chart, bool is_suspended, FlowView& view) {
  view.definition = chart.definition().get();
  view.running = chart.running();
  view.spawned = chart.is_spawned();
  fill_view(chart.root, {chart, view, is_suspended}, view.root);
}

std::pair<Chart*, Activation*> find_active(Chart& chart, std::string_view name) {
  if (!chart.running()) return {};
  if (const StateId id = chart.definition()->index.find(name); id != no_state) {
    if (Activation* state = chart.find(chart.table()[id])) return {&chart, state};
  }
  if (const auto* flows = chart.parts.find<InnerFlows>()) {
    for (Chart& inner : flows->all()) {
      if (inner.owner()->suspended()) continue;
      if (const auto found = find_active(inner, name); found.first != nullptr) return found;
    }
  }
  return {};
}

}  // namespace

FlowView inspect(const MachineRef& machine) {
  FlowView view;
  fill_view(chart_of(machine), false, view);
  return view;
}

CommandView inspect(CommandNode& command) {
  CommandView view;
  fill_view(command, view);
  return view;
}

const Definition& running_definition(const MachineRef& machine) {
  return running_definition(chart_of(machine));
}

bool is_unstarted(const MachineRef& machine) {
  const Chart& chart = chart_of(machine);
  return !chart.is_inner && chart.phase == Chart::Phase::idle;
}

bool is_in_step(const MachineRef& machine) { return chart_of(machine).scheduler.in_step(); }

bool is_held_by_a_token(const MachineRef& machine) {
  const Scheduler& scheduler = chart_of(machine).scheduler;
  return scheduler.paused() && scheduler.freeze_left() == Duration::zero();
}

bool has_named_states(const MachineRef& machine) { return has_flow(chart_of(machine)); }

std::size_t queue_length(const MachineRef& machine) {
  std::size_t length = 0;
  if (const CallQueue* queue = chart_of(machine).scheduler.queue()) {
    queue->for_each([&length](const QueuedCall& /*call*/) { ++length; });
  }
  return length;
}

Random& generator_of(const MachineRef& machine) { return chart_of(machine).scheduler.random; }

const Definition& running_definition(const Chart& flow) { return *flow.definition(); }
bool is_inner(const Chart& flow) { return flow.is_inner; }

bool is_spawned(const Chart& flow) { return flow.is_spawned(); }
const SharedDefinition& shared_definition(const Chart& flow) { return flow.definition(); }

bool is_whole(const Chart& flow) {
  bool whole = true;
  for_each_active(flow.root, [&](const Activation& state) {
    const bool has_child = state.child != nullptr && !state.child->suspended;
    whole =
        whole && !state.left && (has_child || state.compiled->shape == CompiledState::Shape::leaf);
  });
  return whole;
}

const CommandNode* owner_of(const Chart& flow) {
  return flow.owner() != nullptr ? &flow.owner()->parent()->as_command() : nullptr;
}

std::size_t nesting_of(const Chart& flow) {
  const Node* owner = flow.owner();
  return owner != nullptr ? 1 + nesting_of(chart_of(*owner)) : 0;
}

RunStatus status_of(const Chart& flow) { return flow.status(); }

const Chart& flow_of(const CommandNode& command) { return chart_of(command); }

const CompiledState& state_of(const CommandNode& command) {
  const Activation* state =
      static_cast<const StateNode&>(Scope::around(const_cast<CommandNode&>(command))).state();
  return *(state != nullptr ? state : &chart_of(command).root)->compiled;
}

bool is_modal(const CommandNode& command) { return command.role() == Role::modal; }

bool is_own_command(const CommandNode& command) {
  return command.role() == Role::top && CommandSlot{command.position()} == CommandSlot::own;
}

std::string_view name_of(const CommandNode& command) {
  const Node* parent = command.parent();
  if (!command.hidden() || parent == nullptr || !parent->is_command()) {
    return command.name();
  }
  return name_of(parent->as_command());
}

RunStatus status_of(const CommandNode& command) { return command.status(); }
const Outcome& command_outcome(const CommandNode& command) { return command.outcome(); }

const Outcome& observed_outcome(const Handle& command) { return Access::impl(command)->observe(); }

bool needs_frame(const Loop& loop) {
  return core_of(loop).wants_frame() || core_of(loop).inbox()->has_mail();
}

Duration frame_length_of(const Loop& loop) { return core_of(loop).frame_length; }
std::uint64_t stimulus_count(const Loop& loop) { return core_of(loop).stimulus(); }

bool force_outcome(const MachineRef& machine, std::string_view state, Outcome outcome) {
  Chart& chart = chart_of(machine);
  if (find_active(chart, state).first == nullptr) return false;
  chart.scheduler.call([outer = Retained<Chart>{chart}, name = std::string{state},
                        result = std::move(outcome)]() mutable {
    const auto [flow, found] = find_active(*outer, name);
    if (found == nullptr) return;
    const StateNode* node = found->node;
    if (CommandNode* command = node != nullptr ? node->command(deciding_slot(*found)) : nullptr) {
      command->finish(std::move(result));
    } else {
      flow->queue_outcome(*found, std::move(result), false);
    }
  });
  return true;
}

void force_outcome(CommandNode& command, Outcome outcome) {
  command.scheduler().call(
      [handle = Access::make<Handle>(command), result = std::move(outcome)]() mutable {
        CommandNode& node = *Access::impl(handle);
        if (handle.status() == RunStatus::running && !node.ending()) node.finish(std::move(result));
      });
}

void fix_value(const MachineRef& machine, std::string name, double value) {
  Instrumentation::of(chart_of(machine)).fix_value(std::move(name), value);
}

const double* fixed_value(const MachineRef& machine, std::string_view name) {
  return Instrumentation::of(chart_of(machine)).fixed_value(name);
}

void stub_state(const MachineRef& machine, std::string state, CommandSpec command) {
  Instrumentation::of(chart_of(machine)).stub(std::move(state), std::move(command));
}

void stub_type(const MachineRef& machine, const TypeId& type,
               std::function<Task(CommandNode&)> run) {
  Instrumentation::of(chart_of(machine)).stub_type(type, std::move(run));
}

void run_offloads_inline(Loop& loop, Duration delay) {
  core_of(loop).offloads_inline = true;
  core_of(loop).offload_delay = delay;
}

void call_in_step(const MachineRef& machine, FunctionRef<void()> function) {
  Scheduler& scheduler = chart_of(machine).scheduler;
  if (scheduler.dead()) return;
  const Scheduler::Step step{scheduler};
  function();
}

}  // namespace sceneflow::detail

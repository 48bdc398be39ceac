#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <sceneflow/detail/function_ref.hpp>
#include <sceneflow/loop.hpp>
#include <sceneflow/machine_ref.hpp>
#include <sceneflow/random.hpp>

#include "flow/definition.hpp"
#include "loop/alarm.hpp"

// The one way for tools to look into a running machine and to control it. Traces, scripts, the
// explorer, the harness and the inspector use this, and treat charts and nodes as opaque.

namespace sceneflow::detail {

class Chart;
class CommandNode;

enum class WaitKind : unsigned char {
  none,  // or only for its children, or for ever
  timer,
  next_frame,
  each_frame,
  event,
  command,
  completion,
  signal,
  offload,
  io,
  skip,
  turn,  // the wait is over, and the command is queued to resume
};

struct WaitView {
  WaitKind kind = WaitKind::none;
  Duration time_left{};        // timer
  EventPattern event{};        // event
  std::string_view command{};  // command
};

struct FlowView;

/// A command, or a hidden helper of a command or state: a listener, a branch of a race, a delayed
/// send. A helper has only a wait and children.
struct CommandView {
  CommandNode* node = nullptr;
  const CommandType* type = nullptr;  // null for a helper
  std::string_view name{};
  Duration age{};
  bool running = false;        // false for one that has ended in a fault that nobody has seen yet
  bool decides_state = false;  // its state's own command, or its graceful exit while that runs
  bool modal = false;          // it runs on top of its state
  bool suspended = false;      // it is paused by more than a pause of the machine
  bool deaf = false;           // what is sent to the machine does not reach it, even if it goes on
  std::string_view step{};     // that it awaits
  WaitView wait{};
  std::vector<CommandView> children;  // oldest first
  std::vector<FlowView> inner_flow;   // one for a `RunFlow` or a spawned flow, and otherwise none

  [[nodiscard]] bool is_helper() const noexcept { return type == nullptr; }
  [[nodiscard]] bool hears_events() const noexcept { return !suspended && !deaf; }
};

/// An active or suspended state.
struct StateView {
  const CompiledState* state = nullptr;  // the root's name is empty
  bool suspended = false;                // itself, with an ancestor, or with its flow's owner
  bool under_modal = false;              // itself
  bool covered = false;                  // it is suspended, but its commands go on
  bool succeeded = false;
  bool exiting = false;                 // a graceful exit is under way
  const Transition* waiting = nullptr;  // the transition of that exit
  Duration next_timer = never;          // the time left until its next `after`
  std::vector<CommandView> commands;    // oldest first
  std::vector<StateView> children;      // regions in order, or a stack from the top down
};

/// A machine's own flow or an inner one. Once it has ended, it has no commands, and its states are
/// those in which it ended.
struct FlowView {
  const Definition* definition = nullptr;
  bool running = false;
  bool spawned = false;  // itself, and so has a controller and events of its own
  bool deaf = false;     // what is sent to the machine does not reach it
  StateView root{};
};

/// The view is valid until the machine next does anything. See also view_queries.hpp.
SCENEFLOW_API FlowView inspect(const MachineRef& machine);

/// The same of one running command.
SCENEFLOW_API CommandView inspect(CommandNode& command);

// Single facts about a machine.
SCENEFLOW_API const Definition& running_definition(const MachineRef& machine);
/// Whether it is an outermost machine that has never been started.
SCENEFLOW_API bool is_unstarted(const MachineRef& machine);
SCENEFLOW_API bool is_in_step(const MachineRef& machine);
/// Whether it is paused by more than a `freeze`.
SCENEFLOW_API bool is_held_by_a_token(const MachineRef& machine);
/// False for a machine without a flow, whose states cannot be entered by name.
SCENEFLOW_API bool has_named_states(const MachineRef& machine);
/// How many events and calls wait in its queue.
SCENEFLOW_API std::size_t queue_length(const MachineRef& machine);
/// Its random generator, whose state is the seed until the first draw.
SCENEFLOW_API Random& generator_of(const MachineRef& machine);

// Facts about what a `Monitor` is given.
SCENEFLOW_API const Definition& running_definition(const Chart& flow);
SCENEFLOW_API bool is_inner(const Chart& flow);
SCENEFLOW_API bool is_spawned(const Chart& flow);
/// False in the middle of a transition, when an action or observer asks.
SCENEFLOW_API bool is_whole(const Chart& flow);
/// What keeps its definition.
SCENEFLOW_API const SharedDefinition& shared_definition(const Chart& flow);
/// The command that runs an inner flow. Null for the outermost.
SCENEFLOW_API const CommandNode* owner_of(const Chart& flow);
/// How many flows lie around it.
SCENEFLOW_API std::size_t nesting_of(const Chart& flow);
SCENEFLOW_API RunStatus status_of(const Chart& flow);
SCENEFLOW_API const Chart& flow_of(const CommandNode& command);
/// The state that it runs in, in its own flow.
SCENEFLOW_API const CompiledState& state_of(const CommandNode& command);
SCENEFLOW_API bool is_modal(const CommandNode& command);
/// Whether it is the command that its state runs as its own.
SCENEFLOW_API bool is_own_command(const CommandNode& command);
/// A helper gives the name of its command, or nothing if it has none.
SCENEFLOW_API std::string_view name_of(const CommandNode& command);
SCENEFLOW_API RunStatus status_of(const CommandNode& command);
/// Meaningful once the command has succeeded or faulted.
SCENEFLOW_API const Outcome& command_outcome(const CommandNode& command);

/// The same from a handle. It observes a fault.
SCENEFLOW_API const Outcome& observed_outcome(const Handle& command);

// Facts about a loop.
/// Whether something waits for the next frame, or has been posted to the loop.
SCENEFLOW_API bool needs_frame(const Loop& loop);
SCENEFLOW_API Duration frame_length_of(const Loop& loop);
/// How many deadlines, frames and posted messages it has handled.
SCENEFLOW_API std::uint64_t stimulus_count(const Loop& loop);

/// Ends the command of the active state of that name, in this flow or an inner one; while a
/// graceful exit is under way, that one's. A state without a running command gets the outcome
/// directly. False if no such state is active. In a pause it is queued.
SCENEFLOW_API bool force_outcome(const MachineRef& machine, std::string_view state,
                                 Outcome outcome);

/// Ends one command, as `finish` would. In a pause it is queued, and the command may end first.
SCENEFLOW_API void force_outcome(CommandNode& command, Outcome outcome);

/// Makes every guard or score of that name give `value`.
SCENEFLOW_API void fix_value(const MachineRef& machine, std::string name, double value);
/// Null unless it has been fixed.
SCENEFLOW_API const double* fixed_value(const MachineRef& machine, std::string_view name);

/// From its next entry on, the state of that name runs `command`, in any of the machine's flows.
SCENEFLOW_API void stub_state(const MachineRef& machine, std::string state, CommandSpec command);

/// From now on, what `run` gives takes the place of each command of that type as it starts.
SCENEFLOW_API void stub_type(const MachineRef& machine, const TypeId& type,
                             std::function<Task(CommandNode&)> run);

/// From now on, offloaded functions run on the loop's own thread, after `delay`.
SCENEFLOW_API void run_offloads_inline(Loop& loop, Duration delay);

/// Calls `function` inside a step of the machine, which wakes a loop on the wall clock. It does
/// nothing once the machine has been destroyed.
SCENEFLOW_API void call_in_step(const MachineRef& machine, FunctionRef<void()> function);

}  // namespace sceneflow::detail

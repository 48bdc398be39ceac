#pragma once

#include <string>
#include <vector>

#include "introspect/machine_view.hpp"

// Questions that several tools ask of a view. The answers point into it.

namespace sceneflow::detail {

template <class OnState, class OnCommand>
struct ViewVisitor {
  const OnState& on_state;
  const OnCommand& on_command;

  void visit(const FlowView& owner, const StateView& state) const {
    if (!on_state(owner, state)) return;
    for (const CommandView& command : state.commands) visit(command);
    for (const StateView& child : state.children) visit(owner, child);
  }

  void visit(const CommandView& command) const {
    on_command(command);
    for (const CommandView& child : command.children) visit(child);
    for (const FlowView& inner : command.inner_flow) visit(inner, inner.root);
  }
};

/// Calls `on_state(flow, state)` and `on_command(command)`, helpers too, for all that a flow and
/// its inner flows hold: a state, then its commands, then its children. It skips a state for which
/// `on_state` gives false, with all that is below it.
template <class OnState, class OnCommand>
void visit_view(const FlowView& flow, const OnState& on_state, const OnCommand& on_command) {
  ViewVisitor<OnState, OnCommand>{on_state, on_command}.visit(flow, flow.root);
}

/// The same for a command and all the commands below it.
template <class OnCommand>
void visit_commands(const CommandView& top, const OnCommand& on_command) {
  const auto all = [](const FlowView& /*flow*/, const StateView& /*state*/) { return true; };
  ViewVisitor<decltype(all), OnCommand>{all, on_command}.visit(top);
}

/// The same for all the commands of a flow.
template <class OnCommand>
void visit_commands(const FlowView& flow, const OnCommand& on_command) {
  const auto all = [](const FlowView& /*flow*/, const StateView& /*state*/) { return true; };
  visit_view(flow, all, on_command);
}

/// Whether it is for an engine's callback, a signal or I/O, which no step of a script can give.
inline bool is_for_outside(const WaitView& wait) noexcept {
  return wait.kind == WaitKind::completion || wait.kind == WaitKind::signal ||
         wait.kind == WaitKind::io;
}

/// The states that are not suspended, in all inner flows that go on too. Parents come first, the
/// roots included.
SCENEFLOW_API std::vector<const CompiledState*> active_states(const FlowView& flow);

/// Whether a state of that name is among them.
SCENEFLOW_API bool is_active(const FlowView& flow, std::string_view state);

/// The machine's events that commands wait for, suspended or not, in inner flows too.
SCENEFLOW_API std::vector<EventPattern> awaited_events(const FlowView& flow);

/// Whether a transition waits to leave it, for a `via` of its own or for its `exit_via`.
SCENEFLOW_API bool is_finishing(const StateView& state);

/// The commands that a state runs, without its helpers.
SCENEFLOW_API std::vector<const CommandView*> commands_of(const StateView& state);

/// The commands that a command or its helpers have started.
SCENEFLOW_API std::vector<const CommandView*> subcommands_of(const CommandView& command);

/// Such as "350ms" or "event hit".
SCENEFLOW_API std::string describe_wait(const WaitView& wait);

/// What a command and its helpers wait for, such as "I/O, each frame".
SCENEFLOW_API std::string describe_waits(const CommandView& command);

}  // namespace sceneflow::detail

#include "introspect/view_queries.hpp"

#include <algorithm>

#include "core/duration_text.hpp"

namespace sceneflow::detail {

std::string describe_wait(const WaitView& wait) {
  switch (wait.kind) {
    case WaitKind::timer:
      return format_duration(std::chrono::ceil<std::chrono::milliseconds>(wait.time_left));
    case WaitKind::next_frame:
      return "the next frame";
    case WaitKind::each_frame:
      return "each frame";
    case WaitKind::event:
      return "event " + std::string{wait.event.name};
    case WaitKind::command:
      return std::string{wait.command};
    case WaitKind::completion:
      return "a completion";
    case WaitKind::signal:
      return "a signal";
    case WaitKind::offload:
      return "an offload";
    case WaitKind::io:
      return "I/O";
    case WaitKind::skip:
      return "a skip";
    case WaitKind::turn:
      return "its turn";
    case WaitKind::none:
      break;
  }
  return {};
}

namespace {

void add_subcommands(const CommandView& command, std::vector<const CommandView*>& found) {
  for (const CommandView& child : command.children) {
    if (child.is_helper()) {
      add_subcommands(child, found);
    } else {
      found.push_back(&child);
    }
  }
}

}  // namespace

std::vector<const CompiledState*> active_states(const FlowView& flow) {
  std::vector<const CompiledState*> states;
  const auto add = [&](const FlowView& /*owner*/, const StateView& view) {
    if (!view.suspended) states.push_back(view.state);
    return true;  // a modal over it may run a flow
  };
  visit_view(flow, add, [](const CommandView& /*command*/) {});
  return states;
}

bool is_active(const FlowView& flow, std::string_view state) {
  return !state.empty() && std::ranges::count(active_states(flow), state, &CompiledState::name) > 0;
}

std::vector<EventPattern> awaited_events(const FlowView& flow) {
  std::vector<EventPattern> events;
  const auto add = [&](const CommandView& command) {
    if (command.wait.kind == WaitKind::event && !command.deaf) events.push_back(command.wait.event);
  };
  visit_commands(flow, add);
  return events;
}

bool is_finishing(const StateView& state) {
  const auto is_exit = [](const CommandView& command) {
    return command.decides_state && !command.suspended && !is_own_command(*command.node);
  };
  return (state.exiting && !state.suspended) || std::ranges::any_of(state.commands, is_exit);
}

std::vector<const CommandView*> commands_of(const StateView& state) {
  std::vector<const CommandView*> found;
  for (const CommandView& command : state.commands) {
    if (command.is_helper()) {
      add_subcommands(command, found);
    } else {
      found.push_back(&command);
    }
  }
  return found;
}

std::vector<const CommandView*> subcommands_of(const CommandView& command) {
  std::vector<const CommandView*> found;
  add_subcommands(command, found);
  return found;
}

std::string describe_waits(const CommandView& command) {
  std::string text = describe_wait(command.wait);
  for (const CommandView& child : command.children) {
    const std::string more = child.is_helper() ? describe_waits(child) : "";
    text += (text.empty() || more.empty() ? "" : ", ") + more;
  }
  return text;
}

}  // namespace sceneflow::detail

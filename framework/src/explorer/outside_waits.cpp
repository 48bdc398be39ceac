#include "explorer/outside_waits.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail::exploring {
namespace {

/// The waits of a command and of its helpers.
struct Waits {
  explicit Waits(const CommandView& command) { add(command); }

  void add(const CommandView& view) {
    const WaitView& wait = view.wait;
    if (wait.kind == WaitKind::command) {
      commands.push_back(wait.command);
    } else if (is_for_outside(wait)) {
      outside = wait.kind == WaitKind::completion ? "an engine's callback" : describe_wait(wait);
    } else if (wait.kind != WaitKind::none && wait.kind != WaitKind::skip && !view.suspended) {
      (wait.kind == WaitKind::each_frame ? updates : can_go_on) = true;
    }
    for (const CommandView& child : view.children) {
      if (child.is_helper()) add(child);
    }
  }

  std::string outside;
  std::vector<std::string_view> commands;
  bool can_go_on = false;  // by what a step can give
  bool updates = false;    // in each frame, which may or may not end it
};

/// Whether the success of its command would lead anywhere.
bool awaits_success(const StateView& view, const CommandView& command) {
  return !is_own_command(*command.node) || !view.state->rules(Topic::success).empty();
}

void add_waits(const StateView& state, const CommandView& command, bool can_stub_state,
               std::vector<OutsideWait>& found) {
  const Waits waits{command};
  if (waits.can_go_on || !command.inner_flow.empty()) return;
  for (const CommandView* below : subcommands_of(command)) {
    if (std::ranges::count(waits.commands, below->name) > 0) add_waits(state, *below, false, found);
  }
  const bool is_guess = waits.outside.empty();
  if (command.suspended || (is_guess && (!waits.commands.empty() || waits.updates))) return;
  if (is_guess && command.decides_state && !awaits_success(state, command)) return;

  const std::string name{state.state->name};
  std::string advice = std::string{command.name} + " in " + in_quotes(name) + " only waits for " +
                       (is_guess ? "the game to finish it" : waits.outside) + ", so add ";
  advice += can_stub_state
                ? "stub(\"" + name + "\", outcome)"
                : "stub_command<" + std::string{command.type->id.short_name()} + ">(outcome)";
  found.push_back({is_guess, std::move(advice)});
}

}  // namespace

std::vector<OutsideWait> outside_waits(const FlowView& view) {
  std::vector<OutsideWait> found;
  const auto look = [&](const FlowView& flow, const StateView& state) {
    for (const CommandView& command : state.commands) {
      if (!command.decides_state) continue;
      add_waits(state, command, &flow == &view && is_own_command(*command.node), found);
    }
    return true;
  };
  visit_view(view, look, [](const CommandView& /*command*/) {});
  return found;
}

}  // namespace sceneflow::detail::exploring

#include <algorithm>

#include "core/names.hpp"
#include "flow/checks.hpp"

namespace sceneflow::detail {
namespace {

/// A registry binds a guard or action by its name alone, so a file can put it under any trigger.
void warn_of_payloads(const Transition& transition, Findings& findings) {
  const auto check = [&](const Callback& callback) {
    if (callback.needs == nullptr) return;
    const Event needed{callback.needs->name};
    const auto takes_it = [&](const EventSpec& event) {
      return EventPattern{event.name}.matches(needed);
    };
    if (std::ranges::any_of(transition.events, takes_it)) return;
    findings.warn(transition.place, in_quotes(callback.name) + " needs the event " +
                                        in_quotes(needed.name()) +
                                        ", which this transition does not take");
  };
  for (const Guard& guard : transition.guards) check(guard.callback);
  for (const Action& action : transition.actions) check(action.callback);
  for (const Target& target : transition.targets) check(target.score);
}

void warn_of_outcomes_as_events(const CompiledState& compiled, const Transition& transition,
                                Findings& findings) {
  if (!compiled.model->command) return;
  for (const EventSpec& event : transition.events) {
    if (event.name != "success" && event.name != "fault") continue;
    if (!compiled.rules(event.name == "fault" ? Topic::fault : Topic::success).empty()) continue;
    findings.warn(transition.place, "this waits for an event named " + in_quotes(event.name) +
                                        "; the command's own " + event.name + " has no route here");
  }
}

}  // namespace

void check_transitions(const Table& table, Findings& findings) {
  for (const CompiledState& compiled : table.states()) {
    if (const State& state = *compiled.model;
        state.rebuild && !state.command && state.with.empty()) {
      findings.warn(state.place, in_quotes(state.name) + " runs no command that it could rebuild");
    }
    for (const Transition& transition : compiled.model->transitions) {
      if (transition.move == Move::skip && transition.trigger == Trigger::success) {
        findings.warn(transition.place, "this skip comes when its command has ended");
      }
      warn_of_payloads(transition, findings);
      warn_of_outcomes_as_events(compiled, transition, findings);
    }
  }
}

}  // namespace sceneflow::detail

#include "script/known_names.hpp"

namespace sceneflow::detail {

void KnownNames::add(const Definition& flow) {
  if (!flows_.insert(&flow).second) return;
  const auto add_inner = [this](const CommandSpec& command) {
    if (command.flow) add(*command.flow);
  };
  event_kinds.insert(event_kinds.end(), flow.model.event_kinds.begin(),
                     flow.model.event_kinds.end());
  for (const State& state : flow.model.states) {
    add(state);
    if (state.command) add_inner(*state.command);
    for (const CommandSpec& command : state.with) add_inner(command);
    for (const Transition& transition : state.transitions) {
      if (transition.via) add_inner(*transition.via);
    }
  }
}

void KnownNames::add(const State& state) {
  add(states, state.name);
  add(state.defers);
  for (const auto* actions : {&state.initial_actions, &state.on_enter, &state.on_exit,
                              &state.on_suspend, &state.on_resume}) {
    add(*actions);
  }
  for (const Transition& transition : state.transitions) {
    add(transition.events);
    add(transition.guards);
    add(transition.actions);
    for (const Target& target : transition.targets) add(scores, target.score.name);
  }
}

void KnownNames::add(std::vector<std::string_view>& list, std::string_view name) {
  if (!name.empty() && listed_.emplace(&list, name).second) list.push_back(name);
}

void KnownNames::add(std::span<const EventSpec> specs) {
  for (const EventSpec& spec : specs) {
    add(events, spec.name);
    if (spec.kind != nullptr) event_kinds.push_back(spec.kind);
  }
}

void KnownNames::add(std::span<const Guard> conditions) {
  for (const Guard& guard : conditions) add(guards, guard.callback.name);
}

void KnownNames::add(std::span<const Action> actions) {
  for (const Action& action : actions) {
    for (const Action::Branch& branch : action.branches) {
      add(branch.guards);
      add(branch.actions);
    }
  }
}

}  // namespace sceneflow::detail

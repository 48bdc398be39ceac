#include "script/known_names.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "expression/term.hpp"
#include "flow/walk.hpp"
#include "introspect/view_queries.hpp"
#include "script/payload_text.hpp"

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
    Walk{add_inner}.state(state);
  }
}

void KnownNames::add(const State& state) {
  add(states, state.name);
  add(state.defers);
  const Visitors visitor{[this](const Guard& guard, EventAtHand /*event*/) { add(guard); },
                         [this](const Action& action, EventAtHand /*event*/) {
                           if (action.expression) add(*action.expression);
                           for (const Parameter& parameter : action.parameters) {
                             add(parameter.value);
                           }
                         },
                         [this](const Target& target, EventAtHand /*event*/) {
                           add(scores, target.score.name);
                           add(target.expression);
                         },
                         [this](const Transition& transition) { add(transition.events); },
                         [this](const Line& line) { add({&line.event, 1}); }};
  Walk{visitor}.state(state);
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

void KnownNames::add(const Guard& guard) {
  add(guards, guard.callback.name);
  add(guard.expression);
}

void KnownNames::add(const std::optional<Expression>& expression) {
  if (expression) add(*expression);
}

void KnownNames::add(const Expression& expression) {
  for (const Operation& each : expression.term->operations) {
    if (calls_the_game(each.op)) add(each.op == Operator::guard ? guards : scores, each.value.text);
    reads_payload_entries = reads_payload_entries || each.op == Operator::payload_entry;
  }
}

Event untyped_event(const std::string& name, const std::string& text, const KnownNames& names) {
  std::optional<Args> entries =
      names.reads_payload_entries ? parse_payload_entries(text) : std::nullopt;
  return entries ? Event{name, std::move(*entries)} : Event{name, text};
}

KnownNames names_in(const MachineRef& machine) {
  KnownNames names;
  const auto add_flow = [&](const FlowView& flow, const StateView& /*state*/) {
    names.add(*flow.definition);
    return true;
  };
  visit_view(inspect(machine), add_flow, [](const CommandView& /*command*/) {});
  return names;
}

const EventKind* find_event_kind(const MachineRef& machine, std::string_view name) {
  std::vector<const EventKind*> kinds;
  for (const EventPattern& awaited : awaited_events(inspect(machine))) {
    kinds.push_back(awaited.kind);
  }
  const auto has_name = [&](const EventKind* kind) {
    return kind != nullptr && kind->name == name;
  };
  if (std::ranges::none_of(kinds, has_name)) kinds = names_in(machine).event_kinds;
  const auto found = std::ranges::find_if(kinds, has_name);
  return found != kinds.end() ? *found : nullptr;
}

std::string unknown_state(const MachineRef& machine, std::string_view name) {
  if (running_definition(machine).index.find(name) != no_state) return {};
  const std::vector<std::string_view> known = names_in(machine).states;
  if (std::ranges::find(known, name) != known.end()) return {};
  return "there is no state " + in_quotes(name) + suggestion(name, known);
}

}  // namespace sceneflow::detail

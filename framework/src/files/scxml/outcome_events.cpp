#include "files/scxml/outcome_events.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "files/common/event_prefixes.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

constexpr std::string_view done_invoke = "done.invoke";
constexpr std::string_view error_execution = "error.execution";

/// Each pair of an invoking state and an error transition apart from it needs one route.
constexpr std::size_t most_error_pairs = 10'000;

bool describes(std::string_view descriptor, std::string_view event) {
  return EventPattern{descriptor}.matches(Event{event});
}

bool takes_event(const Transition& transition, std::string_view event) {
  return std::ranges::any_of(transition.events,
                             [&](const EventSpec& spec) { return describes(spec.name, event); });
}

bool names_an_invoke(const EventSpec& spec) { return describes(done_invoke, spec.name); }

std::string done_event_of(const std::string& id) {
  return std::string{done_invoke} + (id.empty() ? "" : '.' + id);
}

/// A further `<invoke>` gets its event only if the chart has a use for it, since YAML cannot say
/// so.
void give_success_events(std::vector<State>& states, const std::vector<FurtherInvoke>& invokes) {
  std::set<std::string_view> descriptors;
  for (const State& state : states) {
    for (const Transition& transition : state.transitions) {
      for (const EventSpec& spec : transition.events) descriptors.insert(spec.name);
    }
  }
  for (const FurtherInvoke& invoke : invokes) {
    const std::string event = done_event_of(invoke.id);
    bool is_taken = descriptors.contains("*");
    for_each_event_prefix(event,
                          [&](std::string_view name) { is_taken |= descriptors.contains(name); });
    if (is_taken) states[invoke.state].with[invoke.position].success_event = event;
  }
}

bool is_route_for(const Transition& transition, Trigger outcome) {
  return transition.trigger == outcome || transition.trigger == Trigger::outcome;
}

bool has_route(const State& state, Trigger outcome) {
  return std::ranges::any_of(state.transitions,
                             [&](const Transition& route) { return is_route_for(route, outcome); });
}

/// Whether it is a route for `outcome` that is always taken, so that no later one is.
bool always_routes(const Transition& route, Trigger outcome) {
  return is_route_for(route, outcome) && route.guards.empty() &&
         (route.move == Move::to || route.move == Move::stay);
}

Transition raising_route(Trigger outcome, std::string_view event, const Place& place) {
  Transition route;
  route.trigger = outcome;
  route.move = Move::stay;
  route.place = place;
  Action& raise = route.actions.emplace_back();
  raise.kind = Action::Kind::raise;
  raise.text = event;
  raise.place = place;
  return route;
}

bool names_the_event(const Expression& expression) {
  return expression.text.find("_event") != std::string::npos;
}

bool asks_for_the_event(const Guard& guard) {
  return guard.expression && names_the_event(*guard.expression);
}

/// A route has no event to read, so such a transition needs its event raised.
bool reads_its_event(const Transition& transition) {
  bool found = std::ranges::any_of(transition.guards, asks_for_the_event);
  const Visitors look{
      [&](const Guard& guard, EventAtHand) { found = found || asks_for_the_event(guard); },
      [&](const Action& action, EventAtHand) {
        found = found || (action.expression && names_the_event(*action.expression)) ||
                std::ranges::any_of(action.parameters, names_the_event, &Parameter::value);
      }};
  Walk{look}.actions(transition.actions, EventAtHand::perhaps);
  return found;
}

/// Puts a copy with the trigger `outcome` after each transition that `wants_copy` accepts.
void copy_as_routes(State& state, Trigger outcome, bool own_success_only, const auto& wants_copy) {
  if (std::ranges::none_of(state.transitions, wants_copy)) return;
  bool is_routed = false;
  for (const Transition& transition : std::exchange(state.transitions, {})) {
    state.transitions.push_back(transition);
    if (is_routed || !wants_copy(transition)) continue;
    const bool raises = outcome == Trigger::fault && reads_its_event(transition);
    Transition& copy = state.transitions.emplace_back(
        raises ? raising_route(outcome, error_execution, transition.place) : transition);
    copy.trigger = outcome;
    copy.own_success_only = own_success_only;
    copy.events.clear();
    is_routed = always_routes(copy, outcome);
  }
}

/// The states that listen for an event, found by where they stand to another state.
class Listeners {
 public:
  Listeners(const std::vector<State>& states, const auto& listens)
      : states_(states), listens_(states.size()), branches_(states.size()) {
    for (auto id = static_cast<StateId>(states.size()); id-- > 0;) {
      listens_[id] = listens(id);
      if (id != root_state && (listens_[id] || !branches_[id].empty())) {
        branches_[states[id].parent].push_back(id);
      }
    }
  }

  [[nodiscard]] bool any_above(StateId id) const {
    while (id != root_state) {
      id = states_[id].parent;
      if (listens_[id]) return true;
    }
    return false;
  }

  /// Up to `most` of those that are inside the state, or in a region beside it.
  [[nodiscard]] std::vector<StateId> apart_from(StateId id, std::size_t most) const {
    std::vector<StateId> found;
    collect(id, no_state, most, found);
    for (; id != root_state; id = states_[id].parent) {
      const StateId parent = states_[id].parent;
      if (states_[parent].kind == StateKind::parallel) collect(parent, id, most, found);
    }
    return found;
  }

 private:
  void collect(StateId parent, StateId except, std::size_t most,
               std::vector<StateId>& found) const {
    for (const StateId child : branches_[parent]) {
      if (found.size() >= most) return;
      if (child == except) continue;
      if (listens_[child]) found.push_back(child);
      collect(child, no_state, most, found);
    }
  }

  const std::vector<State>& states_;
  std::vector<bool> listens_;
  std::vector<std::vector<StateId>> branches_;  // the children that are or contain a listener
};

class DoneRouter {
 public:
  DoneRouter(ReadContext& context, const std::map<StateId, std::string>& invoke_ids)
      : states_(context.model.states), findings_(context.findings), can_complete_(states_.size()) {
    for (const auto& [id, name] : invoke_ids) {
      if (states_[id].final) continue;
      events_[id] = done_event_of(name);
    }
    for (StateId id = 0; id < states_.size(); ++id) {
      const State& state = states_[id];
      if (id != root_state && (state.final || states_[state.parent].kind == StateKind::parallel)) {
        can_complete_[state.parent] = true;
      }
      for (const CommandSpec& command : state.with) {
        if (command.success_event.empty()) continue;
        for_each_event_prefix(command.success_event,
                              [&](std::string_view name) { further_.emplace(id, name); });
      }
    }
  }

  void run() {
    const Listeners listeners{states_, [this](StateId id) { return index_descriptors(id); }};
    for (const auto& [id, event] : events_) {
      if (!raised_by(states_[id]).empty()) continue;
      const bool is_heard_apart =
          is_named_by_others(event) || is_read(id, event) || !listeners.apart_from(id, 1).empty();
      if (!is_heard_apart) route_directly(id, event);
      std::vector<Transition>& routes = states_[id].transitions;
      const auto is_certain = [](const auto& r) { return always_routes(r, Trigger::success); };
      if ((is_heard_apart || listeners.any_above(id)) && std::ranges::none_of(routes, is_certain)) {
        routes.push_back(raising_route(Trigger::success, event, states_[id].place));
        routes.back().own_success_only = can_complete_[id];
      }
    }
    warn_of_unraised();
  }

 private:
  /// On an invoking state, `done.invoke` means that state's own commands. This tells whether a
  /// descriptor means the first of them and no other.
  [[nodiscard]] bool names_own_invoke(StateId id, const EventSpec& spec) const {
    const auto own = events_.find(id);
    return own != events_.end() && names_an_invoke(spec) && describes(spec.name, own->second) &&
           !further_.contains({id, spec.name});
  }

  /// Records which invokes of other states the state names. True if it listens for all of them.
  bool index_descriptors(StateId id) {
    bool listens = false;
    for (const Transition& transition : states_[id].transitions) {
      for (const EventSpec& spec : transition.events) {
        if (names_own_invoke(id, spec)) continue;
        if (describes(spec.name, done_invoke)) {
          listens = true;
        } else if (names_an_invoke(spec)) {
          named_by_others_.insert(spec.name);
        }
      }
    }
    return listens;
  }

  [[nodiscard]] bool is_named_by_others(std::string_view event) const {
    for (; event.size() > done_invoke.size(); event = event.substr(0, event.rfind('.'))) {
      if (named_by_others_.contains(event)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_read(StateId id, std::string_view event) const {
    return std::ranges::any_of(states_[id].transitions, [&](const Transition& transition) {
      return takes_event(transition, event) && reads_its_event(transition);
    });
  }

  /// Turns the state's own transitions on `event` into success routes.
  void route_directly(StateId id, const std::string& event) {
    State& state = states_[id];
    const auto is_own = [&](const EventSpec& spec) { return names_own_invoke(id, spec); };
    const bool is_routed = has_route(state, Trigger::success);
    copy_as_routes(state, Trigger::success, can_complete_[id], [&](const Transition& transition) {
      return is_routed ? std::ranges::any_of(transition.events, is_own)
                       : takes_event(transition, event);
    });
    for (Transition& transition : state.transitions) std::erase_if(transition.events, is_own);
    std::erase_if(state.transitions, [](const Transition& transition) {
      return transition.trigger == Trigger::event && transition.events.empty();
    });
  }

  /// The `done.invoke` event that one of the state's success routes raises, or nothing.
  static std::string_view raised_by(const State& state) {
    for (const Transition& route : state.transitions) {
      if (route.trigger != Trigger::success || route.actions.empty()) continue;
      const Action& action = route.actions.front();
      if (action.kind == Action::Kind::raise && describes(done_invoke, action.text)) {
        return action.text;
      }
    }
    return {};
  }

  void warn_of_unraised() {
    std::set<std::string_view> raised;  // with each of their prefixes
    for (const State& state : states_) {
      for_each_event_prefix(raised_by(state), [&](std::string_view name) { raised.insert(name); });
    }
    for (const auto& [id, name] : further_) raised.insert(name);
    const auto is_unraised = [&](const EventSpec& spec) {
      return names_an_invoke(spec) && !raised.contains(spec.name);
    };
    for (const State& state : states_) {
      for (const Transition& transition : state.transitions) {
        if (std::ranges::none_of(transition.events, is_unraised)) continue;
        findings_.warn(transition.place, "this done.invoke is not raised: no <invoke> has that id");
      }
    }
  }

  std::vector<State>& states_;
  Findings& findings_;
  std::vector<bool> can_complete_;         // it also succeeds by its children, which ends no invoke
  std::map<StateId, std::string> events_;  // of each invoking state
  std::set<std::pair<StateId, std::string_view>> further_;  // what takes its other invokes' events
  std::set<std::string, std::less<>> named_by_others_;
};

bool runs_commands(const State& state) { return state.command || !state.with.empty(); }

/// For each state, the routes that raise `error.execution` for transitions that its fault does not
/// reach. Each holds only while its transition is enabled, so that no fault is dropped.
std::map<StateId, std::vector<Transition>> error_raising_routes(const std::vector<State>& states,
                                                                Findings& findings) {
  std::vector<std::vector<const Transition*>> handlers(states.size());
  const Listeners listeners{states, [&](StateId id) {
                              for (const Transition& transition : states[id].transitions) {
                                if (takes_event(transition, error_execution)) {
                                  handlers[id].push_back(&transition);
                                }
                              }
                              return !handlers[id].empty();
                            }};
  std::map<StateId, std::vector<Transition>> routes;
  std::size_t pairs = 0;
  for (StateId id = 0; id < states.size(); ++id) {
    const State& state = states[id];
    if (!runs_commands(state) || has_route(state, Trigger::fault)) continue;
    for (const StateId listener : listeners.apart_from(id, most_error_pairs + 1)) {
      for (const Transition* handler : handlers[listener]) {
        pairs += std::max(handler->guards.size(), std::size_t{1});
        if (pairs > most_error_pairs) {
          findings.warn(state.place,
                        "this is past the limit of 10,000 pairs of an <invoke> and an error "
                        "transition inside or beside its state; further ones are not taken");
          return routes;
        }
        Transition route = raising_route(Trigger::fault, error_execution, handler->place);
        route.guards.push_back(
            {Guard::Kind::in_state, false, {}, {states[listener].name, handler->place}});
        for (const Guard& guard : handler->guards) {
          if (!asks_for_the_event(guard)) route.guards.push_back(guard);
        }
        routes[id].push_back(std::move(route));
      }
    }
  }
  return routes;
}

void route_errors(std::vector<State>& states, Findings& findings) {
  const auto raising = error_raising_routes(states, findings);
  const auto names_errors = [](const EventSpec& spec) {
    return spec.name != "*" && describes(spec.name, error_execution);
  };
  std::vector<bool> has_commands(states.size());  // in the state, or inside it
  for (auto id = static_cast<StateId>(states.size()); id-- > 0;) {
    State& state = states[id];
    if (runs_commands(state)) has_commands[id] = true;
    if (has_commands[id] && id != root_state) has_commands[state.parent] = true;
    if (has_route(state, Trigger::fault)) continue;
    copy_as_routes(state, Trigger::fault, false, [&](const Transition& transition) {
      return has_commands[id] ? takes_event(transition, error_execution)
                              : std::ranges::any_of(transition.events, names_errors);
    });
    if (const auto found = raising.find(id); found != raising.end()) {
      state.transitions.insert(state.transitions.begin(), found->second.begin(),
                               found->second.end());
    }
  }
}

}  // namespace

void route_outcome_events(ReadContext& context, const Invokes& invokes) {
  give_success_events(context.model.states, invokes.further);
  DoneRouter{context, invokes.first}.run();
  route_errors(context.model.states, context.findings);
}

}  // namespace sceneflow::detail

#include "files/yaml/writer.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "diagram/captions.hpp"
#include "files/common/version.hpp"
#include "files/common/vocabulary.hpp"
#include "files/yaml/content_writer.hpp"
#include "files/yaml/first_values.hpp"
#include "files/yaml_tree/tree.hpp"
#include "flow/definition.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

template <class Named>
Items names_in(const std::vector<Named>& things) {
  Items names;
  for (const Named& thing : things) names.emplace_back(thing.name);
  return names;
}

/// SCXML has `<send>` in version 1 already.
bool sends_events(const Model& model) {
  bool found = false;
  const auto look = [&](const Action& action, EventAtHand) {
    found = found || action.kind == Action::Kind::send;
  };
  Walk{look}.model(model);
  return found;
}

class YamlWriter {
 public:
  explicit YamlWriter(const Model& model) : model_(model) {}

  Result<std::string> write() {
    Items entries(1, keyed("sceneflow", context_.is_version_2() ? 2 : 1));
    if (!model_.name.empty()) entries.push_back(keyed("name", model_.name));
    put_items(entries, "vars", maps_of(variables()));
    put_state(entries, model_.states[root_state]);
    if (model_.starts_commands_late) warn_of_earlier_commands();
    return context_.result(emit_yaml_tree(map_of(std::move(entries))) + '\n');
  }

 private:
  Items variables() {
    Items entries;
    for (const Variable& variable : model_.variables) {
      const Value& first = variable.first;
      if (first.type == ValueType::none) {
        context_.report_unsupported(variable.place, "that " + in_quotes(variable.name) +
                                                        " has no first value; give it an 'expr'");
      }
      ArgsNode node{ArgsNode::Kind::text, typed_text_of(first), {}, {}};
      if (parse_value(node.text) != first ||
          (first.type == ValueType::text && advice_for_lookalike(node.text))) {
        node.quotes = ArgsNode::Quotes::needed;
      }
      entries.push_back(keyed(variable.name, make_args(std::move(node))));
    }
    return entries;
  }

  /// Warns of the first state whose commands would start at another point of the flow.
  void warn_of_earlier_commands() {
    const bool can_move_on = std::ranges::any_of(model_.states, [](const State& state) {
      return state.kind == StateKind::parallel ||
             std::ranges::count(state.transitions, Trigger::when, &Transition::trigger) > 0;
    });
    for (const State& state : model_.states) {
      if (!state.command && state.with.empty()) continue;
      // Nothing happens between the entry of such a leaf and the end of the macrostep.
      if (state.command && state.children.empty() && !can_move_on) continue;
      context_.warn(state.place,
                    "in YAML, the commands of " +
                        (state.name.empty() ? "the flow" : in_quotes(state.name)) +
                        " start as it is entered; in SCXML they wait until the chart is at rest");
      return;
    }
  }

  void put_state(Items& entries, const State& state) {
    if (state.command) content_.put_command(entries, *state.command, state.place);
    if (state.final) entries.push_back(keyed("final", true));
    if (state.rebuild) entries.push_back(keyed("rebuild", true));
    if (state.is_history()) {
      entries.push_back(keyed("history", keyword_for(history_names, state.kind)));
    }
    put_items(entries, "was", names_in(state.former_names));
    if (!state.meta.empty()) entries.push_back(keyed("meta", state.meta));
    put_items(entries, "initial", names_in(state.initial));
    if (!state.initial_actions.empty()) {
      context_.report_unsupported(state.initial_actions.front().place,
                                  "an action on an initial transition");
    }
    put_with_commands(entries, state);
    if (state.exit_via) {
      entries.push_back(keyed("exit_via", content_.command(*state.exit_via, state.place)));
    }
    for (const auto& [key, list] : yaml_action_lists) {
      put_items(entries, key, content_.actions(state.*list));
    }
    put_items(entries, "defer", names_in(state.defers));
    put_outcomes(entries, state);
    for (const Trigger trigger : {Trigger::after, Trigger::when, Trigger::event}) {
      put_items(entries, keyword_for(trigger_names, trigger),
                maps_of(grouped(cases(state, trigger))));
    }

    put_children(entries, state);
  }

  void put_with_commands(Items& entries, const State& state) {
    Items with;
    for (const CommandSpec& spec : state.with) {
      with.push_back(content_.command(spec, state.place));
      if (spec.success_event.empty()) continue;
      context_.report_unsupported(state.place,
                                  "that a 'with' command raises " + in_quotes(spec.success_event));
    }
    put_items(entries, "with", std::move(with));
  }

  void put_children(Items& entries, const State& state) {
    Items children;
    for (const StateId id : state.children) {
      Items child;
      put_state(child, model_.states[id]);
      children.push_back(keyed(model_.states[id].name, map_of(std::move(child))));
    }
    if (children.empty()) return;
    const char* key = state.kind == StateKind::parallel ? "regions" : "states";
    entries.push_back(keyed(key, map_of(std::move(children))));
  }

  void put_outcomes(Items& entries, const State& state) {
    Items routes;
    for (const Transition& route : state.transitions) {
      const Trigger trigger = route.trigger;
      if (route.own_success_only) {
        context_.warn(route.place, "in YAML, this is also taken when the children of " +
                                       in_quotes(state.name) + " are complete");
      }
      if (is_outcome(trigger)) {
        routes.push_back(keyed(keyword_for(trigger_names, trigger), transition(route)));
      } else if (trigger == Trigger::always) {
        context_.report_unsupported(route.place,
                                    "a transition without an event; its own 'when' is polled");
      }
    }
    const Items groups = grouped(routes);
    if (maps_of(groups).size() <= 1) {
      entries.insert(entries.end(), groups.begin(), groups.end());
      return;
    }
    // No order of the three keys tries these routes in their order, so `then` is spelled out.
    for (const std::string_view key : {"success", "fault"}) {
      Items chosen = routes;
      std::erase_if(chosen,
                    [&](const Args& route) { return route.key() != key && route.key() != "then"; });
      put_items(entries, key, std::move(chosen));
    }
  }

  Items cases(const State& state, Trigger trigger) {
    Items found;
    for (const Transition& route : state.transitions) {
      if (route.trigger != trigger) continue;
      if (trigger == Trigger::when) {
        const Args first = content_.guard(route.guards.front(), route.place);
        // Only a text can be a key.
        found.push_back(first.is_text() ? keyed(first, transition(route, 1))
                                        : keyed(true, transition(route)));
        continue;
      }
      const Args value = transition(route);
      if (trigger == Trigger::after) found.push_back(keyed(delay_text(route), value));
      for (const EventSpec& event : route.events) {
        check_event(event.name, route.place);
        found.push_back(keyed(event.name, value));
      }
    }
    return found;
  }

  void check_event(const std::string& name, const Place& place) {
    const bool takes_done = name == "done" || name == "done.state" ||
                            name.starts_with("done.state.") || (name == "*" && has_inner_final_);
    if (model_.raises_done_events && takes_done) {
      context_.report_unsupported(
          place, "that " + in_quotes(name) +
                     " takes SCXML's done.state events; it has 'success' for that");
    }
  }

  /// The first `in_key` guards are left out.
  Args transition(const Transition& route, std::size_t in_key = 0) {
    Items entries;
    content_.put_guards(entries, std::span{route.guards}.subspan(in_key), route.place);
    if (route.move != Move::stay) {
      put_items(entries, keyword_for(move_names, route.move), targets(route));
    }
    content_.put_actions(entries, route.actions);
    if (route.via) entries.push_back(keyed("via", content_.command(*route.via, route.place)));
    if (route.overlap) {
      entries.push_back(keyed("overlap", content_.command(*route.overlap, route.place)));
    }
    if (route.keep_running) entries.push_back(keyed("keep_running", true));
    if (route.keeps_parallel) {
      context_.report_unsupported(route.place, "a region that goes to itself inside its parent");
    }
    if (route.reenter) entries.push_back(keyed("reenter", true));
    if (route.consume) entries.push_back(keyed("consume", true));
    const bool is_plain =
        entries.size() == 1 && route.move == Move::to && route.targets.size() == 1;
    return is_plain ? entries.front() : map_of(std::move(entries));
  }

  Items targets(const Transition& route) {
    if (route.targets.empty()) return Items(1, true);
    Items found;
    for (const Target& target : route.targets) {
      const std::string& state = target.state.name;
      if (route.move == Move::best) {
        found.push_back(keyed(state, content_.score(target, route.place)));
      } else {
        found.push_back(route.move == Move::random ? keyed(state, target.weight) : Args{state});
      }
    }
    return picks_a_target(route.move) ? maps_of(found) : found;
  }

  const Model& model_;
  const bool has_inner_final_ = std::ranges::any_of(
      model_.states, [](const State& state) { return state.final && state.parent != root_state; });
  WriteContext context_{"YAML", model_, needs_version_2(model_) || sends_events(model_)};
  YamlContentWriter content_{context_};
};

}  // namespace

Result<std::string> write_yaml(const AnyFlow& flow) {
  return YamlWriter{definition_of(flow)->model}.write();
}

}  // namespace sceneflow::detail

#include "files/scxml/writer.hpp"

#include <algorithm>
#include <span>
#include <sstream>

#include <pugixml.hpp>

#include "core/text.hpp"
#include "core/utf8.hpp"
#include "diagram/captions.hpp"
#include "files/common/version.hpp"
#include "files/common/vocabulary.hpp"
#include "files/scxml/content_writer.hpp"
#include "files/scxml/names.hpp"
#include "files/scxml/transitions.hpp"
#include "flow/definition.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

std::string id_of(const Reference& state) { return escape_id(state.name); }

/// Whether the flow's values follow YAML's rules, where 1 is an integer and 1s a duration.
bool has_yaml_types(const Model& model) {
  bool found = false;
  const auto note = [&](const auto& expression) {
    found = found || (expression && expression->dialect != Dialect::scxml);
  };
  for (const Variable& variable : model.variables) {
    found = found || variable.type == ValueType::integer || variable.type == ValueType::duration;
    note(variable.initializer);
  }
  const Visitors look{[&](const Guard& guard, EventAtHand) { note(guard.expression); },
                      [&](const Target& target, EventAtHand) { note(target.expression); },
                      [&](const Action& action, EventAtHand) {
                        note(action.expression);
                        for (const Parameter& parameter : action.parameters) note(&parameter.value);
                      }};
  Walk{look}.model(model);
  return found;
}

/// Writes what the W3C's schema accepts. What that has no room for goes into our namespace.
class ScxmlWriter {
 public:
  explicit ScxmlWriter(const Definition& flow) : flow_(flow), model_(flow.model) {}

  Result<std::string> write() {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    put_attribute(declaration, "version", "1.0");
    put_attribute(declaration, "encoding", "UTF-8");
    pugi::xml_node root = document.append_child("scxml");
    put_attribute(root, "xmlns", std::string{scxml_namespace});
    put_attribute(root, "xmlns:flow", std::string{own_namespace});
    put_attribute(root, "version", "1.0");
    put_attribute(root, "flow:version", context_.is_version_2() ? "2" : "1");
    put_attribute(root, "flow:done-events", model_.raises_done_events ? "" : "false");
    put_attribute(root, "datamodel", model_.variables.empty() ? "" : "ecmascript");
    put_attribute(root, "flow:integers", has_integers_ ? "true" : "");
    put_attribute(root, "name", escape_event(model_.name));
    if (!model_.variables.empty()) add_variables(root);
    fill_state(root, root_state);
    content_.rename_loose_cancels();
    std::ostringstream text;
    document.save(text, "  ");
    return context_.result(std::move(text).str());
  }

 private:
  void add_variables(pugi::xml_node root) {
    // A variable and a state cannot have the same `id`.
    const bool is_standard = std::ranges::all_of(model_.variables, [&](const Variable& variable) {
      return escape_id(variable.name) == variable.name &&
             flow_.index.find(variable.name) == no_state;
    });
    const pugi::xml_node all = add_element(root, "datamodel", is_standard);
    for (const Variable& variable : model_.variables) {
      const pugi::xml_node node = add_element(all, "data", is_standard);
      put_attribute(node, "id", variable.name);
      if (variable.initializer) {
        put_attribute(node, "expr", scxml_text(*variable.initializer));
      } else if (variable.first.type != ValueType::none) {
        const std::string literal =
            literal_of(variable.first, has_integers_ ? Dialect::yaml : Dialect::scxml);
        const bool fits = literal.size() <= longest_expression && printable(literal) == literal;
        put_attribute(node, fits ? "expr" : "flow:text",
                      fits ? literal : escape_text(variable.first.text));
      }
    }
  }

  /// A `<parallel>` cannot hold a `<final>`.
  [[nodiscard]] bool is_final_element(const State& state) const {
    return state.final && model_.states[state.parent].kind != StateKind::parallel;
  }

  void add_state(pugi::xml_node parent, StateId id) {
    const State& state = model_.states[id];
    const char* kind =
        state.kind == StateKind::parallel && !state.children.empty() ? "parallel" : "state";
    if (state.is_history()) kind = "history";
    pugi::xml_node node = parent.append_child(is_final_element(state) ? "final" : kind);
    put_attribute(node, "id", escape_id(state.name));
    if (state.final && !is_final_element(state)) put_attribute(node, "flow:final", "true");
    if (state.rebuild) put_attribute(node, "flow:rebuild", "true");
    put_attribute(node, "type", keyword_for(history_names, state.kind));
    fill_state(node, id);
  }

  void fill_state(pugi::xml_node node, StateId id) {
    const State& state = model_.states[id];
    const bool is_ordinary = id != root_state && !is_final_element(state);
    state.is_history() && state.initial.empty() ? add_implied_default(node, id)
                                                : add_initial(node, id);
    for (const Reference& former : state.former_names) {
      put_attribute(node.append_child("flow:was"), "id", id_of(former));
    }
    if (!state.meta.empty()) add_data(node, "flow:meta", state.meta);
    for (const auto& [name, list] : scxml_action_lists) {
      const bool is_standard = id != root_state && (name == "onentry" || name == "onexit");
      if (!(state.*list).empty()) {
        content_.add_actions(add_element(node, name, is_standard), state.*list);
      }
    }
    for (const CommandSpec& spec : state.with) {
      content_.fill_command(node.append_child("flow:with"), spec, state.place);
    }
    if (state.command) {
      content_.fill_command(add_element(node, "invoke", is_ordinary), *state.command, state.place);
    }
    if (state.exit_via) {
      content_.fill_command(node.append_child("flow:exit-via"), *state.exit_via, state.place);
    }
    for (const EventSpec& event : state.defers) {
      put_attribute(node.append_child("flow:defer"), "event", descriptors({&event, 1}));
    }
    for (const Transition& transition : state.transitions) {
      fill_transition(add_element(node, "transition", is_ordinary), transition);
    }
    for (const StateId child : state.children) add_state(node, child);
  }

  void add_initial(pugi::xml_node node, StateId id) {
    const State& state = model_.states[id];
    const std::string targets = join_text(state.initial, " ", id_of);
    const bool is_ordinary = state.kind == StateKind::ordinary;
    if (targets.empty() || (is_ordinary && state.initial_actions.empty())) {
      put_attribute(node, "initial", targets);
      return;
    }
    if (!state.is_history()) node = add_element(node, "initial", is_ordinary && id != root_state);
    pugi::xml_node transition = node.append_child("transition");
    put_attribute(transition, "target", targets);
    content_.add_actions(transition, state.initial_actions);
  }

  /// A `<history>` must have a transition. The reader skips this one while its target is unedited.
  void add_implied_default(pugi::xml_node node, StateId history) {
    const std::span<const StateId> initial = flow_.table[history].initial;
    std::vector<StateId> ids(initial.begin(), initial.end());
    if (ids.empty()) {  // all regions of a parallel state
      ids = model_.states[model_.states[history].parent].children;
      std::erase_if(ids, [&](StateId id) { return model_.states[id].is_history(); });
    }
    const std::string targets =
        join_text(ids, " ", [&](StateId id) { return escape_id(model_.states[id].name); });
    pugi::xml_node transition = node.append_child("transition");
    put_attribute(transition, "target", targets);
    put_attribute(transition, "flow:implied", targets);
  }

  void fill_transition(pugi::xml_node node, const Transition& transition) {
    const Trigger trigger = transition.trigger;
    const bool is_standard = trigger == Trigger::event || trigger == Trigger::always;
    const std::string word = is_standard ? "" : keyword_for(trigger_names, trigger);
    // Without an event, another engine would take the transition at once.
    put_attribute(
        node, "event",
        is_standard || trigger == Trigger::when ? descriptors(transition.events) : "flow." + word);
    put_attribute(node, "flow:trigger", word);
    if (trigger == Trigger::after) {
      put_attribute(node, "flow:delay", delay_text(transition));
    }
    content_.put_guards(node, transition.guards, transition.place);
    add_targets(node, transition);

    const bool is_inside = stays_inside(model_, transition.source, transition);
    const bool is_internal = is_inside && !transition.reenter;
    if (is_internal) put_attribute(node, "type", "internal");
    if (transition.keeps_parallel ||
        transition.reenter !=
            (is_inside && scxml_reenters(model_.states[transition.source], is_internal))) {
      put_attribute(node, "flow:reenter", transition.reenter ? "true" : "false");
    }
    if (transition.consume) put_attribute(node, "flow:consume", "true");
    if (transition.own_success_only) put_attribute(node, "flow:own-success", "true");
    if (transition.keep_running) put_attribute(node, "flow:keep-running", "true");
    if (transition.overlap) {
      content_.fill_command(node.append_child("flow:overlap"), *transition.overlap,
                            transition.place);
    }
    if (transition.via) {
      content_.fill_command(node.append_child("flow:via"), *transition.via, transition.place);
    }
    content_.add_actions(node, transition.actions);
  }

  void add_targets(pugi::xml_node node, const Transition& transition) {
    const Move move = transition.move;
    if (move != Move::to) put_attribute(node, "flow:move", keyword_for(move_names, move));
    if (!picks_a_target(move)) {
      put_attribute(node, "target", join_text(transition.targets, " ", [](const Target& t) {
                      return id_of(t.state);
                    }));
      return;
    }
    for (const Target& target : transition.targets) {
      pugi::xml_node choice = node.append_child("flow:choice");
      put_attribute(choice, "target", id_of(target.state));
      if (target.expression) {
        put_attribute(choice, "expr", scxml_text(*target.expression));
      } else if (move == Move::best) {
        put_attribute(choice, "score",
                      escape_id(context_.name_of(target.score, "score", transition.place)));
      } else {
        put_attribute(choice, "weight", Args{target.weight}.as<std::string>());
      }
    }
  }

  const Definition& flow_;
  const Model& model_;
  const bool has_integers_ = has_yaml_types(model_);
  WriteContext context_{"SCXML", model_, needs_version_2(model_)};
  ScxmlContentWriter content_{flow_, context_};
};

}  // namespace

Result<std::string> write_scxml(const AnyFlow& flow) {
  return ScxmlWriter{*definition_of(flow)}.write();
}

}  // namespace sceneflow::detail

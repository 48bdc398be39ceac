#include "files/scxml/transitions.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "files/common/vocabulary.hpp"
#include "files/scxml/commands.hpp"
#include "files/scxml/conditions.hpp"

namespace sceneflow::detail {
namespace {

template <class Value, std::size_t size>
std::optional<Value> one_of(const std::array<Keyword<Value>, size>& words,
                            const std::optional<Token>& attribute, Findings& findings) {
  if (!attribute) return std::nullopt;
  if (const std::optional<Value> value = value_for(words, attribute->name)) return value;
  std::string message = in_quotes(attribute->name) + " is none of";
  for (const Keyword<Value>& word : words) message += ' ' + in_quotes(word.text);
  findings.error(attribute->place, message);
  return std::nullopt;
}

/// Beside `flow:trigger`, the event is only a label for editors.
Transition with_trigger(const XmlElement& element, ScxmlContent& content, ReadContext& context) {
  const auto stated = one_of(trigger_names, element.attribute("flow:trigger"), context.findings);
  Transition transition = context.transition(stated.value_or(Trigger::event), element.place());
  transition.guards = read_condition(element, content, context);
  if (transition.trigger == Trigger::event) {
    for (const Token& event : content.names(element.attribute("event"))) {
      transition.events.push_back(context.event(event));
    }
    if (transition.events.empty()) transition.trigger = Trigger::always;
  }
  if (transition.trigger == Trigger::after) {
    if (const auto delay = element.required("flow:delay")) {
      transition.delay_variable = context.delay_variable(*delay);
      if (!transition.delay_variable) transition.delay = content.duration(*delay);
    }
  } else if (const auto delay = element.attribute("flow:delay")) {
    context.findings.error(delay->place, "a delay needs flow:trigger=\"after\"");
  }
  return transition;
}

Target read_choice(const XmlElement& choice, Move move, ScxmlContent& content,
                   ReadContext& context) {
  const std::optional<Token> formula =
      move == Move::best ? choice.expression("expr") : std::nullopt;
  const std::string_view measure = formula ? "expr" : (move == Move::best ? "score" : "weight");
  choice.allow({"target", measure});
  choice.expect_empty();
  Target target = context.target(content.name(choice.required("target").value_or(Token{})));
  if (formula) {
    context.need_version_2(formula->place, "a choice by an expression");
    target.expression = context.expression(*formula);
    return target;
  }
  const std::optional<Token> text = choice.required(measure);
  if (text && move == Move::best) target.score = context.score(content.name(*text));
  if (text && move == Move::random) target.weight = context.weight(*text);
  return target;
}

void read_move(const XmlElement& element, Transition& transition, ScxmlContent& content,
               ReadContext& context) {
  for (Token& state : content.names(element.attribute("target"))) {
    transition.targets.push_back(context.target(std::move(state)));
  }
  const Move move = one_of(move_names, element.attribute("flow:move"), context.findings)
                        .value_or(transition.targets.empty() ? Move::stay : Move::to);
  if (move == Move::pop_to || move == Move::skip) {
    context.need_version_2(transition.place, in_quotes(keyword_for(move_names, move)));
  }
  const std::size_t most = has_one_target(move) ? 1 : 0;
  if (move != Move::to && transition.targets.size() > most) {
    context.findings.error(transition.place,
                           in_quotes(keyword_for(move_names, move)) +
                               (most == 1 ? " takes one target" : " takes no 'target'"));
  }
  transition.move = move;
}

}  // namespace

ScxmlTransition read_scxml_transition(const XmlElement& element, ScxmlContent& content,
                                      ReadContext& context) {
  constexpr auto types = std::to_array<Keyword<bool>>({{"internal", true}, {"external", false}});
  element.allow({"event", "cond", "target", "type", "flow:trigger", "flow:delay", "flow:move",
                 "flow:reenter", "flow:consume", "flow:own-success", "flow:keep-running"});
  Transition transition = with_trigger(element, content, context);
  read_move(element, transition, content, context);
  transition.consume = content.flag(element.attribute("flow:consume")).value_or(false);
  transition.own_success_only = content.flag(element.attribute("flow:own-success")).value_or(false);
  transition.keep_running = content.flag(element.attribute("flow:keep-running")).value_or(false);
  if (transition.keep_running) context.need_version_2(transition.place, "'flow:keep-running'");
  element.for_each_child([&](const XmlElement& child) {
    if (child.name() == "via" && !transition.via) {
      transition.via = read_command(child, ReadContext::Role::brief, content, context);
    } else if (child.name() == "overlap" && !transition.overlap) {
      context.need_version_2(child.place(), "<flow:overlap>");
      transition.overlap = read_command(child, ReadContext::Role::brief, content, context);
    } else if (child.name() == "guard") {
      read_guard_element(child, transition.guards, content, context);
    } else if (child.name() == "choice" && picks_a_target(transition.move)) {
      transition.targets.push_back(read_choice(child, transition.move, content, context));
    } else {
      content.add_action(element, child, transition.actions);
    }
  });
  if (transition.trigger == Trigger::when && transition.guards.empty()) {
    static_cast<void>(element.required("cond"));
  }
  return {std::move(transition),
          one_of(types, element.attribute("type"), context.findings).value_or(false),
          content.flag(element.attribute("flow:reenter"))};
}

bool stays_inside(const Model& model, StateId source, const Transition& transition) {
  const auto is_inside = [&](const Target& target) {
    StateId id = target.state.id;
    if (id == no_state || id == source) return false;
    while (id > source) id = model.states[id].parent;
    return id == source;
  };
  return source != root_state && transition.move == Move::to &&
         std::ranges::all_of(transition.targets, is_inside);
}

}  // namespace sceneflow::detail

#include "files/scxml_transitions.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "files/vocabulary.hpp"

namespace sceneflow::detail {
namespace {

template <class Term, std::size_t size>
std::optional<Term> one_of(const std::array<Word<Term>, size>& words,
                           const std::optional<Mention>& attribute, Findings& findings) {
  if (!attribute) return std::nullopt;
  if (const std::optional<Term> term = term_for(words, attribute->name)) return term;
  std::string message = in_quotes(attribute->name) + " is none of";
  for (const Word<Term>& word : words) message += ' ' + in_quotes(word.text);
  findings.error(attribute->place, message);
  return std::nullopt;
}

/// Beside `flow:trigger`, the event is only a label for editors.
Transition with_trigger(const XmlElement& element, ScxmlContent& content, Reading& reading) {
  const auto stated = one_of(trigger_names, element.attribute("flow:trigger"), reading.findings);
  Transition transition = reading.transition(stated.value_or(Trigger::event), element.place());
  transition.guards = content.condition(element.attribute("cond"));
  if (transition.trigger == Trigger::event) {
    for (const Mention& event : content.names(element.attribute("event"))) {
      transition.events.push_back(reading.event(event));
    }
    if (transition.events.empty()) transition.trigger = Trigger::always;
  } else if (transition.trigger == Trigger::when) {
    static_cast<void>(element.required("cond"));
  }
  if (transition.trigger == Trigger::after) {
    if (const auto delay = element.required("flow:delay")) {
      transition.delay = reading.duration(*delay);
    }
  } else if (const auto delay = element.attribute("flow:delay")) {
    reading.findings.error(delay->place, "a delay needs flow:trigger=\"after\"");
  }
  return transition;
}

Target read_choice(const XmlElement& choice, Move move, ScxmlContent& content, Reading& reading) {
  const std::string_view measure = move == Move::best ? "score" : "weight";
  choice.allow({"target", measure});
  choice.expect_empty();
  Target target = reading.target(content.name(choice.required("target").value_or(Mention{})));
  const std::optional<Mention> text = choice.required(measure);
  if (text && move == Move::best) target.score = reading.score(content.name(*text));
  if (text && move == Move::random) target.weight = reading.weight(*text);
  return target;
}

void read_move(const XmlElement& element, Transition& transition, ScxmlContent& content,
               Reading& reading) {
  for (Mention& state : content.names(element.attribute("target"))) {
    transition.targets.push_back(reading.target(std::move(state)));
  }
  const Move move = one_of(move_names, element.attribute("flow:move"), reading.findings)
                        .value_or(transition.targets.empty() ? Move::stay : Move::to);
  const std::size_t most = move == Move::push || move == Move::replace ? 1 : 0;
  if (move != Move::to && transition.targets.size() > most) {
    reading.findings.error(transition.place,
                           in_quotes(word_for(move_names, move)) +
                               (most == 1 ? " takes one target" : " takes no 'target'"));
  }
  transition.move = move;
}

}  // namespace

ScxmlTransition read_scxml_transition(const XmlElement& element, ScxmlContent& content,
                                      Reading& reading) {
  constexpr auto types = std::to_array<Word<bool>>({{"internal", true}, {"external", false}});
  element.allow({"event", "cond", "target", "type", "flow:trigger", "flow:delay", "flow:move",
                 "flow:reenter", "flow:consume"});
  Transition transition = with_trigger(element, content, reading);
  read_move(element, transition, content, reading);
  transition.consume = content.flag(element.attribute("flow:consume")).value_or(false);
  element.for_each_child([&](const XmlElement& child) {
    if (child.name() == "via" && !transition.via) {
      transition.via = content.command(child, Reading::Role::via);
    } else if (child.name() == "choice" && picks_a_target(transition.move)) {
      transition.targets.push_back(read_choice(child, transition.move, content, reading));
    } else {
      content.add_action(element, child, transition.actions);
    }
  });
  return {std::move(transition),
          one_of(types, element.attribute("type"), reading.findings).value_or(false),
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

#include "prover/survey.hpp"

#include <algorithm>
#include <numeric>

#include "core/names.hpp"
#include "expression/term.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail::proving {
namespace {

/// A visitor for `Walk`.
struct SurveyVisitor {
  void operator()(const Guard& guard, EventAtHand /*event*/) {
    survey.asks_the_game |= guard.kind == Guard::Kind::call;
    if (guard.expression) read(*guard.expression);
  }

  void operator()(const Action& action, EventAtHand /*event*/) {
    using enum Action::Kind;
    if (action.kind == raise || action.kind == send || (action.kind == send_up && is_inner)) {
      sent.insert(action.text);
    }
    if (action.delay > Duration::zero()) note_delay(*root, action.delay, false);
    if (action.expression) read(*action.expression);
    for (const Parameter& parameter : action.parameters) read(parameter.value);
  }

  void operator()(const Transition& transition) {
    for (const EventSpec& event : transition.events) want(event.name);
    if (transition.trigger == Trigger::after) {
      note_delay(*state, transition.delay, transition.delay_variable.has_value());
    }
    survey.goes_back |= transition.move == Move::back;
    survey.has_exit_commands |= transition.via || transition.overlap;
    if (transition.overlap && (transition.overlap->script || transition.overlap->flow)) {
      survey.obstacle = "line " + std::to_string(transition.place.line) +
                        " has a script or flow as its overlap, which a save does not hold";
    }
    if (transition.move != Move::best) return;
    const bool has_expression = std::ranges::any_of(
        transition.targets, [](const Target& target) { return target.expression.has_value(); });
    for (const Target& target : transition.targets) {
      survey.asks_the_game |= !target.expression;
      if (target.expression) read(*target.expression);
      if (has_expression && !target.expression) survey.open_scores.insert(target.score.name);
    }
  }

  void operator()(const Line& line) {
    if (line.kind == Line::Kind::wait_for) want(line.event.name);
    if (line.kind == Line::Kind::wait) {
      note_delay(*state, line.delay, line.delay_variable.has_value());
    }
    if (line.kind == Line::Kind::skipped) survey.skippable.insert(state);
  }

  void operator()(const CommandSpec& command) {
    if (!command.success_event.empty()) sent.insert(command.success_event);
    if (command.flow && std::ranges::count(survey.flows, command.flow.get()) == 0) {
      survey.flows.push_back(command.flow.get());
    }
  }

  void read(const Expression& expression) {
    for (const Operation& operation : expression.term->operations) {
      survey.asks_the_game |= calls_the_game(operation.op);
      if (operation.op == Operator::score && survey.obstacle.empty()) {
        survey.obstacle = "line " + std::to_string(expression.place.line) +
                          " computes with the game's score " + in_quotes(operation.value.text) +
                          ", which can be any number. Put the comparison into a guard of the game";
      }
      if (!is_comparison(operation.op)) continue;
      for (const auto& [name, other] : {std::pair{operation.left, operation.right},
                                        std::pair{operation.right, operation.left}}) {
        if (name->op == Operator::event_name && other->op == Operator::literal) {
          want(other->value.text);
        }
      }
    }
  }

  void note_delay(const State& owner, Duration delay, bool is_variable) {
    Survey::Delays& known = survey.delays[&owner];
    known.has_variables |= is_variable;
    if (!is_variable) known.unit = std::gcd(known.unit, delay.count());
  }

  void want(const std::string& name) {
    if (!name.empty()) survey.wanted_events.insert(name);
  }

  Survey& survey;
  const State* root = nullptr;
  const State* state = nullptr;
  bool is_inner = false;
  std::set<std::string> sent{};
};

}  // namespace

Survey::Survey(const Definition& outermost) : flows{&outermost} {
  SurveyVisitor visitor{*this};
  bool is_scxml = false;
  for (std::size_t i = 0; i < flows.size(); ++i) {  // the walk adds the inner ones
    const Model& model = flows[i]->model;
    visitor.is_inner = i > 0;
    visitor.root = &model.states[root_state];
    has_late_variables |= std::ranges::count(model.first_values, ValueType::none, &Value::type) > 0;
    is_scxml = is_scxml || model.raises_done_events;
    for (const State& state : model.states) {
      visitor.state = &state;
      has_exit_commands |= state.exit_via.has_value();
      for (const EventSpec& event : state.defers) visitor.want(event.name);
      Walk{visitor}.state(state);
    }
  }
  const auto is_sent = [&sent = visitor.sent](const std::string& name) {
    const auto below = sent.lower_bound(name + '.');
    return sent.contains(name) || (below != sent.end() && below->starts_with(name + '.'));
  };
  while (wanted_events.contains(unnamed_event) || is_sent(unnamed_event)) unnamed_event += '_';
  if (wanted_events.erase("*") > 0) wanted_events.insert(unnamed_event);
  for (const std::string& name : wanted_events) {
    const auto is_below = [&](const char* word) { return EventPattern{word}.matches(Event{name}); };
    if (is_sent(name) || (is_scxml && (is_below("done.state") || is_below("done.invoke")))) {
      own_events.insert(name);
    }
  }
}

}  // namespace sceneflow::detail::proving

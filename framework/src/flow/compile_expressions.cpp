#include <algorithm>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "expression/placeholders.hpp"
#include "flow/checks.hpp"
#include "flow/declarations.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

using Guesses = FlowVocabulary::Guesses;

/// A visitor for `Walk`.
class ExpressionCompiler {
 public:
  ExpressionCompiler(Model& model, FlowVocabulary& names, Findings& findings)
      : model_(model), names_(names), findings_(findings) {}

  void operator()(Guard& guard, EventAtHand event) {
    if (guard.args) check_call(guard.callback, *guard.args, "guard");
    if (guard.kind != Guard::Kind::expression || !guard.expression) return;
    const Term* term = compile(*guard.expression, ValueType::boolean, event);
    if (term != nullptr && has_type(*guard.expression, ValueType::boolean, "a condition")) {
      simplify(guard, term->root());
    }
  }

  void operator()(Action& action, EventAtHand event) {
    if (action.kind == Action::Kind::set) return compile_assignment(action, event);
    if (action.kind == Action::Kind::log) return compile_log(action);
    if (action.args && action.kind == Action::Kind::call) {
      check_call(action.callback, *action.args, "action");
    } else if (action.args) {
      check_placeholders(*action.args);
    }
    if (action.expression) compile(*action.expression, ValueType::none, event);
    for (Parameter& each : action.parameters) compile(each.value, ValueType::none, event);
  }

  void operator()(Target& target, EventAtHand event) {
    if (!target.expression) return;
    const Term* term =
        compile(*target.expression, ValueType::number, event, Guesses::guards_and_scores);
    if (term == nullptr || !has_type(*target.expression, ValueType::number, "a score")) return;
    if (term->root().op != Operator::score) return;
    target.score = model_.callbacks[term->root().index];
    target.expression.reset();
  }

  void operator()(Transition& transition) {
    if (transition.delay_variable) transition.delay = resolve_delay(*transition.delay_variable);
  }

  void operator()(Line& line) {
    if (line.delay_variable) line.delay = resolve_delay(*line.delay_variable);
  }

  void operator()(CommandSpec& command) {
    check_placeholders(command.args);
    if (command.flow && !command.args.empty()) check_first_values(command);
  }

 private:
  /// Null after a mistake.
  const Term* compile(Expression& expression, ValueType wanted, EventAtHand event,
                      Guesses guesses = Guesses::guards) {
    std::vector<Mistake> warnings;
    auto compiled = names_.compile(expression, wanted, guesses, &warnings);
    if (const auto* mistake = std::get_if<Mistake>(&compiled)) {
      refuse(expression, wanted, *mistake);
      return nullptr;
    }
    for (Mistake& each : warnings) {
      findings_.warn(place_in(expression, each.offset), std::move(each.message));
    }
    expression.term = std::make_shared<const Term>(std::move(std::get<Term>(compiled)));
    const auto& operations = expression.term->operations;
    if (const auto reader = std::ranges::find_if(operations, reads_event, &Operation::op);
        reader != operations.end() && event == EventAtHand::no) {
      findings_.error(place_in(expression, reader->offset),
                      "there is no event here; keep what you need in a variable when it comes");
    }
    return expression.term.get();
  }

  /// What was meant as a text has lost its quotes if YAML took them for its own.
  void refuse(const Expression& expression, ValueType wanted, const Mistake& mistake) {
    const std::string& text = expression.text;
    std::string message = mistake.message;
    if (wanted == ValueType::text && expression.dialect == Dialect::yaml && text.size() < 200 &&
        text.find_first_of("+\"") == std::string::npos && !text.starts_with('\'')) {
      message = message.substr(0, message.find("; a text needs"));
      message += message.ends_with('?') ? " Y" : "; Y";
      message += "AML drops the outer quotes, so write a text as \"" +
                 literal_of(Value::of_text(text), Dialect::yaml) + '"';
    }
    findings_.error(place_in(expression, mistake.offset), std::move(message));
  }

  bool has_type(const Expression& expression, ValueType wanted, const std::string& subject) {
    const ValueType type = expression.term->root().type;
    if (can_take(wanted, type)) return true;
    refuse(expression, wanted,
           {0, subject + " is " + with_article(wanted) + ", and this is " + with_article(type)});
    return false;
  }

  /// What 1.0 could say stays what it was, for the table's fast paths and for the writers.
  void simplify(Guard& guard, const Operation& root) {
    const bool negated = root.op == Operator::logical_not;
    const Operation& only = negated ? *root.left : root;
    if (only.op == Operator::guard) {
      guard = {Guard::Kind::call, negated, model_.callbacks[only.index], {}};
    } else if (only.op == Operator::in_state) {
      guard = {Guard::Kind::in_state,
               negated,
               {},
               {only.value.text, guard.expression->place, only.index}};
    } else if (only.op == Operator::literal) {
      guard = {Guard::Kind::constant, negated == (only.value.whole != 0), {}, {}};
    }
  }

  void compile_assignment(Action& action, EventAtHand event) {
    const Variable* variable = resolve(*action.variable);
    if (variable == nullptr || !action.expression) return;
    const ValueType type = variable->type;
    const Term* term = compile(*action.expression, type, event);
    if (term == nullptr || can_take(type, term->root().type)) return;
    const ValueType given = term->root().type;
    std::string message = in_quotes(variable->name) + " was declared as " + with_article(type) +
                          ", so it cannot be set to " + with_article(given);
    if (type == ValueType::integer && given == ValueType::number) {
      message += "; for fractions, give it a first value such as 0.0";
    } else if (type == ValueType::duration && can_take(ValueType::number, given)) {
      message += "; a duration needs a unit";
    }
    refuse(*action.expression, type, {0, std::move(message)});
  }

  void compile_log(Action& action) {
    if (!action.expression) return;
    auto compiled = names_.compile(*action.expression, ValueType::none, Guesses::none);
    Term* term = std::get_if<Term>(&compiled);
    const auto calls = [](const Operation& each) { return calls_the_game(each.op); };
    if (term == nullptr || model_.variables.empty() ||
        std::ranges::any_of(term->operations, calls)) {
      action.expression = {};
      return;
    }
    action.expression->term = std::make_shared<const Term>(std::move(*term));
  }

  const Variable* resolve(VariableReference& reference) {
    reference.id = model_.find_variable(reference.name);
    if (reference.id != no_variable) return &model_.variables[reference.id];
    findings_.error(reference.place, names_.unknown_variable(reference.name));
    return nullptr;
  }

  /// Gives the delay that it has at first.
  Duration resolve_delay(VariableReference& reference) {
    const Variable* variable = resolve(reference);
    if (variable == nullptr) return {};
    if (variable->type != ValueType::duration) {
      findings_.error(reference.place, "a delay is a duration, such as 10s, and " +
                                           in_quotes(variable->name) + " is " +
                                           with_article(variable->type));
    }
    return std::max(Duration{variable->first.whole}, Duration::zero());
  }

  void check_call(const Callback& callback, const Args& args, const std::string& what) {
    check_placeholders(args);
    if (callback.invoke == nullptr || callback.invoke_with_args != nullptr) return;
    findings_.error(node_of(args).place,
                    "the " + what + ' ' + in_quotes(callback.name) +
                        " takes no args; to get them, it needs a const sceneflow::Args& parameter");
  }

  void check_placeholders(const Args& args) {
    if (!model_.expands_args) return;
    for_each_placeholder(args, [&](std::string_view name, const Args& text, std::size_t offset) {
      if (findings_.is_full() || model_.find_variable(name) != no_variable) return;
      const Place place = place_in({node_of(text).text, node_of(text).place}, offset);
      findings_.error(place, name.empty() ? "a variable's name is missing after this '$'; for a "
                                            "dollar sign, write '$$'"
                                          : names_.unknown_variable(name));
    });
  }

  void check_first_values(const CommandSpec& command) {
    if (!command.args.is_map()) {
      return findings_.error(node_of(command.args).place,
                             "the args of a flow are a map from its variables to their values");
    }
    const Model& inner = command.flow->model;
    for (const Args& entry : node_of(command.args).items) {
      if (findings_.is_full()) return;
      const VariableId id = inner.find_variable(entry.key());
      if (id == no_variable) {
        findings_.error(key_node_of(entry).place,
                        "in that flow " + unknown_variable(inner, entry.key()));
      } else if (const ValueType type = inner.variables[id].type; !fits(entry, type)) {
        findings_.error(node_of(entry).place, in_quotes(entry.key()) + " is " + with_article(type) +
                                                  ", and cannot be " + describe(entry));
      }
    }
  }

  [[nodiscard]] bool fits(const Args& value, ValueType type) const {
    const std::string_view text = node_of(value).text;
    if (!value.is_text()) return false;
    if (parse_value(text, type)) return true;
    if (!text.starts_with('$') || !is_identifier(text.substr(1))) return false;
    const VariableId id = model_.find_variable(text.substr(1));
    return id == no_variable || can_take(type, model_.variables[id].type);  // that is reported
  }

  Model& model_;
  FlowVocabulary& names_;
  Findings& findings_;
};

/// An `after` counts from before the entry actions, but its variable is read after them.
void mark_retiming_actions(State& state) {
  const auto has_variable = [](const Transition& each) { return each.delay_variable.has_value(); };
  if (std::ranges::none_of(state.transitions, has_variable)) return;
  const auto mark = [](Action& action, EventAtHand /*event*/) { action.retimes = true; };
  Walk{mark}.actions(state.on_enter, EventAtHand::perhaps);
}

}  // namespace

void compile_expressions(Model& model, const GameNames& game, Findings& findings) {
  FlowVocabulary names{model, game};
  declare_variables(model, names, findings);
  ExpressionCompiler compiler{model, names, findings};
  Walk{compiler}.model(model);
  for (State& state : model.states) mark_retiming_actions(state);
}

}  // namespace sceneflow::detail

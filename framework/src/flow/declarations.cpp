#include "flow/declarations.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "expression/evaluator.hpp"
#include "expression/placeholders.hpp"
#include "flow/walk.hpp"

namespace sceneflow::detail {
namespace {

/// How far a type is followed from one late variable to another.
constexpr int most_learning_rounds = 16;

/// For a term of literals and variables.
class ConstantEvaluator final : public Evaluator {
 public:
  explicit ConstantEvaluator(const std::vector<Value>& values) : Evaluator(values.data()) {}

 private:
  [[nodiscard]] const Event* event() const noexcept override { return nullptr; }
  bool is_in(std::uint32_t /*state*/) override { return false; }
  std::optional<double> call(std::uint32_t /*callback*/) override { return std::nullopt; }
};

bool needs_a_machine(const Operation& operation) {
  return operation.op >= Operator::guard && !has_operand(operation.op);
}

void initialize(Variable& variable, Expression& initializer, const Model& model,
                FlowVocabulary& names, Findings& findings) {
  auto compiled = names.compile(initializer, ValueType::none, FlowVocabulary::Guesses::none);
  if (const auto* mistake = std::get_if<Mistake>(&compiled)) {
    return findings.error(place_in(initializer, mistake->offset), mistake->message);
  }
  initializer.term = std::make_shared<const Term>(std::move(std::get<Term>(compiled)));
  ConstantEvaluator evaluator{model.first_values};
  if (std::ranges::any_of(initializer.term->operations, needs_a_machine)) {
    findings.error(initializer.place, "a first value can use only literals and earlier variables");
  } else if (Value first = evaluator.value(initializer.term->root());
             evaluator.trouble() == Trouble::none) {
    variable.first = std::move(first);
  } else {
    findings.error(initializer.place, evaluator.complaint());
  }
}

void check_declaration(const Variable& variable, const Model& model, Findings& findings) {
  const std::string name = in_quotes(variable.name);
  if (!is_identifier(variable.name)) {
    findings.error(variable.place, name +
                                       " cannot name a variable: use letters, digits and _, "
                                       "and do not begin with a digit");
  } else if (is_keyword(variable.name)) {
    findings.error(variable.place, name + " cannot name a variable: expressions use that word");
  } else if (const VariableId id = model.find_variable(variable.name); id != no_variable) {
    findings.error(variable.place, "the name " + name + " is taken by the variable on line " +
                                       std::to_string(model.variables[id].place.line));
  }
  if (!is_valid(variable.first)) {
    findings.error(variable.place,
                   "the first value of " + name + " is " + limit_of(variable.first.type));
  }
}

/// A variable without a first value has the type of what is assigned to it. If that is only a
/// payload, it has the type that its uses need, and else it is a text.
void infer_late_types(Model& model, FlowVocabulary& names) {
  const auto learn_from = [&](const Expression& expression, ValueType wanted) {
    return names.compile(expression, wanted, FlowVocabulary::Guesses::guards);
  };
  const auto assignments = [&](const Action& action, EventAtHand /*event*/) {
    const VariableId id =
        action.variable ? model.find_variable(action.variable->name) : no_variable;
    if (!action.expression || id == no_variable) return;
    const auto compiled = learn_from(*action.expression, model.variables[id].type);
    const Term* term = std::get_if<Term>(&compiled);
    if (term != nullptr && !term->is_guessed) names.learn(id, term->root().type);
  };
  const auto conditions = [&](const Guard& guard, EventAtHand /*event*/) {
    if (guard.expression) static_cast<void>(learn_from(*guard.expression, ValueType::boolean));
  };
  for (int round = 0; round < most_learning_rounds; ++round) {
    Walk{assignments}.model(model);
    if (names.has_learned()) continue;
    Walk{conditions}.model(model);
    if (!names.has_learned()) break;
  }
  for (VariableId id = 0; id < model.variables.size(); ++id) names.learn(id, ValueType::text);
}

}  // namespace

void declare_variables(Model& model, FlowVocabulary& names, Findings& findings) {
  if (model.variables.size() > most_variables) {
    findings.error(model.variables[most_variables].place,
                   "this is past the limit of " + std::to_string(most_variables) + " variables");
    model.variables.resize(most_variables);
  }
  model.variable_ids.clear();
  model.first_values.clear();
  std::size_t computed_text = 0;
  for (Variable& variable : model.variables) {
    if (variable.initializer && computed_text <= longest_expansion) {
      initialize(variable, *variable.initializer, model, names, findings);
      computed_text += variable.first.text.size();
      if (computed_text > longest_expansion) {
        findings.error(variable.place, "the first values are past the limit of " +
                                           std::to_string(longest_expansion) + " bytes of text");
      }
    }
    check_declaration(variable, model, findings);
    variable.type = variable.first.type;
    model.variable_ids.emplace(variable.name, static_cast<VariableId>(model.first_values.size()));
    model.first_values.push_back(variable.first);
  }
  if (std::ranges::count(model.variables, ValueType::none, &Variable::type) > 0) {
    infer_late_types(model, names);
  }
}

std::string unknown_variable(const Model& model, std::string_view name) {
  std::vector<std::string_view> known;
  for (const Variable& variable : model.variables) known.push_back(variable.name);
  return "there is no variable " + in_quotes(name) + suggestion(name, known);
}

}  // namespace sceneflow::detail

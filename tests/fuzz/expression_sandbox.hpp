#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "expression/evaluator.hpp"
#include "flow/declarations.hpp"

namespace expression_test {

using namespace sceneflow;
using namespace sceneflow::detail;

/// A few names for expressions to use. Of its states only "ask" is active. Its guard `night` holds,
/// `has-key` does not, `blind` lacks its payload, and its score `luck` is 2.5.
class Sandbox {
 public:
  Sandbox() {
    declare("herbs", Value::of_integer(2));
    declare("needed", Value::of_integer(3));
    declare("speed", Value::of_number(1.5));
    declare("done", Value::of_boolean(false));
    declare("limit", Value::of_duration(std::chrono::minutes{2}));
    declare("item", Value::of_text("herb"));
    for (const char* name : {"ask", "far-away", "two words"}) {
      model.states.emplace_back().name = name;
    }
    Findings none;
    declare_variables(model, names_, none);
  }

  std::variant<Expression, Mistake> compile(std::string text, Dialect dialect = Dialect::yaml,
                                            ValueType wanted = ValueType::none) {
    Expression expression{std::move(text), {}, dialect};
    auto compiled = names_.compile(expression, wanted, FlowVocabulary::Guesses::none);
    if (auto* mistake = std::get_if<Mistake>(&compiled)) return std::move(*mistake);
    expression.term = std::make_shared<const Term>(std::move(std::get<Term>(compiled)));
    return expression;
  }

  struct Answer {
    Value value;  // none after trouble
    Trouble trouble;
    std::string complaint;
  };

  Answer evaluate(const Expression& expression) {
    Run run{*this};
    Value value = run.value(expression.term->root());
    if (const Decision& quick = expression.term->decision; !quick.empty()) {
      ++decisions;
      if (Value::of_boolean(quick.holds(model.first_values.data())) != value) {
        refuse("the decision differs: " + expression.text);
      }
    }
    if (run.trouble() != Trouble::none) return {{}, run.trouble(), run.complaint()};
    return {std::move(value), Trouble::none, {}};
  }

  Model model;
  std::optional<Event> event;
  std::vector<std::string> calls;
  int decisions = 0;  // how often `evaluate` has also checked the quick form

 private:
  struct Run final : Evaluator {
    explicit Run(Sandbox& around) : Evaluator(around.model.first_values.data()), box(around) {}

    [[nodiscard]] const Event* event() const noexcept override {
      return box.event ? &*box.event : nullptr;
    }
    bool is_in(std::uint32_t state) override { return state == 1; }
    std::optional<double> call(std::uint32_t callback) override {
      const std::string& name = box.calls.emplace_back(box.model.callbacks[callback].name);
      if (name == "blind") return NAN;
      if (name == "luck") return 2.5;
      return name == "night" ? 1 : 0;
    }

    Sandbox& box;
  };

  void declare(const char* name, Value first) {
    model.variables.push_back({name, {}, std::move(first)});
  }

  GameNames::Callbacks guards_{{"night", {}}, {"has-key", {}}, {"blind", {}}};
  GameNames::Callbacks scores_{{"luck", {}}};
  GameNames game_{&guards_, &scores_};
  FlowVocabulary names_{model, game_};
};

}  // namespace expression_test

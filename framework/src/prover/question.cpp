#include "prover/question.hpp"

#include <algorithm>

#include "expression/evaluator.hpp"
#include "flow/flow_vocabulary.hpp"
#include "machine/paths.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail::proving {
namespace {

/// For a term that reads only variables and states.
class RestingEvaluator final : public Evaluator {
 public:
  explicit RestingEvaluator(Chart& chart) : Evaluator(variables_of(chart).data()), chart_(chart) {}

 private:
  [[nodiscard]] const Event* event() const noexcept override { return nullptr; }
  bool is_in(std::uint32_t state) override { return chart_.find(chart_.table()[state]) != nullptr; }
  std::optional<double> call(std::uint32_t /*callback*/) override { return std::nullopt; }

  Chart& chart_;
};

void compile_invariant(Expression& invariant, FlowVocabulary& names, Findings& findings) {
  auto compiled = names.compile(invariant, ValueType::boolean, FlowVocabulary::Guesses::none);
  if (const auto* mistake = std::get_if<Mistake>(&compiled)) {
    return findings.error(place_in(invariant, mistake->offset), mistake->message);
  }
  invariant.term = std::make_shared<const Term>(std::move(std::get<Term>(compiled)));
  if (const ValueType type = invariant.term->root().type; type != ValueType::boolean) {
    findings.error(invariant.place, "a condition is a boolean, and this is " + with_article(type));
  } else if (std::ranges::any_of(invariant.term->operations, reads_event, &Operation::op)) {
    findings.error(invariant.place, "this is asked between steps, where there is no event");
  }
}

}  // namespace

const Expression* Question::broken_in(Chart& outermost) const {
  for (const Expression& invariant : invariants) {
    RestingEvaluator evaluator{outermost};
    if (!evaluator.holds(invariant.term->root()) || evaluator.trouble() != Trouble::none) {
      return &invariant;
    }
  }
  return nullptr;
}

Result<Question> read_question(const Definition& flow, const ProofSettings& settings) {
  Question question;
  Findings findings;
  if (settings.reach) {
    const Result<const CompiledState*> goal = locate_state(flow, *settings.reach);
    if (!goal) return Result<Question>{failure("--reach: " + goal.problems().front().message)};
    question.goal = goal.value();
    if (question.goal->model->is_history()) {
      findings.error({}, "--reach: a history is never active");
    }
  }
  Model model = settings.always.empty() ? Model{} : flow.model;
  const Callback unused;
  const GameNames without_a_game{.stand_in = &unused};
  FlowVocabulary names{model, without_a_game};
  for (const std::string& text : settings.always) {
    question.invariants.push_back({text, {std::make_shared<Source>("--always", text), 1, 1}});
    compile_invariant(question.invariants.back(), names, findings);
  }
  return {std::move(question), findings.result()};
}

}  // namespace sceneflow::detail::proving

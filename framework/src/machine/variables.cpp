#include "machine/variables.hpp"

#include <limits>

#include "expression/evaluator.hpp"
#include "expression/placeholders.hpp"
#include "machine/instrumentation.hpp"

namespace sceneflow::detail {
namespace {

const Term& read_term(const Chart& chart, const Expression& expression, const Activation& reader) {
  if (Oracle* oracle = oracle_of(chart)) oracle->on_read(chart, *expression.term, reader);
  return *expression.term;
}

class ChartEvaluator final : public Evaluator {
 public:
  ChartEvaluator(Chart& chart, const Cause& cause, GuardMode mode, Activation& state) noexcept
      : Evaluator(variables_of(chart).data()),
        chart_(chart),
        cause_(cause),
        mode_(mode),
        state_(state) {}

  SCENEFLOW_COLD void report(const Expression& expression) const {
    if (trouble() == Trouble::interrupted) return;
    const bool is_limit = trouble() == Trouble::overflow || trouble() == Trouble::long_text;
    report(fault(is_limit ? Errc::limit : Errc::misuse, complaint(expression)));
  }

  void report(Outcome&& fault) const noexcept {
    report_guard_exception(chart_, mode_, state_, std::move(fault));
  }

 private:
  [[nodiscard]] const Event* event() const noexcept override { return cause_.event(); }

  bool is_in(std::uint32_t state) override { return chart_.find(chart_.table()[state]) != nullptr; }

  std::optional<double> call(std::uint32_t callback) override {
    const bool was_running = chart_.running();
    const Callback& called = chart_.definition()->model.callbacks[callback];
    const std::optional<double> answer = evaluate(chart_, cause_, mode_, called, state_);
    return was_running == chart_.running() ? answer : std::nullopt;
  }

  Chart& chart_;
  const Cause& cause_;
  GuardMode mode_;
  Activation& state_;
};

}  // namespace

const Value& read_variable(const Chart& chart, VariableId id) {
  if (Oracle* oracle = oracle_of(chart)) oracle->on_read_variable(chart, id);
  return variables_of(chart)[id];
}

void set_variable(Chart& chart, VariableId id, Value value) {
  const ValueType type = chart.definition()->model.variables[id].type;
  SCENEFLOW_ASSERT(can_take(type, value.type) && is_valid(value), "a variable keeps its type");
  chart.part<Variables>().values[id] = converted(std::move(value), type);
}

void set_variable_now(Chart& chart, VariableId id, Value value) {
  Scheduler& scheduler = chart.scheduler;
  if (scheduler.dead()) return;
  const bool from_outside = !scheduler.in_step();
  const Scheduler::Step step{scheduler};
  set_variable(chart, id, std::move(value));
  if (chart.has_eventless) chart.request_work();
  chart.tell_monitors(Interest::actions,
                      [&](Monitor& each) { each.on_variable_set(chart, id, from_outside); });
}

Enabled ask_expression(Chart& chart, const Cause& cause, GuardMode mode,
                       const Expression& condition, Activation& state) noexcept {
  if (const Decision& decision = read_term(chart, condition, state).decision; !decision.empty()) {
    return decision.holds(variables_of(chart).data()) ? Enabled::yes : Enabled::no;
  }
  ChartEvaluator evaluator{chart, cause, mode, state};
  Enabled answer = Enabled::failed;
  attempt(
      [&] {
        const bool holds = evaluator.holds(condition.term->root());
        const Trouble trouble = evaluator.trouble();
        if (is_fault(trouble)) return evaluator.report(condition);
        const bool may_hold = trouble == Trouble::missing && mode.only_asking;
        answer = (trouble == Trouble::none ? holds : may_hold) ? Enabled::yes : Enabled::no;
      },
      [&](Outcome&& fault) { evaluator.report(std::move(fault)); });
  return answer;
}

std::optional<double> evaluate(Chart& chart, const Cause& cause, GuardMode mode,
                               const Expression& score, Activation& state) noexcept {
  ChartEvaluator evaluator{chart, cause, mode, state};
  std::optional<double> answer;
  attempt(
      [&] {
        const double number = evaluator.number(read_term(chart, score, state).root());
        if (is_fault(evaluator.trouble())) return evaluator.report(score);
        const bool has_value = evaluator.trouble() == Trouble::none;
        answer = has_value ? number : std::numeric_limits<double>::quiet_NaN();
      },
      [&](Outcome&& fault) { evaluator.report(std::move(fault)); });
  return answer;
}

std::optional<Value> value_of(Chart& chart, const Cause& cause, GuardMode mode,
                              const Expression& expression, Activation& state) {
  ChartEvaluator evaluator{chart, cause, mode, state};
  Value value = evaluator.value(read_term(chart, expression, state).root());
  if (evaluator.trouble() == Trouble::none) return value;
  evaluator.report(expression);
  return std::nullopt;
}

std::optional<double> call_with_args(Chart& chart, const Cause& cause, GuardMode mode,
                                     const Callback& callback, const Args& args,
                                     Activation& state) {
  if (const std::optional<Args> given = with_values(chart, args)) {
    return callback.invoke_with_args(callback.address(), chart.controller, cause, *given);
  }
  report_guard_exception(chart, mode, state, expansion_fault());
  return std::nullopt;
}

std::string logged_text(Chart& chart, const Cause& cause, const Action& log, Activation& state) {
  const auto value = log.expression
                         ? value_of(chart, cause, {.only_asking = true}, *log.expression, state)
                         : std::nullopt;
  return value ? text_of(*value) : log.text;
}

std::optional<Args> with_values(const Chart& chart, const Args& args) {
  const Model& model = chart.definition()->model;
  if (!model.expands_args) return args;
  return expand_placeholders(args, [&](std::string_view name) -> const Value& {
    return read_variable(chart, model.find_variable(name));
  });
}

Outcome expansion_fault() {
  return fault(Errc::limit, "the variables in these args are past the limit of " +
                                std::to_string(longest_expansion) + " bytes");
}

}  // namespace sceneflow::detail

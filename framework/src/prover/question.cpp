#include "prover/question.hpp"

#include <algorithm>

#include "expression/evaluator.hpp"
#include "expression/parser.hpp"
#include "machine/inner_flows.hpp"
#include "machine/paths.hpp"

namespace sceneflow::detail::proving {
namespace {

/// The state that runs the flow into which a path leads. A state's name may have a slash itself.
StateId first_state_on(const Definition& flow, std::string_view path) {
  for (std::size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
    const StateId id = flow.index.find(path.substr(0, slash));
    if (id != no_state && flow.table[id].command && flow.table[id].command->flow) return id;
  }
  return no_state;
}

Result<StatePath> find_state_path(const Definition& flow, std::string_view path) {
  const Result<const CompiledState*> found = locate_state(flow, path);
  if (!found) return Result<StatePath>{static_cast<const Result<void>&>(found)};
  const CompiledState& state = *found.value();
  if (state.model->is_history()) return Result<StatePath>{failure("a history is never active")};
  const std::string_view prefix = path.substr(0, path.size() - state.name.size());
  return {StatePath{&state, std::string{prefix},
                    prefix.empty() ? state.id : first_state_on(flow, path)},
          {}};
}

/// The variables and states of a flow, and by their paths those of its inner flows.
class PathVocabulary final : public Vocabulary {
 public:
  PathVocabulary(const Definition& flow, Invariant& invariant)
      : flow_(flow), invariant_(invariant) {}

 private:
  std::optional<Meaning> find(std::string_view name) override {
    const Result<VariablePlace> place = locate_variable(flow_, name);
    const StateId outer = first_state_on(flow_, name);
    if (!place) {
      if (outer != no_state) wrong_path_ = name;
      return std::nullopt;
    }
    const detail::Variable& variable = place.value().variable();
    invariant_.variables.push_back({std::string{name}, outer});
    return Meaning{
        variable.first.type == ValueType::none ? Operator::late_variable : Operator::variable,
        static_cast<std::uint32_t>(invariant_.variables.size() - 1), variable.type};
  }

  std::optional<std::uint32_t> find_state(std::string_view name) override {
    const Result<StatePath> state = find_state_path(flow_, name);
    if (!state) return std::nullopt;
    invariant_.states.push_back(state.value());
    return static_cast<std::uint32_t>(invariant_.states.size() - 1);
  }

  std::optional<Meaning> assume(const Operation& /*name*/, ValueType /*type*/) override {
    return std::nullopt;
  }
  void learn(std::uint32_t /*variable*/, ValueType /*type*/) override {}

  /// The parser has read a path that leads nowhere as a division.
  std::string unknown(std::string_view name) override {
    const bool is_path = wrong_path_.starts_with(std::string{name} + '/');
    return locate_variable(flow_, is_path ? wrong_path_ : name).problems().front().message;
  }
  std::string unknown_state(std::string_view name) override {
    return find_state_path(flow_, name).problems().front().message;
  }

  const Definition& flow_;
  Invariant& invariant_;
  std::string wrong_path_;
};

class RestingEvaluator final : public Evaluator {
 public:
  RestingEvaluator(Chart& chart, const Invariant& invariant, const Value* values)
      : Evaluator(values), chart_(chart), invariant_(invariant) {}

 private:
  [[nodiscard]] const Event* event() const noexcept override { return nullptr; }
  bool is_in(std::uint32_t state) override { return invariant_.states[state].is_active_in(chart_); }
  std::optional<double> call(std::uint32_t /*callback*/) override { return std::nullopt; }

  Chart& chart_;
  const Invariant& invariant_;
};

std::optional<Mistake> compile_invariant(Invariant& invariant, const Definition& flow) {
  PathVocabulary names{flow, invariant};
  auto parsed = parse_expression(invariant.expression.text, Dialect::yaml, names);
  if (const auto* mistake = std::get_if<Mistake>(&parsed)) return *mistake;
  Term& term = std::get<Term>(parsed);
  if (auto mistake = check_types(term, ValueType::boolean, names)) return mistake;
  if (const ValueType type = term.root().type; type != ValueType::boolean) {
    return Mistake{0, "a condition is a boolean, and this is " + with_article(type)};
  }
  if (std::ranges::any_of(term.operations, reads_event, &Operation::op)) {
    return Mistake{0, "this is asked between steps, where there is no event"};
  }
  invariant.expression.term = std::make_shared<const Term>(std::move(term));
  return std::nullopt;
}

}  // namespace

bool StatePath::is(const Chart& chart, const CompiledState& other) const {
  return &other == state && path_to(chart, chart.outermost()) == prefix;
}

bool StatePath::is_active_in(Chart& outermost) const {
  bool found = false;
  for_each_chart(outermost, [&](Chart& chart) {
    found = found || (&chart.table()[root_state] == state->path[0] &&
                      chart.find(*state) != nullptr && is(chart, *state));
  });
  return found;
}

bool Invariant::holds_in(Chart& outermost) const {
  std::vector<Value> values;
  values.reserve(variables.size());
  for (const Variable& each : variables) {
    values.push_back(locate_variable(outermost, each.path).value().value());
  }
  RestingEvaluator evaluator{outermost, *this, values.data()};
  return evaluator.holds(expression.term->root()) && evaluator.trouble() == Trouble::none;
}

std::vector<CellId> Invariant::cells_in(const Layout& layout) const {
  std::vector<CellId> cells;
  for (const auto& [path, outer] : variables) {
    if (outer == no_state) {
      cells.push_back(layout.cell_of(layout.flow.model.find_variable(path)));
    } else {
      const RegionId region = layout.region_of(outer);
      cells.push_back(region);
      cells.push_back(layout.regions[region].variables.at(path.substr(path.rfind('/') + 1)));
    }
  }
  for (const StatePath& state : states) cells.push_back(layout.region_of(state.outer));
  return cells;
}

Result<Question> read_question(const Definition& flow, const ProofSettings& settings) {
  Question question;
  Findings findings;
  const auto state_path = [&](const std::string& option, const std::string& path) {
    const Result<StatePath> found = find_state_path(flow, path);
    if (!found) findings.error({}, option + ": " + found.problems().front().message);
    return found ? found.value() : StatePath{};
  };
  if (settings.reach) question.goal = state_path("--reach", *settings.reach);
  for (const std::string& path : settings.unless) {
    question.unless_states.push_back(state_path("--unless", path));
  }
  for (const std::string& text : settings.always) {
    Invariant invariant{{text, {std::make_shared<Source>("--always", text), 1, 1}}};
    if (const std::optional<Mistake> mistake = compile_invariant(invariant, flow)) {
      findings.error(place_in(invariant.expression, mistake->offset), mistake->message);
    }
    question.invariants.push_back(std::move(invariant));
  }
  return {std::move(question), findings.result()};
}

}  // namespace sceneflow::detail::proving

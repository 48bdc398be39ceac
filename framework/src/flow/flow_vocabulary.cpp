#include "flow/flow_vocabulary.hpp"

#include "core/names.hpp"

namespace sceneflow::detail {
namespace {

// A suggestion reads every name, so a flow that is wrong throughout gets only the first ones.
constexpr std::size_t most_compared = 500'000;

/// For the words that are booleans in older YAML, and in other languages.
std::string boolean_advice(std::string_view name) {
  const std::optional<bool> meant = boolean_meant_by(name);
  return !meant ? "" : *meant ? "; did you mean true?" : "; did you mean false?";
}

}  // namespace

std::variant<Term, Mistake> FlowVocabulary::compile(const Expression& expression, ValueType wanted,
                                                    Guesses guesses,
                                                    std::vector<Mistake>* warnings) {
  dialect_ = expression.dialect;
  guesses_ = game_.stand_in != nullptr ? guesses : Guesses::none;
  warnings_ = warnings;
  std::variant<Term, Mistake> parsed = parse_expression(expression.text, dialect_, *this);
  if (Term* term = std::get_if<Term>(&parsed)) {
    if (auto mistake = check_types(*term, wanted, *this)) return std::move(*mistake);
  }
  return parsed;
}

std::optional<Meaning> FlowVocabulary::find(std::string_view name) {
  const VariableId id = model_.find_variable(name);
  if (id == no_variable || dialect_ == Dialect::scxml) {
    if (auto guard = find_in(game_.guards, Operator::guard, name)) return guard;
  }
  if (id == no_variable) return find_in(game_.scores, Operator::score, name);
  const Variable& variable = model_.variables[id];
  const bool is_late = variable.first.type == ValueType::none;
  return Meaning{is_late ? Operator::late_variable : Operator::variable, id, variable.type};
}

std::optional<Meaning> FlowVocabulary::find_in(const GameNames::Callbacks* callbacks, Operator op,
                                               std::string_view name) {
  if (callbacks == nullptr) return std::nullopt;
  const auto found = callbacks->find(name);
  return found != callbacks->end() ? std::optional{use(found->second, op, name)} : std::nullopt;
}

Meaning FlowVocabulary::use(const Callback& callback, Operator op, std::string_view name) {
  const auto [entry, is_new] = used_.try_emplace(
      {op, std::string{name}}, static_cast<std::uint32_t>(model_.callbacks.size()));
  if (is_new) model_.callbacks.emplace_back(callback).name = name;
  return {op, entry->second, op == Operator::guard ? ValueType::boolean : ValueType::number};
}

/// Without a game, a misspelt variable looks like one of the game's names. A guard is common, so
/// only one that is near a variable gets a warning. A score outside `best` is rare, so there the
/// nearness is an error.
std::optional<Meaning> FlowVocabulary::assume(const Operation& name, ValueType type) {
  const std::string& text = name.value.text;
  const bool is_guard = type == ValueType::boolean || type == ValueType::none;
  const bool is_score = type == ValueType::integer || type == ValueType::number;
  if (guesses_ == Guesses::none || (!is_guard && !is_score)) return std::nullopt;
  const std::string near = warnings_ != nullptr ? nearest(text, false) : "";
  const bool is_rare = is_score && guesses_ != Guesses::guards_and_scores;
  if (is_rare && (!near.empty() || dialect_ == Dialect::scxml)) return std::nullopt;
  if (warnings_ != nullptr && (is_rare || !near.empty())) {
    warnings_->push_back(
        {name.offset, in_quotes(text) + " is no variable, so the game must have a " +
                          (is_guard ? "guard" : "score") + " of that name" + near});
  }
  return use(*game_.stand_in, is_guard ? Operator::guard : Operator::score, text);
}

void FlowVocabulary::learn(std::uint32_t variable, ValueType type) {
  ValueType& known = model_.variables[variable].type;
  if (known != ValueType::none) return;
  known = type;
  has_learned_ = true;
}

std::optional<std::uint32_t> FlowVocabulary::find_state(std::string_view name) {
  if (!states_) states_.emplace(model_);
  const StateId id = states_->find(name);
  return id != no_state ? std::optional{id} : std::nullopt;
}

std::string FlowVocabulary::unknown_state(std::string_view name) {
  compared_ += model_.states.size();
  return states_ && compared_ < most_compared ? states_->unknown(name)
                                              : "there is no state " + in_quotes(name);
}

std::string FlowVocabulary::unknown(std::string_view name) {
  if (game_.stand_in != nullptr) return unknown_variable(name);
  return "there is no variable, guard or score " + in_quotes(name) + nearest(name, true);
}

std::string FlowVocabulary::unknown_variable(std::string_view name) {
  return "there is no variable " + in_quotes(name) + nearest(name, false);
}

std::string FlowVocabulary::nearest(std::string_view name, bool of_the_game_too) {
  if (std::string advice = boolean_advice(name); !advice.empty()) return advice;
  if (compared_ >= most_compared) return {};
  std::vector<std::string_view> known;
  for (const auto& entry : model_.variable_ids) known.push_back(entry.first);
  for (const GameNames::Callbacks* callbacks : {game_.guards, game_.scores}) {
    if (!of_the_game_too || callbacks == nullptr) continue;
    for (const auto& entry : *callbacks) known.push_back(entry.first);
  }
  compared_ += known.size();
  return suggestion(name, known);
}

}  // namespace sceneflow::detail

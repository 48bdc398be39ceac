#pragma once

#include <map>
#include <optional>

#include "expression/parser.hpp"
#include "flow/definition.hpp"

namespace sceneflow::detail {

/// The names that a flow's expressions may use: its variables and states, and the game's guards and
/// scores. It adds to `Model::callbacks` each of those that is used.
class SCENEFLOW_API FlowVocabulary final : public Vocabulary {
 public:
  /// Whether the game has names that it has not told, and how readily one is assumed.
  enum class Guesses : unsigned char { none, guards, guards_and_scores };

  FlowVocabulary(Model& model, const GameNames& game) : model_(model), game_(game) {}

  /// Parses and checks it. The warnings are about what has been assumed.
  std::variant<Term, Mistake> compile(const Expression& expression, ValueType wanted,
                                      Guesses guesses, std::vector<Mistake>* warnings = nullptr);

  /// Whether a late variable has got a type since this was last asked.
  bool has_learned() noexcept { return std::exchange(has_learned_, false); }

  [[nodiscard]] std::string unknown_variable(std::string_view name);

  void learn(std::uint32_t variable, ValueType type) override;

 private:
  std::optional<Meaning> find(std::string_view name) override;
  std::optional<Meaning> assume(const Operation& name, ValueType type) override;
  std::string unknown(std::string_view name) override;
  std::optional<std::uint32_t> find_state(std::string_view name) override;
  std::string unknown_state(std::string_view name) override;

  std::optional<Meaning> find_in(const GameNames::Callbacks* callbacks, Operator op,
                                 std::string_view name);
  Meaning use(const Callback& callback, Operator op, std::string_view name);
  std::string nearest(std::string_view name, bool of_the_game_too);

  Model& model_;
  const GameNames& game_;
  std::optional<StateIndex> states_;
  std::map<std::pair<Operator, std::string>, std::uint32_t> used_;
  std::size_t compared_ = 0;  // names, for suggestions
  bool has_learned_ = false;
  // Of the expression at hand.
  Dialect dialect_ = Dialect::yaml;
  Guesses guesses_ = Guesses::none;
  std::vector<Mistake>* warnings_ = nullptr;
};

}  // namespace sceneflow::detail

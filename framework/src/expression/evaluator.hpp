#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <sceneflow/event.hpp>

#include "expression/expression.hpp"
#include "expression/term.hpp"

namespace sceneflow::detail {

/// Why an expression has no value.
enum class Trouble : unsigned char {
  none,
  // A guard with one of these does not hold.
  missing,  // the event lacks a payload that is read, or one that a guard of the game takes
  misfit,   // the payload is not of the type that is needed
  unset,    // a variable has no value yet
  // These are always faults.
  overflow,
  division_by_zero,
  long_text,
  interrupted,  // by a guard or score of the game, which has been reported already
};

constexpr bool is_fault(Trouble trouble) noexcept { return trouble >= Trouble::overflow; }

/// Works out one checked term. After the first trouble it asks nothing more of its surroundings,
/// and what it gives means nothing. Only a text needs memory.
class SCENEFLOW_API Evaluator {
 public:
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  /// Of a boolean.
  [[nodiscard]] bool holds(const Operation& operation) { return whole(operation) != 0; }
  /// Of an integer or a number.
  [[nodiscard]] double number(const Operation& operation);
  [[nodiscard]] Value value(const Operation& operation);

  [[nodiscard]] Trouble trouble() const noexcept { return trouble_; }
  /// The trouble in words, with the expression and its place.
  [[nodiscard]] std::string complaint(const Expression& expression) const;
  /// The same without them.
  [[nodiscard]] std::string complaint() const;

 protected:
  explicit Evaluator(const Value* variables) noexcept : variables_(variables) {}
  ~Evaluator() = default;

  /// Null unless an event is the cause.
  [[nodiscard]] virtual const Event* event() const noexcept = 0;
  [[nodiscard]] virtual bool is_in(std::uint32_t state) = 0;
  /// What a guard or score gives: NaN if it lacks its payload, and nothing to interrupt.
  [[nodiscard]] virtual std::optional<double> call(std::uint32_t callback) = 0;

 private:
  /// Of an integer, a boolean or a duration. Most operands are variables and literals.
  std::int64_t whole(const Operation& operation) {
    if (operation.op == Operator::variable) return variables_[operation.index].whole;
    return operation.op == Operator::literal ? operation.value.whole : compute(operation);
  }
  std::int64_t compute(const Operation& operation);
  std::int64_t compute_rare(const Operation& operation);
  bool compare(const Operation& comparison);
  std::int64_t whole_arithmetic(const Operation& arithmetic);
  std::int64_t scaled_duration(const Operation& arithmetic);
  double number_arithmetic(const Operation& arithmetic);
  std::string_view text(const Operation& operation, std::string& room);
  void append(const Operation& operation, std::string& joined);
  const Value& late_variable(const Operation& variable);
  Value payload(const Operation& operation);
  double ask(const Operation& callback);
  int give_up(Trouble trouble, const Operation& operation) noexcept;

  const Value* variables_;
  const Operation* culprit_ = nullptr;
  Trouble trouble_ = Trouble::none;
};

}  // namespace sceneflow::detail

// Random expressions are built together with their values, which are worked out in another way
// than the evaluator's.

#ifndef __SIZEOF_INT128__
#include <boost/multiprecision/cpp_int.hpp>
#endif
#include <gtest/gtest.h>

#include <sceneflow/random.hpp>

#include "fuzz/respell_expression.hpp"

namespace expression_test {
namespace {

#ifdef __SIZEOF_INT128__
__extension__ using Wide = __int128;
#else
using Wide = boost::multiprecision::int128_t;
#endif

struct Sample {
  std::string text;
  int binding;                        // from 0 for `or` to 7 for a leaf
  std::optional<std::int64_t> value;  // nothing for a fault
};

class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : random_(seed) {}

  Sample integer(int depth) {
    if (depth == 0 || one_in(5)) return integer_leaf();
    if (one_in(8)) {
      const Sample inner = integer(depth - 1);
      return {'-' + within(inner, 7), 6, inner.value ? narrowed(-Wide{*inner.value}) : inner.value};
    }
    const Sample left = integer(depth - 1);
    const Sample right = integer(depth - 1);
    const char symbol = "+-*/%"[below(5)];
    Sample made = binary(left, {symbol}, right, symbol == '+' || symbol == '-' ? 4 : 5);
    if (!left.value || !right.value) return made;
    const Wide a = *left.value;
    const Wide b = *right.value;
    if (symbol == '+') made.value = narrowed(a + b);
    if (symbol == '-') made.value = narrowed(a - b);
    if (symbol == '*') made.value = narrowed(a * b);
    if (symbol == '/' && b != 0) made.value = narrowed(a / b);
    if (symbol == '%' && b != 0) made.value = narrowed(a % b);
    return made;
  }

  Sample boolean(int depth) {
    if (depth == 0) return one_in(2) ? Sample{"done", 7, 0} : Sample{"night", 7, 1};
    if (one_in(3)) return comparison(depth - 1);
    Sample left = boolean(depth - 1);
    if (one_in(4)) {
      if (left.value) left.value = 1 - *left.value;
      return one_in(2) ? Sample{"not " + within(left, 2), 2, left.value}
                       : Sample{'!' + within(left, 6), 6, left.value};
    }
    const Sample right = boolean(depth - 1);
    const bool both = one_in(2);
    const std::array symbols{"or", "||", "and", "&&"};
    Sample made = binary(left, symbols[(both ? 2 : 0) + below(2)], right, both ? 1 : 0);
    made.value = left.value == (both ? 1 : 0) ? right.value : left.value;
    return made;
  }

  /// Of variables, and their comparisons with literals and one another.
  std::string plain_condition(int depth) {
    const std::string sign = one_in(3) ? "not " : "";
    if (depth > 0 && !one_in(4)) {
      const std::string left = plain_condition(depth - 1);
      const char* symbol = one_in(2) ? " and " : " or ";
      return sign + '(' + left + symbol + plain_condition(depth - 1) + ')';
    }
    const std::string symbol = std::array{"==", "!=", "<", "<=", ">", ">="}[below(6)];
    const std::string other = std::array{"1", "2", "3", "needed", "herbs"}[below(5)];
    return sign + std::array<std::string, 3>{"done", "herbs" + symbol + other,
                                             other + symbol + "herbs"}[below(3)];
  }

  /// With one character changed, added or removed.
  std::string damaged(std::string text) {
    constexpr std::string_view letters = "()'\"\\.!=<&|-+e1 s\xff";
    return text.replace(below(text.size()), below(2), below(2), letters[below(letters.size())]);
  }

 private:
  Sample integer_leaf() {
    if (one_in(4)) return {"herbs", 7, 2};
    constexpr std::array<std::int64_t, 4> edges{INT64_MAX, INT64_MAX / 2 + 1, 3'037'000'499,
                                                3'037'000'500};
    const std::int64_t value = one_in(4) ? edges[below(4)] : static_cast<std::int64_t>(below(6));
    return {std::to_string(value), 7, value};
  }

  Sample comparison(int depth) {
    const Sample left = integer(depth);
    const Sample right = integer(depth);
    const std::size_t which = below(8);
    Sample made =
        binary(left, std::array{"==", "===", "!=", "!==", "<", "<=", ">", ">="}[which], right, 3);
    if (!left.value || !right.value) return made;
    const std::int64_t a = *left.value;
    const std::int64_t b = *right.value;
    made.value =
        std::array{a == b, a == b, a != b, a != b, (a < b), a <= b, (a > b), a >= b}[which];
    return made;
  }

  Sample binary(const Sample& left, const std::string& symbol, const Sample& right, int binding) {
    const std::string first = within(left, binding);
    return {first + ' ' + symbol + ' ' + within(right, binding + 1), binding, std::nullopt};
  }

  std::string within(const Sample& sample, int binding) {
    return sample.binding < binding || one_in(10) ? '(' + sample.text + ')' : sample.text;
  }

  static std::optional<std::int64_t> narrowed(const Wide& wide) {
    if (wide < INT64_MIN || wide > INT64_MAX) return std::nullopt;
    return static_cast<std::int64_t>(wide);
  }

  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(random_() % bound); }
  bool one_in(std::size_t cases) { return below(cases) == 0; }

  Random random_;
};

TEST(ExpressionProperties, TheValueIsExactOrElseThereIsAFault) {
  Sandbox box;
  int faults = 0;
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Sampler sampler{seed};
    const Sample sample = seed % 2 == 0 ? sampler.integer(3) : sampler.boolean(4);
    const auto compiled = box.compile(sample.text);
    ASSERT_TRUE(std::holds_alternative<Expression>(compiled)) << sample.text;
    const Sandbox::Answer answer = box.evaluate(std::get<Expression>(compiled));
    ASSERT_EQ(is_fault(answer.trouble), !sample.value) << sample.text;
    ASSERT_EQ(answer.value.whole, sample.value.value_or(0)) << sample.text;
    faults += sample.value ? 0 : 1;
  }
  EXPECT_GT(faults, 300);
  EXPECT_LT(faults, 1500);
}

TEST(ExpressionProperties, ADecisionAgreesWithTheEvaluator) {
  Sandbox box;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const std::string text = Sampler{seed}.plain_condition(3);
    box.evaluate(std::get<Expression>(box.compile(text)));  // which throws if they differ
  }
  EXPECT_EQ(box.decisions, 1000);
}

TEST(ExpressionProperties, AnyTextIsRefusedOrMeansTheSameInBothDialects) {
  Sandbox box;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Sampler sampler{seed};
    const std::string text = sampler.boolean(3).text;
    ASSERT_EQ(compile_and_respell(box, text), "") << text;
    const std::string damaged = sampler.damaged(text);
    ASSERT_EQ(compile_and_respell(box, damaged), "") << damaged;
  }
}

TEST(ExpressionProperties, ALiteralGivesBackItsValue) {
  Sandbox box;
  for (const Value& value :
       {Value::of_integer(INT64_MIN), Value::of_integer(INT64_MAX), Value::of_number(3),
        Value::of_number(-1e-300), Value::of_number(1e21), Value::of_boolean(true),
        Value::of_duration(Duration{-1'500'000'001}), Value::of_text("a'\"\\\n\r\t$é")}) {
    const std::string text = literal_of(value, Dialect::yaml);
    EXPECT_EQ(box.evaluate(std::get<Expression>(box.compile(text))).value, value) << text;
  }
}

}  // namespace
}  // namespace expression_test

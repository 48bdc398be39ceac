#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "fuzz/respell_expression.hpp"

namespace expression_test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

/// "integer 3", "fault: why", or "4: why" for a mistake at that offset.
std::string result_of(Sandbox& box, const std::string& text, Dialect dialect = Dialect::yaml) {
  const auto compiled = box.compile(text, dialect);
  if (const auto* mistake = std::get_if<Mistake>(&compiled)) {
    return std::to_string(mistake->offset) + ": " + mistake->message;
  }
  const Sandbox::Answer answer = box.evaluate(std::get<Expression>(compiled));
  if (answer.trouble != Trouble::none) {
    return (is_fault(answer.trouble) ? "fault: " : "fails: ") + answer.complaint;
  }
  return std::string{name_of(answer.value.type)} + ' ' + text_of(answer.value);
}

void expect_results(const Cases& cases, std::optional<Event> event = {},
                    Dialect dialect = Dialect::yaml) {
  Sandbox box;
  box.event = std::move(event);
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(result_of(box, text, dialect), expected) << text;
    EXPECT_EQ(compile_and_respell(box, text), "") << text;
  }
}

std::string repeated(std::string_view piece, std::size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST(Expression, OperatorsBindAsInArithmeticAndLogic) {
  expect_results({
      {"1 + 2 * 3 - 4", "integer 3"},
      {"(1 + 2) * -herbs", "integer -6"},
      {"10 - 3 - 2", "integer 5"},
      {"herbs-1", "integer 1"},
      {"-7 / 2", "integer -3"},
      {"-7 % 2", "integer -1"},
      {"7 / 2.0", "number 3.5"},
      {"herbs >= needed and not done", "boolean false"},
      {"true or false and false", "boolean true"},
      {"not herbs == 3", "boolean true"},
      {"!done && herbs !== 3 || false", "boolean true"},
      {"herbs > speed", "boolean true"},
      {"item < 'ivy'", "boolean true"},
      {"in ask and not in far-away and !In('two words')", "boolean true"},
      {"night and not has-key and luck * 2 == 5", "boolean true"},
  });
}

TEST(Expression, DurationsScaleAndTextsJoin) {
  expect_results({
      {"limit - 30s", "duration 90s"},
      {"limit / 4 + 2 min * speed", "duration 210s"},
      {"limit / 1min", "number 2"},
      {"limit % 50s", "duration 20s"},
      {"-limit < 0s", "boolean true"},
      {R"(1 + herbs + ' of ' + needed + "\"" + done + limit + speed)", "text 3 of 3\"false2min1.5"},
  });
}

TEST(Expression, EveryNumberOfScxmlIsANumber) {
  expect_results(
      {{"7 / 2", "number 3.5"},
       {"1e3 === 1000", "boolean true"},
       {"010", "0: ECMAScript reads a number that begins with 0 as octal; leave the 0 out"},
       {"2s", "0: '2s' is not a number"}},
      {}, Dialect::scxml);
}

TEST(Expression, APayloadTakesTheTypeOfTheOtherOperand) {
  expect_results({{"event + 1", "integer 13"},
                  {"speed * event", "number 18"},
                  {"event + '1'", "text 121"},
                  {"event * 1s", "duration 12s"},
                  {"_event.name", "text picked"},
                  {"event < limit", "fails: the event's payload is not a duration"},
                  {"event.count == 1", "fails: the event has no value 'count'"}},
                 Event{"picked", "12"});
  expect_results({{"event.count + event.count > herbs", "boolean true"},
                  {"_event.data.rare and event.kind == item", "boolean true"},
                  {"not event == 'herb'", "fails: the event has no payload"},
                  {"blind or true", "fails: 'blind' lacks its event"}},
                 Event{"picked", Args{{"count", 3}, {"kind", "herb"}, {"rare", true}}});
}

TEST(Expression, WhatCannotBeCountedIsAFault) {
  const std::string too_large = "fault: the result is too large for ";
  expect_results({
      {"herbs / 0", "fault: division by zero"},
      {"speed % 0", "fault: division by zero"},
      {"limit / 0s", "fault: division by zero"},
      {"9223372036854775807 + 1", too_large + "an integer"},
      {"-(-9223372036854775807 - 1)", too_large + "an integer"},
      {"(-9223372036854775807 - 1) / -1", too_large + "an integer"},
      {"(-9223372036854775807 - 1) % -1", "integer 0"},
      {"1e308 * 10", too_large + "a number"},
      {"limit * 1e12", too_large + "a duration"},
      {"done and 1 / 0 == 1", "boolean false"},
  });
  Sandbox box;
  box.model.first_values.back().text.assign(longest_text / 2, 'x');
  EXPECT_EQ(result_of(box, "item + item").size(), longest_text + 5);
  EXPECT_EQ(result_of(box, "item + item + 1"), "fault: the text is past the limit of 65536 bytes");
}

TEST(Expression, TheGameIsAskedFromTheLeftAndOnlyAsFarAsNeeded) {
  Sandbox box;
  result_of(box, "(has-key or night or blind) and luck / 0 > 1 or night");
  EXPECT_EQ(box.calls, (std::vector<std::string>{"has-key", "night", "luck"}));
}

TEST(Expression, AMistakeHasItsPlaceAndAWayOut) {
  expect_results({
      {"needed > herbz", "9: there is no variable, guard or score 'herbz'; did you mean 'herbs'?"},
      {"item == potion",
       "8: there is no variable, guard or score 'potion'; a text needs quotes around it"},
      {"in asc", "3: there is no state 'asc'; did you mean 'ask'?"},
      {"herbs = 3", "6: '=' is no operator; did you mean '=='?"},
      {"herbs => 3", "6: '=>' is no operator; did you mean '>='?"},
      {"herbs += 1", "6: an expression changes nothing; write the new value, as in 'n + 1'"},
      {"$herbs > 1", "0: in an expression, a variable has no '$' before it"},
      {"1 < herbs < 3", "10: comparisons do not chain; put 'and' between two of them"},
      {"herbs == 'two'", "6: '==' cannot compare an integer with a text"},
      {"limit + 5", "6: '+' cannot take a duration and an integer; a duration needs a unit"},
      {"done or herbs", "8: 'or' needs a boolean, and this is an integer"},
      {"-item", "0: '-' cannot stand before a text"},
      {"max(1, 2)", "0: an expression calls no functions, so 'max' cannot have brackets after it"},
      {"(1 + 2", "0: this bracket is never closed"},
      {"1 + 2)", "5: this bracket was never opened"},
      {"'herb", "0: this quote is never closed"},
      {"herbs +", "7: a value is missing here"},
      {"herbs 3", "6: an operator is missing before '3'"},
      {"3x", "0: '3x' is not a number, nor a duration such as 250ms, 1.5s or 2min"},
      {"99999999999999999999", "0: '99999999999999999999' is too large for an integer"},
      {"_event.type", "0: of _event, an expression can read _event.name and _event.data"},
  });
}

TEST(Expression, LengthAndDepthHaveLimits) {
  const std::string too_deep =
      ": this is past the limit of 128 operators and brackets in one another";
  expect_results({
      {repeated("(", 128) + '1' + repeated(")", 128), "integer 1"},
      {repeated("(", 2000) + '1', "129" + too_deep},
      {repeated("1+", 128) + '1', "integer 129"},
      {repeated("1+", 129) + '1', "257" + too_deep},
      {repeated("!", 4000) + "done", "129" + too_deep},
      {repeated(" ", 4095) + '1', "integer 1"},
      {repeated(" ", 4096) + '1', "0: this expression is past the limit of 4096 bytes"},
  });
}

TEST(Expression, ItIsSpelledInTheOtherDialectIfThatCanSayIt) {
  Sandbox box;
  const auto respelled = [&](const char* text, Dialect from, Dialect to) {
    return spelled_in(to, std::get<Expression>(box.compile(text, from))).value_or("nothing");
  };
  using enum Dialect;
  EXPECT_EQ(respelled("not herbs==3 and (in ask or event.kind != \"it's\")", yaml, scxml),
            R"(!(herbs === 3) && (In('ask') || _event.data.kind !== 'it\'s'))");
  EXPECT_EQ(respelled("!done === In('two words') && speed / 2 > 1", scxml, yaml),
            "(not done) == in 'two words' and speed / 2.0 > 1.0");
  EXPECT_EQ(respelled("herbs / 2", yaml, scxml), "nothing");
  EXPECT_EQ(respelled("limit > 1s", yaml, scxml), "nothing");
}

TEST(Expression, TheFuzzersCorpusHolds) {
  Sandbox box;
  int files = 0;
  for (const auto& file :
       std::filesystem::directory_iterator{SCENEFLOW_SOURCE_DIR "/tests/fuzz/corpus/expression"}) {
    const std::string text =
        (std::ostringstream{} << std::ifstream{file.path(), std::ios::binary}.rdbuf()).str();
    EXPECT_EQ(compile_and_respell(box, text), "") << file.path();
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST(Expression, APlaceIsFoundAcrossQuotesEntitiesAndLineBreaks) {
  const auto place_of = [](const char* file, int column, const char* text, Dialect dialect) {
    const Expression expression{text, {std::make_shared<Source>("file", file), 1, column}, dialect};
    const Place place = place_in(expression, expression.text.find("oops"));
    return std::pair{place.line, place.column};
  };
  EXPECT_EQ(place_of(R"(if: "a == \"b\" or oops")", 5, R"(a == "b" or oops)", Dialect::yaml),
            std::pair(1, 20));
  EXPECT_EQ(place_of("if: >\n  a or\n  oops\n", 5, "a or oops", Dialect::yaml), std::pair(3, 3));
  EXPECT_EQ(place_of(R"(cond="a &lt; l &amp;&amp; oops")", 7, "a < l && oops", Dialect::scxml),
            std::pair(1, 27));
}

}  // namespace
}  // namespace expression_test

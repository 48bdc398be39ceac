#include <gmock/gmock.h>

#include "core/place.hpp"

namespace problem_text_test {
namespace {

using sceneflow::detail::Findings;
using sceneflow::detail::Source;

/// The report of an error at the first '@' of the text.
std::string report_for(const std::string& text) {
  Findings findings;
  findings.error(place_at(std::make_shared<const Source>("f", text), text.find('@')), "bad");
  return findings.result().message();
}

TEST(ProblemText, MarksTheColumnUnderItsLine) {
  EXPECT_EQ(report_for("one\nab @ c\nthree"), "f:2:4: error: bad\n  ab @ c\n     ^");
}

TEST(ProblemText, CountsCharactersAndMarksByTheirWidth) {
  EXPECT_EQ(report_for("é@"), "f:1:2: error: bad\n  é@\n   ^");
  EXPECT_EQ(report_for("日本@"), "f:1:3: error: bad\n  日本@\n      ^");
  EXPECT_EQ(report_for("e\xcc\x81@"), "f:1:3: error: bad\n  e\xcc\x81@\n   ^");
  EXPECT_EQ(report_for("\t@"), "f:1:2: error: bad\n      @\n      ^");
}

TEST(ProblemText, ShowsWhatATerminalWouldObeyAsSymbols) {
  EXPECT_EQ(report_for("\x1b[m\xff@"), "f:1:5: error: bad\n  ␛[m�@\n      ^");
  Findings findings;
  findings.error({}, "two\nlines");
  EXPECT_EQ(findings.result().message(), "error: two␊lines");
}

TEST(ProblemText, ShowsOnlyThePartOfALongLineAroundTheMark) {
  EXPECT_EQ(report_for(std::string(500, 'a') + '@' + std::string(500, 'b')),
            "f:1:501: error: bad\n  ..." + std::string(80, 'a') + '@' + std::string(39, 'b') +
                "...\n  " + std::string(83, ' ') + '^');
  EXPECT_EQ(report_for(std::string(100'000, 'a') + '@'), "f:1:100001: error: bad");
}

TEST(ProblemText, KeepsAHundredErrorsAndCountsTheRest) {
  Findings findings;
  for (int line = 1; line <= 250; ++line) findings.error({nullptr, line}, "bad");
  const auto result = findings.result();
  ASSERT_EQ(result.problems().size(), 101U);
  EXPECT_EQ(result.problems()[99].line, 100);
  EXPECT_EQ(result.problems().back().message, "and 150 more errors");
}

}  // namespace
}  // namespace problem_text_test

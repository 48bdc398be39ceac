#include "script/step.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/random.hpp>

namespace step_test {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::detail;
using ::testing::ElementsAre;
using ::testing::StartsWith;
using Kind = Step::Kind;

Step only_step(std::string_view line) { return parse_script(line).value().at(0); }

/// "column: message"
std::string mistake_in(std::string_view line) {
  const sceneflow::Problem problem = parse_script(line).problems().at(0);
  return std::to_string(problem.column) + ": " + problem.message;
}

TEST(Steps, EachKindIsReadAndPrintedAgain) {
  const std::string text = R"(send jump
send say hello there
wait 1.5s
wait 16ms x90
succeed "main menu"
fail load
fail Download#2 the disk is full
set is_dead true
set fear 0.7
pause
resume
stop
expect play "left leg"
save my games/one.json
restore one.json
reload scene.yaml
skip "the intro"
checkpoint
)";
  const Script script = parse_script(text).value();
  EXPECT_EQ(script, (Script{{.kind = Kind::send, .name = "jump"},
                            {.kind = Kind::send, .name = "say", .text = "hello there"},
                            {.kind = Kind::wait, .length = 1500ms},
                            {.kind = Kind::wait, .length = 16ms, .repeats = 90},
                            {.kind = Kind::succeed, .name = "main menu"},
                            {.kind = Kind::fail, .name = "load"},
                            {.kind = Kind::fail, .name = "Download#2", .text = "the disk is full"},
                            {.kind = Kind::set, .name = "is_dead", .value = 1},
                            {.kind = Kind::set, .name = "fear", .value = 0.7},
                            {.kind = Kind::pause},
                            {.kind = Kind::resume},
                            {.kind = Kind::stop},
                            {.kind = Kind::expect, .states = {"play", "left leg"}},
                            {.kind = Kind::save, .name = "my games/one.json"},
                            {.kind = Kind::restore, .name = "one.json"},
                            {.kind = Kind::reload, .name = "scene.yaml"},
                            {.kind = Kind::skip, .name = "the intro"},
                            {.kind = Kind::checkpoint}}));
  EXPECT_EQ(print_script(script), text);
}

TEST(Steps, CommentsBlankLinesAndLineEndingsAreSkipped) {
  const Script script =
      parse_script("\xef\xbb\xbf# title\r\n\r\n\t send  a  b  c  # why\rwait 2 min x3 \n").value();
  EXPECT_EQ(print_script(script), "send a b  c\nwait 2min x3\n");
  EXPECT_EQ(script[0].place.line, 3);
  EXPECT_EQ(script[0].place.column, 3);
  EXPECT_EQ(script[1].place.line, 4);
}

TEST(Steps, OnlyDoubleQuotesTakeEscapes) {
  EXPECT_EQ(only_step(R"(send a "x\n\"\\\x00 # y")").text, std::string("x\n\"\\\0 # y", 9));
  EXPECT_EQ(only_step(R"(save 'C:\new games\a.json')").name, R"(C:\new games\a.json)");
  EXPECT_EQ(only_step(R"(save C:\new games\a.json)").name, R"(C:\new games\a.json)");
  EXPECT_EQ(only_step(R"(send say it's "fine")").text, R"(it's "fine")");
  EXPECT_EQ(only_step(R"(send say "")").text, "");
}

TEST(Steps, PastedQuotesAndSpacesCountAsPlainOnes) {
  EXPECT_EQ(only_step("set item “wild herb”"), only_step("set item 'wild herb'"));
  EXPECT_EQ(only_step("send\xc2\xa0“open door”\xe3\x80\x80‘a b’"),
            only_step("send 'open door' a b"));
}

TEST(Steps, AMistakeIsNamedAtItsColumn) {
  EXPECT_EQ(mistake_in("sned a"), "1: there is no step 'sned'; did you mean 'send'?");
  EXPECT_THAT(mistake_in("teleport"),
              StartsWith("1: there is no step 'teleport'; the steps are s"));
  EXPECT_EQ(mistake_in("send # a"), "6: the event's name is missing");
  EXPECT_EQ(mistake_in("expect"), "7: a state is missing");
  EXPECT_THAT(mistake_in("wait 5"), StartsWith("6: '5' is no duration"));
  EXPECT_THAT(mistake_in("wait -1s"), StartsWith("6: '-1s' is no duration"));
  EXPECT_THAT(mistake_in("wait 1,5s"), StartsWith("6: '1,5s' is no duration"));
  EXPECT_THAT(mistake_in("wait 1s x0"), StartsWith("6: a wait is repeated by x1 to"));
  EXPECT_THAT(mistake_in("wait 1s x100000001"), StartsWith("6: a wait is repeated by x1 to"));
  EXPECT_THAT(mistake_in("set a nan"), StartsWith("7: the value must be true, false or a number"));
  EXPECT_EQ(mistake_in("succeed main menu"),
            "14: 'menu' is one word too many for 'succeed'; a name with spaces is quoted");
  EXPECT_EQ(mistake_in("pause now"), "7: 'now' is one word too many for 'pause'");
  EXPECT_EQ(mistake_in("send \"é"), "6: this quote is never closed");
  EXPECT_EQ(mistake_in("send 'a'b"), "6: a space must follow the closing quote");
  EXPECT_THAT(mistake_in("send a 'b' c"), StartsWith("8: the quotes end before the text does"));
  EXPECT_THAT(mistake_in(R"(send é "a\q")"), StartsWith("10: the escapes are"));
  EXPECT_THAT(mistake_in(R"(save "C:\new")"), StartsWith("6: this path has a control character"));
  EXPECT_THAT(mistake_in("send caf\xe9"), StartsWith("9: this is not UTF-8"));
  EXPECT_THAT(mistake_in("send a\x1b"), StartsWith("7: a control character"));
}

TEST(Steps, OneRunReportsEveryWrongLine) {
  const auto script = parse_script("wait\nsend a\nfail\n", "try.txt");
  std::vector<std::string> lines;
  for (const auto& problem : script.problems()) lines.push_back(to_string(problem));
  EXPECT_THAT(lines,
              ElementsAre("try.txt:1:5: error: a duration such as 1.5s is missing\n  wait\n      ^",
                          "try.txt:3:5: error: a state or command is missing\n  fail\n      ^"));
}

TEST(Steps, AnyBytesSurvivePrintingAndParsing) {
  const std::vector<std::string> pieces{" ", "#",  "\"", "'",    "\\",       "\n", "\r", "\t",
                                        "a", "x3", "é",  "\xff", "\xc2\xa0", "“",  "”",  {'\0'}};
  sceneflow::Random random{1};
  const auto any_text = [&] {
    std::string text;
    for (auto left = random() % 5; left > 0; --left) text += pieces[random() % pieces.size()];
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const Script script{{.kind = Kind::send, .name = any_text(), .text = any_text()},
                        {.kind = Kind::expect, .states = {any_text(), any_text()}}};
    const auto again = parse_script(print_script(script));
    ASSERT_TRUE(again && again.value() == script) << print_script(script) << again.message();
  }
}

TEST(Seed, OnlyAWholeCommentBeforeTheFirstStepGivesOne) {
  using sceneflow::detail::parse_seed;
  EXPECT_EQ(parse_seed("# with seed 7\nstop"), 7U);
  EXPECT_EQ(parse_seed("\xef\xbb\xbf\n# a bug\n  #with  seed 18446744073709551615\r\n"), ~0ULL);
  for (const char* text :
       {"", "stop\n# with seed 7", "stop # with seed 7", "# with seed", "# with seed -1",
        "# with seed 7 it fails", "# with seed 7x", "# with seed 18446744073709551616"}) {
    EXPECT_EQ(parse_seed(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace step_test

#include <bit>
#include <cmath>

#include <sceneflow/saves.hpp>

#include "files/support.hpp"
#include "persist/save.hpp"

namespace save_text_test {
namespace {

using namespace std::chrono_literals;
using namespace files_support;
using sceneflow::Duration;
using sceneflow::detail::Save;
using sceneflow::detail::SavedEvent;

/// Saves in which every member takes its default, ordinary and extreme values.
class Inventor {
 public:
  explicit Inventor(std::uint64_t seed) : random_(seed) {}

  Save save(int depth) {
    Save made{text(), {}, {}, {}, text(), duration(), scale(), bits(), rank()};
    while (coin()) made.states.push_back(state(depth));
    while (coin()) made.histories.push_back({text(), texts()});
    while (coin()) {
      const auto kind = static_cast<SavedEvent::Kind>(random_.between(0, 3));
      made.events.push_back({kind, text(), duration(), text(), rank()});
    }
    return made;
  }

 private:
  bool coin() { return random_() % 2 == 0; }
  std::uint64_t bits() { return coin() ? random_() : coin() ? 0 : ~std::uint64_t{0}; }
  std::uint32_t rank() { return static_cast<std::uint32_t>(bits()); }
  Duration duration() { return Duration{static_cast<Duration::rep>(bits() / 2)}; }

  double scale() {
    const auto any = std::bit_cast<double>(bits() / 2);
    return std::isnormal(any) || any == 0 ? any : 1;
  }

  std::string text() {
    const std::vector<std::string> pieces{"\"", "\\", "\n", {'\0'}, "城", "hex", "\xed\xa0\x80"};
    std::string made;
    while (random_() % 4 != 0) {
      made += random_() % 4 != 0 ? pieces[random_() % pieces.size()]
                                 : std::string(1, static_cast<char>(random_()));
    }
    return made;
  }

  std::vector<std::string> texts() {
    std::vector<std::string> made;
    while (coin()) made.push_back(text());
    return made;
  }

  Save::Command command(int depth) {
    Save::Command made{text(), coin(), text(), {}, rank()};
    if (depth > 0 && coin()) made.inner.push_back(save(depth - 1));
    return made;
  }

  Save::State state(int depth) {
    Save::State made{text(),     coin(), coin(), coin(), text(), text(),
                     duration(), {},     rank(), {},     {},     {}};
    if (coin()) made.passed = duration();
    if (coin()) made.command = command(depth);
    while (coin()) made.with.push_back(command(depth));
    if (coin()) made.via = Save::Via{{text(), texts()}, command(depth)};
    return made;
  }

  sceneflow::Random random_;
};

Save in_shop() {
  Save save;
  save.time = 1500ms;
  save.time_scale = 0.5;
  save.states.resize(2);
  save.states[1].name = "café";
  save.states[1].command = Save::Command{"Shop", false, {'\xff', '\0'}, {}};
  return save;
}

Save nested(int flows) {
  Save outer = in_shop();
  if (flows > 1) {
    outer.states[1].via.emplace(Save::Via{}).command.inner.push_back(nested(flows - 1));
  }
  return outer;
}

sceneflow::Result<std::string> json_of(const Save& save) { return to_json(make_snapshot(save)); }

Save read_back(std::string_view text) {
  return sceneflow::detail::save_of(sceneflow::parse_snapshot(text).value());
}

std::string refusal_of(std::string_view text) {
  return sceneflow::parse_snapshot(text).problems().at(0).message;
}

std::string damage_in(const std::string& members) {
  return refusal_of(R"({"sceneflow_save": 1, )" + members + "}");
}

TEST(SaveText, AnySnapshotSurvivesItUnchanged) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Save save = Inventor{seed}.save(2);
    const std::string text = json_of(save).value();
    ASSERT_TRUE(read_back(text) == save) << seed << ": " << text;
  }
}

TEST(SaveText, ItNamesStatesAndLeavesDefaultsOut) {
  EXPECT_EQ(json_of(in_shop()).value(),
            R"({"sceneflow_save":1,"time_ns":1500000000,"time_scale":"0.5","states":[{},)"
            R"({"name":"café","command":{"name":"Shop","saved":{"hex":"ff00"}}}]})");
}

TEST(SaveText, ASaveThatIsCutShortAnywhereSaysSo) {
  const std::string text = json_of(in_shop()).value();
  for (std::size_t length = 0; length < text.size(); ++length) {
    EXPECT_EQ(refusal_of(text.substr(0, length)), "the save is cut short") << length;
  }
}

TEST(SaveText, ANewerVersionIsRefusedWhateverElseItHolds) {
  EXPECT_EQ(refusal_of(R"({"states": 7, "sceneflow_save": 3})"),
            "the save is from a newer version: it has format 3, and this program reads up to 2");
}

TEST(SaveText, OtherTextIsNoSave) {
  for (const char* text : {"[]", "{}", R"({"sceneflow_save": "1"})", R"({"sceneflow_save": 0})"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("this is not a Sceneflow save")) << text;
  }
  EXPECT_THAT(problems_in(sceneflow::parse_snapshot("{\"sceneflow_save\": 1}\n  and more")),
              OnlyProblem("2:3: this is not a save, or it is damaged"));
}

TEST(SaveText, AValueThatDoesNotFitIsNamedByItsPath) {
  EXPECT_EQ(damage_in(R"("states": [{}, {"with": [{"finished": 1}]}])"),
            "the save is damaged: 'states[1].with[0].finished' must be true or false");
  EXPECT_THAT(damage_in(R"("stats": [])"), HasSubstr("it has the unknown key 'stats'"));
  EXPECT_THAT(damage_in(R"("states": {})"), HasSubstr("'states' must be a list"));
  EXPECT_THAT(damage_in(R"("states": [3])"), HasSubstr("'states[0]' must be an object"));
  EXPECT_THAT(damage_in(R"("time_ns": -1)"), HasSubstr("'time_ns' must be a whole number"));
  EXPECT_THAT(damage_in(R"("states": [{"rank": 4294967296}])"), HasSubstr("0 to 4294967295"));
  EXPECT_THAT(damage_in(R"("time_scale": "-2")"), HasSubstr("'time_scale' must be a number"));
  EXPECT_THAT(damage_in(R"("random": "18446744073709551616")"), HasSubstr("a 64-bit number"));
  EXPECT_THAT(damage_in(R"("events": [{"kind": "lost"}])"), HasSubstr("is no kind of held event"));
  EXPECT_THAT(damage_in(R"("flow": null)"), HasSubstr("'flow' must be a text"));
  EXPECT_THAT(damage_in(R"("flow": {"hex": "abc"})"), HasSubstr("two hexadecimal digits"));
}

TEST(SaveText, AnEditorsMarkOrEncodingChangesNothing) {
  const std::string text = "{\"sceneflow_save\": 1,\r\n \"flow\": \"a\"}\r\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : text) utf16 += {letter, '\0'};
  EXPECT_EQ(read_back("\xef\xbb\xbf" + text).flow, "a");
  EXPECT_EQ(read_back(utf16).flow, "a");
}

TEST(SaveText, WholeNumbersMayComeBackFromAnotherJsonLibraryWithAPoint) {
  EXPECT_EQ(read_back(R"({"sceneflow_save": 1.0, "time_ns": 1.5e9})").time, 1500ms);
  EXPECT_THAT(damage_in(R"("time_ns": 1.5)"), HasSubstr("'time_ns' must be a whole number"));
}

TEST(SaveText, WhatIsPastALimitIsNeitherReadNorWritten) {
  Save large;
  large.previous.assign(std::size_t{16} * 1024 * 1024, 'x');
  EXPECT_EQ(json_of(large).message(),
            "error: cannot be saved: the save is past the limit of 16 MiB");

  std::string many = R"("states": [{})";
  for (int i = 0; i < 250'000; ++i) many += ",{}";
  EXPECT_THAT(damage_in(many + ']'), HasSubstr("past the limit of 250,000"));

  EXPECT_THAT(refusal_of(std::string(100'000, '[')), HasSubstr("past the limit of 400 levels"));
  EXPECT_TRUE(json_of(nested(65)));
  EXPECT_THAT(json_of(nested(90)).message(), HasSubstr("past the limit of 400 levels"));
}

}  // namespace
}  // namespace save_text_test

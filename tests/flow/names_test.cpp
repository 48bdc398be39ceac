#include <stdexcept>

#include "flow/sketch.hpp"

namespace flow_tests {
namespace {

TEST(Names, AnUnknownTargetGetsTheNearestName) {
  const Sketch scene;
  scene.state("menu").on("go").to("paly");
  scene.state("play").on("go").to("something else");
  EXPECT_THAT(scene.errors(), ElementsAre("1: there is no state 'paly'; did you mean 'play'?",
                                          "2: there is no state 'something else'"));
}

TEST(Names, EveryPlaceThatNamesAStateIsCheckedInOneRun) {
  const Sketch scene;
  const auto start = scene.state("start").initial("1");
  start.on_success("2");
  start.on_fault("3");
  start.then("4");
  start.on("e").push("5");
  start.on("e").replace("6");
  start.on("e").when_in("7").stay();
  start.on("e").unless_in("8").stay();
  start.on("e").to_best({{"9", [](Game&) { return 1; }}});
  start.on("e").to_random({{"10", 1}});
  std::vector<std::string> expected;
  for (int i = 1; i <= 10; ++i) {
    expected.push_back(std::to_string(i) + ": there is no state '" + std::to_string(i) + "'");
  }
  EXPECT_EQ(scene.errors(), expected);
}

TEST(Names, ANameIsUniqueAtAnyDepth) {
  const Sketch scene;
  scene.state("legs").state("idle");
  scene.state("arms").state("idle");
  EXPECT_THAT(scene.errors(), ElementsAre("2: the name 'idle' is taken by the state on line " +
                                          scene.line(1) + "; names are unique within a flow"));
}

TEST(Names, ANameIsPrintableTextWithoutOuterSpaces) {
  const Sketch scene;
  scene.state("");
  scene.state("two\nlines");
  scene.state("padded ");
  scene.state("a").on("").stay();
  scene.state("b").defer("tab\t");
  scene.state("the 地下 room").on("go on").stay();
  EXPECT_THAT(
      scene.errors(),
      ElementsAre("1: a state needs a name",
                  "2: the name of a state must be printable text on one line",
                  "3: the name 'padded ' begins or ends with a space", "4: an event needs a name",
                  "5: the name of an event must be printable text on one line"));
}

TEST(Names, AFormerNameBelongsToOneStateAndIsOutOfUse) {
  const Sketch scene;
  scene.state("store").was("shop");
  scene.state("market").was("shop");
  scene.state("inn").was("store");
  EXPECT_THAT(scene.errors(),
              ElementsAre("2: 'shop' is already the former name of 'store'",
                          "3: 'store' cannot be a former name, since a state still has it"));
}

TEST(Names, TheFlowItselfHasNoFormerName) {
  const Sketch scene;
  scene.was("game").state("a").final();
  EXPECT_THAT(scene.errors(),
              ElementsAre("1: was() is for states; the flow itself cannot have it"));
}

TEST(Names, AFlowThatIsWrongThroughoutGivesAHundredErrorsAndACount) {
  const Sketch scene;
  for (int i = 0; i < 130; ++i) scene.state("s" + std::to_string(i)).then("t" + std::to_string(i));
  const auto built = scene.build();
  ASSERT_EQ(built.problems().size(), 101U);
  EXPECT_EQ(built.problems().back().message, "and 30 more errors");
}

TEST(Build, TheValueOfAFailedBuildThrowsItsMessages) {
  const Sketch scene;
  scene.state("start").then("end");
  EXPECT_THAT([&] { static_cast<void>(scene.build().value()); },
              testing::ThrowsMessage<std::invalid_argument>(
                  testing::AllOf(testing::HasSubstr("names_test.cpp:" + scene.line(1) + ":"),
                                 testing::HasSubstr("error: there is no state 'end'"))));
}

TEST(Build, AFlowListsParentsBeforeChildrenAndIgnoresLaterChanges) {
  const Sketch scene;
  const auto first = scene.state("first");
  scene.state("second");
  first.state("child");
  const auto flow = scene.build().value();
  scene.state("third");

  EXPECT_THAT(flow.states(), ElementsAre("first", "child", "second"));
  EXPECT_THAT(flow.states(), testing::Not(testing::Contains("third")));
  EXPECT_THAT(scene.build().value().states(), testing::Contains("third"));
  EXPECT_THROW(static_cast<void>(flow.meta("third")), std::invalid_argument);
}

}  // namespace
}  // namespace flow_tests

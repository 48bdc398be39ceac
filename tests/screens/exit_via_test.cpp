#include "screens.hpp"

namespace statecharts::exit_via_test {
namespace {

/// level { cave, pit }, menu, title, error. Both `level` and `cave` take a second to clean up.
template <class CaveExit = Work>
struct Levels : Scene {
  Levels() {
    cave.exit_via<CaveExit>("C", 1s).on("fall").to("pit");
    level.exit_via<Work>("L", 1s).on("quit").act(say("bye")).to("title").on("menu").push("menu");
    menu.on("close").pop().on("quit").to("title");
    on_fault("error");
    state("title");
    state("error");
  }

  StateBuilder<Game> level = state("level");
  StateBuilder<Game> cave = level.state<Work>("cave", "work");
  StateBuilder<Game> pit = level.state("pit");
  StateBuilder<Game> menu = state("menu");
};

const std::string all_out = "stop L, stop work, exit cave, exit level, ";

TEST(ExitVia, RunsAfterTheTransitionsOwnViaAndInnermostFirst) {
  const Levels<> scene;
  scene.cave.on("leave").via<Work>("V", 1s).to("title");
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("leave"), "start V");
  EXPECT_EQ(stage.advance(1s), "stop V, start C");
  EXPECT_EQ(stage.advance(1s), "stop C, start L");
  EXPECT_EQ(stage.active(), "cave");
  EXPECT_EQ(stage.advance(1s), all_out + "enter title");
}

TEST(ExitVia, AbsorbsOtherWaysOutAndRunsAgainOnEachVisit) {
  const Levels<> scene;
  scene.pit.on("climb").to("cave");
  Stage stage{scene};
  stage.play();
  for (int visit = 0; visit < 2; ++visit) {
    EXPECT_EQ(stage.send("fall"), "start C");
    EXPECT_EQ(stage.send("fall"), "");
    EXPECT_EQ(stage.advance(1s), "stop C, stop work, exit cave, enter pit");
    stage.send("climb");
  }
}

TEST(ExitVia, AnAncestorsTransitionTakesThePlaceOfTheOneThatWaits) {
  Stage stage{Levels<>{}};
  stage.play({"fall"}).advance(600ms);
  EXPECT_EQ(stage.send("quit"), "");
  EXPECT_EQ(stage.advance(400ms), "stop C, start L");
  EXPECT_EQ(stage.send("fall"), "");
  EXPECT_EQ(stage.advance(1s), all_out + "bye, enter title");
}

TEST(ExitVia, AFaultRouteRunsItToo) {
  const Levels<> scene;
  scene.cave.with<Fail>("F", 1s);
  Stage stage{scene};
  EXPECT_EQ(stage.play().advance(1s), "stop F, start C");
  EXPECT_EQ(stage.advance(2s), "stop C, start L, " + all_out + "enter error");
}

TEST(ExitVia, ItsOwnFaultIsRoutedOnceWithoutIt) {
  Stage stage{Levels<Fail>{}};
  EXPECT_EQ(stage.play({"fall"}).advance(1s), "stop C, start L");
  EXPECT_EQ(stage.advance(1s), all_out + "enter error");

  const Levels<Fail> staying;
  staying.cave.on_fault().act(say("oops")).stay();
  Stage again{staying};
  EXPECT_EQ(again.play({"fall"}).advance(1s), "stop C, oops");
  EXPECT_EQ(again.send("fall"), "start C");
}

TEST(ExitVia, APushDoesNotStartItAndASuspendedStateRunsOnlyIt) {
  Stage stage{Levels<>{}};
  EXPECT_EQ(stage.play().send("menu"), "pause work, suspend cave, suspend level, enter menu");
  EXPECT_EQ(stage.send("quit"), "start C");
  EXPECT_EQ(stage.send("close"), "");
  EXPECT_EQ(stage.advance(2s),
            "stop C, start L, stop L, exit menu, stop work, exit cave, exit level, enter title");
}

TEST(ExitVia, TheFaultOfASuspendedStatesIsThatOfTheTransitionsSource) {
  const Levels<Fail> scene;
  scene.menu.on_fault().act(say("cannot quit")).stay();
  Stage stage{scene};
  EXPECT_EQ(stage.play({"menu", "quit"}).advance(1s), "stop C, cannot quit");
}

TEST(ExitVia, APushFromAboveHoldsItUntilThePopOrAnotherWayOut) {
  Stage stage{Levels<>{}};
  EXPECT_EQ(stage.play({"fall"}).send("menu"),
            "pause C, pause work, suspend cave, suspend level, enter menu");
  EXPECT_EQ(stage.advance(5s), "");
  EXPECT_EQ(stage.send("quit"), "wake C");
  EXPECT_THAT(stage.advance(2s), testing::EndsWith("exit level, enter title"));
}

TEST(ExitVia, APopWaitsOnlyForWhatItLeaves) {
  const Levels<> scene;
  scene.menu.exit_via<Work>("M", 1s);
  Stage stage{scene};
  EXPECT_EQ(stage.play({"menu"}).send("close"), "start M");
  EXPECT_EQ(stage.advance(1s), "stop M, exit menu, resume level, resume cave, wake work");
}

TEST(ExitVia, MayHearEventsAndOpenAModalInACoveredState) {
  Scene scene;
  scene.state<Hear>("play", "yes")
      .exit_via([](Self& self) -> Task { return modal<Dialog>(self, "save?"); })
      .on("menu")
      .keep_running()
      .push("menu");
  scene.state("menu").on("quit").to("title");
  scene.state("title");
  Stage stage{scene};
  EXPECT_EQ(stage.play({"menu"}).send("quit"), "pause yes, start save?");
  EXPECT_EQ(stage.send("yes"), "stop save?, wake yes, exit menu, stop yes, exit play, enter title");
}

TEST(ExitVia, StopApplyStateAndTheEndOfTheMachineCutItShort) {
  const std::string cut = "stop C, stop work, exit cave";
  Stage stopped{Levels<>{}};
  stopped.play({"quit"}).machine->stop();
  EXPECT_EQ(stopped.noted(), cut + ", exit level");

  Stage applied{Levels<>{}};
  EXPECT_EQ(applied.play({"quit"}).apply("pit"), cut + ", enter pit");
  EXPECT_EQ(applied.advance(5s), "");

  Stage destroyed{Levels<>{}};
  destroyed.play({"quit"}).machine.reset();
  EXPECT_EQ(destroyed.noted(), cut + ", exit level");
}

TEST(ExitVia, AnExitGoesOnIfTheStateThatItWaitsForIsCutShort) {
  Scene scene;
  const auto both = scene.parallel("both");
  both.state("left").on("quit").to("title");
  const auto right = both.state("right");
  right.state("slow").exit_via<Work>("S");
  right.state("other");
  scene.state("title");
  Stage stage{scene};
  EXPECT_EQ(stage.play({"quit"}).apply("other"),
            "stop S, exit slow, enter other, exit other, exit right, exit left, exit both, "
            "enter title");
}

TEST(ExitVia, GoesOnAfterARestoreWithTheCommandThatHadNotEnded) {
  Stage stage{Levels<>{}};
  stage.play({"quit"}).advance(1500ms);
  stage.game.saves["L"] = "half";
  Stage other{Levels<>{}};
  EXPECT_EQ(other.restore(stage.save()), "enter level, start L, from half, enter cave, start work");
  EXPECT_EQ(other.advance(1s), all_out + "bye, enter title");

  Stage suspended{Levels<>{}};
  EXPECT_EQ(other.restore(suspended.play({"menu", "quit"}).save()),
            "exit title, enter level, suspend level, enter cave, start work, pause work, start C, "
            "suspend cave, enter menu");
  EXPECT_THAT(other.advance(2s), testing::EndsWith("exit level, enter title"));
}

TEST(ExitVia, ASaveStillLeadsOutAfterItHasBeenTakenFromTheFlow) {
  Stage stage{Levels<>{}};
  Scene edited;
  edited.state("level").on("quit").to("title").state("cave");
  edited.state("title");
  Stage other{edited};
  EXPECT_EQ(other.restore(stage.play({"quit"}).save()),
            "enter level, enter cave, exit cave, exit level, enter title");
}

TEST(ExitVia, GoesOnThroughAReload) {
  Stage stage{Levels<>{}};
  stage.play({"quit"}).advance(1500ms);
  EXPECT_EQ(stage.reload(Levels<>{}), "");
  EXPECT_EQ(stage.advance(500ms), all_out + "bye, enter title");
}

TEST(ExitVia, BuildSaysWhereItCouldNeverRun) {
  Scene scene;
  scene.state("a").final().exit_via<Work>("S");
  EXPECT_THAT(problems_of(scene), ElementsAre(testing::HasSubstr("this exit_via never runs")));
  scene.exit_via<Work>("S");
  EXPECT_THAT(problems_of(scene), ElementsAre(testing::HasSubstr("cannot have an exit_via")));
}

}  // namespace
}  // namespace statecharts::exit_via_test

#include <boost/signals2/signal.hpp>

#include "screens.hpp"

namespace statecharts::stacks_test {
namespace {

using testing::HasSubstr;

/// game { play, map }, menu, options, help
struct Menus : Scene {
  explicit Menus(bool keeps_running = false) {
    const auto opens = game.on("menu");
    (keeps_running ? opens.keep_running() : opens).push("menu");
    play.on("map").push("map");
    map.on("close").pop();
    menu.on("options").push("options").on("close").pop();
    options.on("help").push("help").on("close").pop();
    help.on("close").pop().on("game").pop_to("game").on("play").pop_to("play");
  }

  StateBuilder<Game> game = state("game");
  StateBuilder<Game> play = game.state<Page>("play", "P");
  StateBuilder<Game> map = game.state("map");
  StateBuilder<Game> menu = state("menu");
  StateBuilder<Game> options = state("options");
  StateBuilder<Game> help = state("help");
};

TEST(PopTo, LeavesAllThatLiesOverItsTargetAndResumesOnlyThat) {
  Stage stage{Menus{}};
  stage.play({"menu", "options", "help"});
  EXPECT_THAT(stage.machine->choices(), testing::Contains(Choice{"play", {"play"}}));
  EXPECT_EQ(stage.send("game"),
            "exit help, exit options, exit menu, resume game, resume play, wake P");
}

TEST(PopTo, AlsoClearsTheStacksInsideTheStateThatItResumes) {
  Stage stage{Menus{}};
  EXPECT_EQ(stage.play({"map", "menu", "options", "help"}).send("play"),
            "exit help, exit options, exit menu, exit map, resume game, resume play, wake P");
  EXPECT_THAT(stage.machine->stack(), ElementsAre("game", "play"));
}

TEST(PopTo, IsNotEnabledWhileItsTargetIsActiveAndAFaultWhereThatIsNotOnTheStack) {
  const Menus scene;
  scene.on("home").pop_to("game");
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("home"), "");
  EXPECT_EQ(stage.delivery, Delivery::ignored);
  stage.apply("menu");
  stage.send("home");
  EXPECT_THAT(stage.ending(), HasSubstr("cannot pop to 'game', which is not on the stack; use to"));
}

TEST(PopTo, ThatCanNeverWorkDoesNotBuild) {
  Scene scene;
  scene.state("a").on("x").pop_to("a").on("y").to("b");
  EXPECT_THAT(problems_of(scene), testing::Contains(HasSubstr("it is active whenever")));
  Scene flat;
  flat.state("a").on("x").to("b");
  flat.state("b").on("x").pop_to("a");
  EXPECT_THAT(problems_of(flat),
              ElementsAre("there is no popping to 'a': nothing is ever pushed over it; use to"));
}

TEST(KeepRunning, TheCommandsGoOnButTheTableAndEventsFindTheStateSuspended) {
  boost::signals2::signal<void()> packet;
  const Menus scene{true};
  scene.game.on_suspend(say("dim")).after(3s).act(say("late")).stay();
  scene.play.with<Tick>("T", 2s).with<Hear>("hit").with([&packet](Self& self) -> Task {
    co_await self.next(packet);
    self.controller().note("packet");
    co_return success();
  });
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("menu"), "suspend play, dim, suspend game, enter menu");
  EXPECT_EQ(picture_of(*stage.machine), "P(covered)");
  EXPECT_TRUE(stage.machine->is_suspended("play"));
  EXPECT_EQ(stage.send("hit"), "");
  EXPECT_EQ(stage.delivery, Delivery::ignored);
  EXPECT_THAT(stage.machine->choices(), testing::SizeIs(2));
  stage.send("options");
  packet();
  EXPECT_EQ(stage.advance(4s), "packet, tick T, tick T");
  stage.send("close");
  EXPECT_EQ(stage.send("close"), "exit menu, resume game, resume play");
  EXPECT_EQ(stage.send("hit"), "hear hit");
  EXPECT_EQ(stage.advance(3s), "tick T, late");
}

TEST(KeepRunning, ItsOutcomeIsHeldUntilThePop) {
  Scene scene;
  scene.state<Work>("play", "P", 1s).then("over").on("menu").keep_running().push("menu");
  scene.state("menu").on("close").pop();
  scene.state("over");
  Stage stage{scene};
  EXPECT_EQ(stage.play({"menu"}).advance(5s), "stop P");
  EXPECT_EQ(stage.send("close"), "exit menu, resume play, exit play, enter over");
}

TEST(KeepRunning, APlainPushAboveOrBelowStillPauses) {
  Stage below{Menus{true}};
  EXPECT_EQ(below.play({"map"}).send("menu"), "suspend map, suspend game, enter menu");
  EXPECT_EQ(picture_of(*below.machine), "P(suspended)");

  Scene scene;
  const auto game = scene.state("game").on("menu").push("menu");
  game.state<Page>("play", "P").on("chat").keep_running().push("chat");
  game.state("chat").on("close").pop();
  scene.state("menu").on("close").pop();
  Stage above{scene};
  EXPECT_EQ(above.play({"chat"}).send("menu"), "suspend chat, suspend game, pause P, enter menu");
  EXPECT_EQ(picture_of(*above.machine), "P(suspended)");
  EXPECT_EQ(above.send("close"), "exit menu, resume game, resume chat, wake P");
  EXPECT_EQ(picture_of(*above.machine), "P(covered)");
}

TEST(KeepRunning, LastsThroughAReloadThatEntersTheStateAgain) {
  const Menus edited{true};
  edited.game.with<Tick>("T", 1s);
  Stage stage{Menus{true}};
  stage.play({"menu"}).reload(edited);
  EXPECT_EQ(picture_of(*stage.machine), "P(covered)");
  EXPECT_EQ(stage.advance(1s), "tick T");
}

TEST(KeepRunning, LastsThroughARestore) {
  const Menus scene{true};
  scene.play.with<Tick>("T", 1s).with<Hear>("hit");
  Stage stage{scene};
  const Snapshot saved = stage.play({"menu"}).save();
  EXPECT_THAT(stage.restore(saved), testing::Not(HasSubstr("pause")));
  EXPECT_EQ(picture_of(*stage.machine), "P(covered)");
  EXPECT_EQ(stage.send("hit"), "");
  EXPECT_EQ(stage.advance(1s), "tick T");
}

TEST(KeepRunning, IsOnlyForAPush) {
  Scene scene;
  scene.state("a").on("x").keep_running().to("a");
  EXPECT_THAT(problems_of(scene), ElementsAre(HasSubstr("keep_running is for a push")));
}

TEST(Trap, BuildWarnsOfAStateThatOnlyPopsAndCanHaveNothingUnderIt) {
  const auto menus = [](bool replaces) {
    Scene scene;
    scene.state("play").on("menu").push("menu");
    const auto opens = scene.state("menu").on("close").pop().on("options");
    replaces ? opens.replace("options") : opens.to("options");
    scene.state("options").on("close").pop().on("help").push("help");
    scene.state("help").on("close").pop();
    return scene;
  };
  EXPECT_THAT(problems_of(menus(true)), IsEmpty());
  EXPECT_THAT(problems_of(menus(false)),
              ElementsAre("'options' can only be left by a pop, but this transition enters it "
                          "with nothing under it; use push, or replace to keep the stack"));
}

TEST(Trap, ThereIsNoneInsideAPushedStateOrWithAnotherWayOut) {
  Scene scene;
  scene.state("play").on("menu").push("menu").on("shop").to("shop");
  const auto menu = scene.state("menu");
  menu.state("first").on("next").to("second");
  menu.state("second").on("close").pop();
  scene.state("shop").on("close").pop().on("leave").to("play");
  EXPECT_THAT(problems_of(scene), IsEmpty());
}

/// level { cave }, town
struct Journey : Scene {
  Journey() { town.on("back").to("level"); }

  StateBuilder<Game> level = state<Show>("level", "L");
  StateBuilder<Game> cave = level.state<Show>("cave", "C").with<Page>("torch");
  StateBuilder<Game> town = state<Show>("town", "T");
};

TEST(Overlap, TheResourcesOfWhatWasLeftLastUntilItsCommandEnds) {
  const Journey scene;
  scene.cave.on("go").overlap<Page>("fade", 1s).to("town");
  scene.town.with([](Self& self) -> Task {
    EXPECT_EQ(self.find<Picture>(), nullptr);
    co_return success();
  });
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("go"), "stop torch, exit cave, exit level, enter town, start fade");
  EXPECT_EQ(picture_of(*stage.machine), "L(leaving) C(leaving) T fade");
  EXPECT_THAT(stage.machine->stack(), ElementsAre("town"));
  EXPECT_EQ(stage.advance(1s), "stop fade, free C, free L");
  EXPECT_EQ(picture_of(*stage.machine), "T");
}

TEST(Overlap, LiesUnderAllThatWasEnteredAndEndsWithItsTarget) {
  const Journey scene;
  scene.cave.on("go").overlap<Page>("out").to("town");
  scene.town.on("down").overlap<Page>("in").to("cave");
  Stage stage{scene};
  EXPECT_EQ(stage.play({"go"}).send("down"),
            "stop out, free C, free L, exit town, enter level, enter cave, start torch, start in");
  EXPECT_EQ(picture_of(*stage.machine), "T(leaving) L C torch in");
  stage.machine.reset();
  EXPECT_EQ(stage.noted(), "stop in, free T, stop torch, free C, exit cave, free L, exit level");
}

TEST(Overlap, ItsFaultIsTheTargets) {
  const Journey scene;
  scene.level.on("go").overlap<Fail>("fade", 1s).to("town");
  scene.town.on_fault().act(say("oops")).stay();
  Stage stage{scene};
  EXPECT_EQ(stage.play({"go"}).advance(1s), "stop fade, free C, free L, oops");
}

TEST(Overlap, ARestoreDropsItAndAReloadKeepsIt) {
  const auto journey = [] {
    Journey scene;
    scene.level.on("go").overlap<Page>("fade", 1s).to("town");
    return scene;
  };
  Stage stage{journey()};
  const Snapshot saved = stage.play({"go"}).save();
  EXPECT_EQ(stage.reload(journey()), "");
  EXPECT_EQ(picture_of(*stage.machine), "L(leaving) C(leaving) T fade");
  EXPECT_EQ(stage.restore(saved), "stop fade, free C, free L, free T, exit town, enter town");
}

TEST(Overlap, NeedsATransitionThatLeavesAndEnters) {
  Scene scene;
  scene.state("a").on("x").overlap<Work>("fade").push("b").on("y").overlap<Work>("fade").stay();
  scene.state("b").on("x").overlap<Work>("fade").pop();
  EXPECT_THAT(
      problems_of(scene),
      testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("both leaves and enters"))));
}

}  // namespace
}  // namespace statecharts::stacks_test

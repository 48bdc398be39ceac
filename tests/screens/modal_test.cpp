#include "screens.hpp"

namespace statecharts::modal_test {
namespace {

std::string words_for(const Outcome& outcome) { return outcome.ok() ? "ok" : outcome.reason(); }

/// At each "ask" it opens a dialog, and notes the answer.
struct Asker : Page {
  using Page::Page;
  virtual Task ask() { return modal<Dialog>(*this, "D"); }
  Task run() override {
    while (true) {
      co_await next("ask");
      const Outcome answer = co_await ask();
      controller().note(words_for(answer));
    }
  }
};

struct Hurried : Asker {
  using Asker::Asker;
  Task ask() override { return with_timeout(5s, Asker::ask()); }
};

/// A dialog that opens another of its type at "again".
struct Nagging : Page {
  using Page::Page;
  Task run() override {
    while (true) {
      const Winner first = co_await any(next("yes"), next("again"));
      if (first.index == 0) co_return success();
      co_await modal<Nagging>(*this, name_ + "'");
    }
  }
};

/// both { world { play { walk }, menu }, hud }, over
template <class A = Asker>
struct Level : Scene {
  Level() {
    play.with<Tick>("T", 2s).on("jump").act(say("jump")).stay();
    walk.with<Page>("W");
    world.on("menu").push("menu").on("wave").act(say("wave")).stay();
    menu.on("close").pop();
    both.state<Tick>("hud", "H", 3s);
    both.on("quit").to("over");
    state("over").final();
  }

  StateBuilder<Game> both = parallel("both");
  StateBuilder<Game> world = both.state("world");
  StateBuilder<Game> play = world.state<A>("play", "P");
  StateBuilder<Game> walk = play.state("walk");
  StateBuilder<Game> menu = world.state<Page>("menu", "M");
};

const std::string opens = "pause W, suspend walk, pause P, pause T, suspend play, start D";
const std::string closes = "stop D, resume play, wake T, wake P, resume walk, wake W, ";

TEST(Modal, SuspendsTheCallersStateUntilTheDialogEnds) {
  const Level<> scene;
  scene.play.after(4s).act(say("late")).stay().when(flag("fall")).act(say("fall")).stay();
  Stage stage{scene};
  stage.play().advance(1s);
  EXPECT_EQ(stage.send("ask"), opens);
  EXPECT_EQ(picture_of(*stage.machine), "P(suspended) W(suspended) D");
  EXPECT_FALSE(stage.machine->is_in("play"));
  EXPECT_TRUE(stage.machine->is_suspended("walk"));
  EXPECT_EQ(stage.active(), "world hud");

  stage.game.flags = {"fall"};
  EXPECT_EQ(stage.advance(5s), "tick H, tick H");
  EXPECT_EQ(stage.send("jump"), "");
  EXPECT_EQ(stage.delivery, Delivery::ignored);
  EXPECT_EQ(stage.send("wave"), "wave");
  stage.game.flags = {};

  EXPECT_EQ(stage.send("no"), closes + "declined");
  EXPECT_EQ(stage.advance(2s), "tick T");
  EXPECT_EQ(stage.send("ask"), opens);
  EXPECT_EQ(stage.send("yes"), closes + "ok");
  EXPECT_EQ(stage.send("jump"), "jump");
}

TEST(Modal, TheResumeActionsGetItsOutcome) {
  const Level<> scene;
  scene.play.on_suspend(say("dim")).on_resume([](Game& game, const Cause& cause) {
    game.note("after " + words_for(*cause.outcome()));
  });
  Stage stage{scene};
  EXPECT_THAT(stage.play().send("ask"), testing::EndsWith("dim, suspend play, start D"));
  EXPECT_THAT(stage.send("no"), testing::StartsWith("stop D, resume play, after declined"));
}

TEST(Modal, TheCallersOwnRaceGoesOn) {
  const Level<Hurried> scene;
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("ask"), opens);
  EXPECT_EQ(stage.advance(5s), "tick H, " + closes + "timed out after 5s");
  stage.send("ask");
  EXPECT_EQ(stage.send("yes"), closes + "ok");
}

TEST(Modal, ACommandInThatRaceGoesOnButOneInAJoinDoesNot) {
  for (const bool races : {true, false}) {
    Scene scene;
    scene.state("a", [races](Self& self) -> Task {
      const Handle walk = self.spawn<Work>("W", 1s);
      if (races) {
        co_await self.any(modal<Dialog>(self, "D"), walk);
      } else {
        co_await self.all(modal<Dialog>(self, "D"), walk);
      }
      self.controller().note("over");
      co_return success();
    });
    Stage stage{scene};
    EXPECT_EQ(stage.start(), races ? "enter a, start W, suspend a, start D"
                                   : "enter a, start W, pause W, suspend a, start D");
    EXPECT_EQ(stage.advance(1s), races ? "stop W, stop D, resume a, over" : "");
  }
}

TEST(Modal, APushSuspendsItTooAndLeavingTheStateEndsIt) {
  const Level<Hurried> scene;
  Stage stage{scene};
  EXPECT_EQ(stage.play({"ask"}).send("menu"), "pause D, enter menu, start M");
  EXPECT_EQ(picture_of(*stage.machine), "P(suspended) W(suspended) D(suspended) M");
  EXPECT_EQ(stage.send("yes"), "");
  EXPECT_EQ(stage.advance(7s), "tick H, tick H");
  EXPECT_EQ(stage.send("close"), "stop M, exit menu, wake D");
  EXPECT_EQ(stage.send("quit"),
            "stop H, exit hud, stop W, exit walk, stop D, stop P, stop T, exit play, exit world, "
            "exit both, enter over, exit over");
}

TEST(Modal, MayOpenAnotherOfItsTypeAndOnlyTheNewestRuns) {
  Scene scene;
  scene
      .state("a",
             [](Self& self) -> Task { return self.with_timeout(5s, modal<Nagging>(self, "N")); })
      .then("b");
  scene.state("b");
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("again"), "pause N, start N'");
  EXPECT_EQ(stage.send("again"), "pause N', start N''");
  EXPECT_EQ(picture_of(*stage.machine), "N(suspended) N'(suspended) N''");
  EXPECT_EQ(stage.send("yes"), "stop N'', wake N'");
  EXPECT_EQ(stage.advance(5s), "stop N', stop N, resume a, exit a, enter b");
}

TEST(Modal, AWholeFlowCanBeTheDialog) {
  Scene wizard;
  wizard.state<Page>("name", "N").on("next").to("done");
  wizard.state("done").final();
  Scene scene;
  scene
      .state("a",
             [flow = wizard.build().value()](Self& self) -> Task {
               return modal<RunFlow<Game>>(self, flow);
             })
      .then("b");
  scene.state("b");
  Stage stage{scene};
  EXPECT_EQ(stage.start(), "enter a, suspend a, enter name, start N");
  EXPECT_EQ(picture_of(*stage.machine), "N");
  EXPECT_THAT(stage.machine->choices(), ElementsAre(Choice{"next", {"done"}}));
  EXPECT_EQ(stage.send("next"),
            "stop N, exit name, enter done, exit done, resume a, exit a, enter b");
}

TEST(Modal, FollowsAPauseAndTheTimeScale) {
  const Level<Hurried> scene;
  Stage stage{scene};
  stage.play({"ask"}).machine->set_time_scale(2);
  {
    const PauseToken pause = stage.machine->pause();
    EXPECT_EQ(stage.advance(9s), "pause H, pause D");
    EXPECT_EQ(picture_of(*stage.machine), "P(suspended) W(suspended) D");
  }
  EXPECT_EQ(stage.advance(2500ms), "wake D, wake H, tick H, " + closes + "timed out after 5s");
}

TEST(Modal, WhatTheStateDefersWaitsUntilItIsResumed) {
  const Level<> scene;
  scene.play.defer("jump");
  Stage stage{scene};
  EXPECT_EQ(stage.play({"ask"}).send("jump"), "");
  EXPECT_EQ(stage.delivery, Delivery::queued);
  EXPECT_EQ(stage.send("yes"), closes + "ok, jump");
}

TEST(Modal, OneThatIsAskedForByAnEventThatLeavesTheStateNeverStarts) {
  const Level<> scene;
  scene.play.on("ask").to("menu");
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("ask"),
            "stop W, exit walk, stop P, stop T, exit play, enter menu, start M");
}

TEST(Modal, ApplyingAStateBelowItClosesItAndACommandIsExecutedAboveIt) {
  const Level<> scene;
  Stage stage{scene};
  stage.play({"ask"}).machine->execute<Tick>("X", 1s);
  EXPECT_EQ(stage.advance(1s), "start X, tick X");
  EXPECT_EQ(stage.apply("walk"), closes + "stop W, exit walk, enter walk, start W, terminated");
}

TEST(Modal, ASaveHoldsNoSuspensionAndAReloadKeepsIt) {
  const Level<> scene;
  Stage stage{scene};
  const Snapshot saved = stage.play({"ask"}).save();
  EXPECT_EQ(stage.reload(Level<>{}), "");
  EXPECT_EQ(picture_of(*stage.machine), "P(suspended) W(suspended) D");
  stage.restore(saved);
  EXPECT_EQ(picture_of(*stage.machine), "P W");
}

TEST(Modal, OneOverTheWholeFlowSuspendsAllItsStates) {
  Scene scene;
  scene.with<Asker>("P").on("go").to("b");
  scene.state("a");
  scene.state("b");
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("ask"), "suspend a, pause P, start D");
  EXPECT_EQ(stage.send("go"), "");
  EXPECT_EQ(stage.apply("b"), "stop D, wake P, resume a, exit a, enter b, terminated");
}

TEST(Modal, DuringCleanUpIsAFaultThatSaysWhatToDo) {
  struct Late : Work {
    using Work::Work;
    void on_stop(RunStatus /*status*/) override { static_cast<void>(modal<Dialog>(*this, "D")); }
  };
  Scene scene;
  scene.state<Late>("a", "L", 1s).final();
  Stage stage{scene};
  stage.play().advance(1s);
  EXPECT_THAT(stage.ending(), testing::HasSubstr("open it from a via or an exit_via"));
}

TEST(Modal, TheMachineMayBeDestroyedAtAnyNote) {
  for (int last = 1; last < 40; ++last) {
    const Level<Hurried> scene;
    Stage stage{scene};
    const MachineRef machine = *stage.play().machine;
    int count = 0;
    stage.game.after_note = [&](const std::string& /*entry*/) {
      if (++count == last) stage.machine.reset();
    };
    for (const char* event : {"ask", "menu", "close", "yes", "ask"}) machine.send(event);
    stage.loop.advance(5s);
    EXPECT_EQ(machine.finished(), count >= last);
    stage.game.after_note = nullptr;
  }
}

}  // namespace
}  // namespace statecharts::modal_test

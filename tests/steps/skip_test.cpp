#include "steps/script_stage.hpp"

namespace stage {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Not;
using ::testing::SizeIs;
using Skips = ScriptStage;

/// Notes a line with the command's own time.
void own_stamp(Self& self, const std::string& line) {
  self.controller().note(line + " after " + ms(elapsed(self)) +
                         (skipping(self) ? ", skipping" : ""));
}

Task dialog(Self& self) {
  co_await step(self, "beat", 2s);
  own_stamp(self, "line");
  co_await step(self, "click", [&] { return self.any(self.next("advance"), skipped(self)); });
  co_await step(self, "beat", 3s);
  own_stamp(self, "question");
  const Winner answer =
      co_await step(self, "choice", [&] { return self.any(self.next("yes"), self.wait(5s)); });
  own_stamp(self, answer.index == 0 ? "yes" : "silence");
  co_await step(self, "beat", 1s);
  co_return success();
}

TEST_F(Skips, ASkipStopsAtATimedChoiceAndTheCommandGoesOnAtItsNormalSpeed) {
  play(&dialog);
  loop->advance(500ms);
  EXPECT_EQ(machine->skip("scene"), Skip::blocked);
  EXPECT_THAT(game.news(),
              ElementsAre("line after 2000, skipping", "question after 5000, skipping"));
  EXPECT_EQ(machine->now(), 500ms);
  EXPECT_EQ(machine->skip("scene"), Skip::blocked);
  advance_with_checkpoints(4900ms);
  EXPECT_THAT(game.news(), Not(Contains(HasSubstr("silence"))));
  loop->advance(100ms);
  EXPECT_THAT(game.news(), ElementsAre("silence after 10000"));
  EXPECT_EQ(machine->skip("scene"), Skip::finished);
  EXPECT_THAT(game.news(), ElementsAre("success"));
  EXPECT_EQ(machine->skip("scene"), Skip::finished);
}

TEST_F(Skips, TheEndingSkipsAfterItsActionsAndEndsAWaitForASkip) {
  FlowBuilder<Game> scene;
  scene.state("scene", &dialog).on("escape").act(noting("escape")).skip();
  begin(scene);
  loop->advance(10s);
  game.news();
  EXPECT_EQ(machine->send("escape"), Delivery::handled);
  EXPECT_THAT(game.news(), ElementsAre("escape", "question after 13000, skipping"));
}

TEST_F(Skips, MistakesAreNamedAtTheBuildOrTheCall) {
  FlowBuilder<Game> scene;
  scene.state("empty").on("escape").skip();
  EXPECT_THAT(scene.build().message(),
              HasSubstr("error: skip() needs a state that runs a command"));
  FlowBuilder<Game> odd;
  odd.state<Actor>("late", "a").on_success().skip().on("go").to("empty");
  odd.state("empty").rebuild().final();
  EXPECT_THAT(odd.build().message(),
              AllOf(HasSubstr("warning: this skip comes when its command has ended"),
                    HasSubstr("warning: 'empty' runs no command that it could rebuild")));
#if defined(__cpp_exceptions)
  play(&dialog);
  EXPECT_THAT([&] { machine->skip("scen"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("did you mean 'scene'?")));
#endif
}

TEST_F(Skips, TheRestOfTheMachineStandsAndWhatWasSentIsRoutedAfterwards) {
  FlowBuilder<Game> scene;
  const auto both = scene.parallel("both");
  both.state("scene",
             [](Self& self) -> Task {
               self.every(400ms, [&] { own_stamp(self, "tick"); });
               self.listen<Ping>([] {});
               self.spawn<Actor>("long", 1h);
               self.send("sent");
               co_await self.wait(1s);
               self.send("sent");
               co_await self.wait(100ms);
               stamp(self, "end");
               co_return success();
             })
      .after(500ms)
      .act(noting("after"))
      .stay();
  both.state<Actor>("other", "other", 700ms).on("sent").act(noting("routed")).stay();
  begin(scene);
  game.news();
  EXPECT_EQ(machine->skip("scene"), Skip::finished);
  EXPECT_THAT(game.news(), ElementsAre("tick after 400, skipping", "tick after 800, skipping",
                                       "end at 0", "long terminated", "routed"));
  loop->advance(600ms);
  EXPECT_THAT(game.news(), ElementsAre("after"));
}

TEST_F(Skips, FrameWorkRunsAtSixtyHertz) {
  struct Fade : Command<Game> {
    void on_update(Duration passed) override {
      ++controller().count;
      total += passed;
      if (total >= 1s) finish(success());
    }
    Duration total{};
  };
  const Handle handle = run([](Self& self) -> Task {
    co_await self.spawn<Fade>();
    own_stamp(self, "faded");
    co_await self.until([&] { return ++self.controller().count == 91; });
    co_await self.next_frame();
    own_stamp(self, "waited");
    co_await tween(self, 1s, [&](double) { ++self.controller().count; });
    co_return success();
  });
  EXPECT_EQ(handle.skip(), Skip::finished);
  EXPECT_THAT(game.news(),
              ElementsAre("faded after 1000, skipping", "waited after 1516, skipping"));
  EXPECT_EQ(game.count, 91 + 61);
}

TEST_F(Skips, TenMinutesAreTheLimitOfOneSkip) {
  const Handle handle = run([](Self& self) -> Task {
    co_await self.wait(21min);
    own_stamp(self, "end");
    co_return success();
  });
  EXPECT_EQ(handle.skip(), Skip::limit);
  EXPECT_EQ(handle.skip(), Skip::limit);
  loop->advance(1min);
  EXPECT_THAT(game.news(), ElementsAre("end after 1260000"));
  EXPECT_EQ(machine->execute<Actor>("exact", 10min).skip(), Skip::finished);
}

TEST_F(Skips, ALoopThatTakesNoTimeOrFillsTheQueueMeetsTheLimitToo) {
  const Handle spinner = run([](Self& self) -> Task {
    while (true) co_await skipped(self);
  });
  EXPECT_EQ(spinner.skip(), Skip::limit);

  FlowBuilder<Game> scene;
  scene
      .state("scene",
             [](Self& self) -> Task {
               while (true) {
                 co_await self.wait(1s);
                 self.send("coin");
               }
             })
      .on("coin")
      .act([](Game& counted) { ++counted.count; })
      .stay();
  start(scene, {.limits = {.queued_events = 8}});
  EXPECT_EQ(machine->skip("scene"), Skip::limit);
  EXPECT_EQ(game.count, 8);
}

TEST_F(Skips, WhatNoTimeCanEndBlocksIt) {
  const Handle outsider = machine->execute<Actor>("outsider", 1s);
  const auto skip = [this](auto script) { return run(script).skip(); };
  EXPECT_EQ(skip([](Self& self) -> Task {
              co_await self.until_stopped();
              co_return success();
            }),
            Skip::blocked);
  EXPECT_EQ(skip([](Self& self) -> Task {
              const Completion<> never = self.completion();
              co_return co_await self.with_timeout(1s, never);
            }),
            Skip::blocked);
  EXPECT_EQ(skip([&](Self& /*self*/) -> Task { co_return co_await outsider; }), Skip::blocked);
  Handle owner;
  EXPECT_EQ((owner = run([&](Self& self) -> Task {
               co_await self.wait(1s);
               co_return co_await self.spawn([&](Self&) -> Task { co_return co_await owner; });
             })).skip(),
            Skip::blocked);
  EXPECT_EQ(skip([](Self& self) -> Task {
              co_await self.any(self.until_stopped(), self.wait(1s));
              co_return success();
            }),
            Skip::finished);
  machine.reset();
}

TEST_F(Skips, ItIsQueuedFromInsideInAPauseAndUnderAPush) {
  FlowBuilder<Game> scene;
  scene.state("scene", &dialog).on("menu").push("menu");
  scene.state("menu").on("back").pop();
  begin(scene);
  machine->send("menu");
  EXPECT_EQ(machine->skip("scene"), Skip::queued);
  EXPECT_THAT(game.news(), IsEmpty());
  machine->send("back");
  EXPECT_THAT(game.news(), SizeIs(2));

  const Handle actor = machine->execute<Actor>("actor", 1s);
  {
    const PauseToken pause = machine->pause();
    EXPECT_EQ(actor.skip(), Skip::queued);
    EXPECT_EQ(actor.status(), RunStatus::running);
  }
  EXPECT_EQ(actor.status(), RunStatus::succeeded);

  game.news();
  run([](Self& self) -> Task {
    const Handle part = self.spawn<Actor>("part", 1s);
    EXPECT_EQ(part.skip(), Skip::queued);
    co_await part;
    own_stamp(self, "owner");
    co_return success();
  });
  EXPECT_THAT(game.news(), ElementsAre("start part", "part succeeded", "owner after 0"));
}

TEST_F(Skips, UnscaledWaitsKeepTheirOrderUnderATimeScaleAndAFreezeComesAfterwards) {
  const Handle handle = run([](Self& self) -> Task {
    co_await self.wait(1s);
    scale_time(self, 0.25);
    self.machine().freeze(1s);
    const Winner won = co_await self.any(self.wait(1s), self.wait(2s, unscaled));
    own_stamp(self, std::to_string(won.index));
    co_await self.next("never");
    co_return success();
  });
  EXPECT_EQ(handle.skip(), Skip::blocked);
  EXPECT_THAT(game.news(), ElementsAre("1 after 1500, skipping"));
  EXPECT_TRUE(machine->paused());

  loop->advance(1s);
  machine->set_time_scale(0);
  EXPECT_EQ(machine->execute<Actor>("actor", 1s).skip(), Skip::finished);
}

TEST_F(Skips, AnInnerFlowRunsAheadWithItsOwnEventsUpToATimedChoice) {
  FlowBuilder<Game> inner;
  inner
      .state("ring",
             [](Self& self) -> Task {
               co_await self.wait(1s);
               self.send("rang");
               co_await self.until_stopped();
               co_return success();
             })
      .on("rang")
      .to("count");
  inner.state("count").when([](Game& counted) { return ++counted.count >= 30; }).to("rest");
  inner.state("rest").on_enter(noting("rest")).after(5s).to("choice");
  inner.state("choice").on_enter(noting("choice")).on("yes").to("last").after(3s).to("last");
  inner.state<Actor>("last", "last", 1s).final();
  FlowBuilder<Game> scene;
  scene.state<RunFlow<Game>>("scene", inner.build().value()).then("done");
  scene.state("done").final();
  begin(scene);
  EXPECT_EQ(machine->skip("scene"), Skip::blocked);
  EXPECT_THAT(game.news(), ElementsAre("rest", "choice"));
  loop->advance(3s);
  EXPECT_EQ(machine->skip("scene"), Skip::finished);
  EXPECT_THAT(game.news(), ElementsAre("start last", "last succeeded"));
  EXPECT_TRUE(machine->finished());
}

TEST_F(Skips, AModalRunsAheadAndAChoiceInOneStopsTheSkip) {
  play([](Self& self) -> Task {
    co_await modal<Actor>(self, "notice", 2s);
    co_await modal(self, &dialog);
    own_stamp(self, "closed");
    co_return success();
  });
  EXPECT_EQ(machine->skip("scene"), Skip::blocked);
  EXPECT_THAT(game.news(),
              ElementsAre("start notice", "notice succeeded", "line after 2000, skipping",
                          "question after 5000, skipping"));
  EXPECT_TRUE(machine->is_suspended("scene"));
  machine->send("yes");
  EXPECT_EQ(machine->skip("scene"), Skip::finished);
  EXPECT_THAT(game.news(), ElementsAre("yes after 5000", "closed after 0, skipping", "success"));
}

TEST_F(Skips, ASpawnedFlowRunsAheadWithItsOwner) {
  FlowBuilder<Game> guard;
  guard.state("walk").after(1s).act(noting("turn")).to("walk");
  Game own;
  const Handle handle = run([&](Self& self) -> Task {
    spawn_flow(self, guard.build().value(), own);
    co_await self.wait(2500ms);
    co_return success();
  });
  EXPECT_EQ(handle.skip(), Skip::finished);
  EXPECT_THAT(own.news(), ElementsAre("turn", "turn"));
}

TEST_F(Skips, TheMachineOrItsLoopMayBeDestroyedInASkip) {
  for (const bool ends_loop : {false, true}) {
    play([this, ends_loop](Self& self) -> Task {
      self.spawn<Actor>("other", 1s);
      co_await self.all(tween(self, 5s, [](double) {}), step(self, "beat", [&] {
                          return tween(self, 1s, [&](double t) {
                            if (t > 0.5) ends_loop ? loop.reset() : machine.reset();
                          });
                        }));
      co_return success();
    });
    EXPECT_EQ(MachineRef{*machine}.skip("scene"), Skip::finished);
    EXPECT_THAT(game.news(), ElementsAre("start other", "other terminated"));
  }
}

TEST_F(Skips, ASkipThatAFrameHasAskedForLeavesThatFrameWhole) {
  FlowBuilder<Game> scene;
  scene.state("scene", [](Self& self) -> Task {
    co_await self.next_frame();
    self.machine().skip("scene");
    for (int i = 0; i < 5; ++i) co_await self.next_frame();
    self.spawn([](Self& part) -> Task {
      while (true) {
        co_await part.next_frame();
        ++part.controller().count;
      }
    });
    co_await self.next("never");
    co_return success();
  });
  begin(scene);
  loop->advance(frame);
  EXPECT_EQ(game.count, 0);
  loop->advance(frame);
  EXPECT_EQ(game.count, 1);
}

}  // namespace
}  // namespace stage

#include "steps/script_stage.hpp"

// What the subcommands of a script get back after a restore.

namespace stage {
namespace {

using ScriptsSubcommands = ScriptStage;

/// Takes that long, is paid, and gives its name.
struct Errand : Command<Game> {
  Errand(const char* called, Duration takes) : name(called), length(takes) {}
  Task run() override {
    co_await step(*this, "walk", length);
    co_await effect(*this, name);
    co_return success(name);
  }
  const char* name;
  Duration length;
};

TEST_F(ScriptsSubcommands, SubcommandsGetBackTheirStepsAndOneThatHadFinishedGivesItsOutcome) {
  play([](Self& self) -> Task {
    co_await self.spawn<Errand>("a", 200ms);
    const Handle slow = self.spawn<Errand>("slow", 900ms);
    const Handle fast = self.spawn<Errand>("fast", 300ms);
    co_await slow;
    const Outcome outcome = co_await fast;
    co_return fault(*outcome.value<std::string>());
  });
  advance_with_checkpoints(2s);
  EXPECT_THAT(game.news(), ElementsAre("a at 200", "fast at 500", "slow at 1100", "fault: fast"));
}

TEST_F(ScriptsSubcommands, AClassThatTakesStepsKeepsTheOutcomesFromBeforeItsFirst) {
  struct Opening : Command<Game> {
    Task run() override {
      const Outcome faded = co_await spawn<Actor>("fade", 100ms, "too dark");
      co_await step(*this, "beat", 1s);
      co_return faded;
    }
  };
  play<Opening>();
  advance_with_checkpoints(2s);
  EXPECT_THAT(game.news(), ElementsAre("start fade", "fade faulted", "fault: too dark"));
}

TEST_F(ScriptsSubcommands, AStepOpensItsModalAgainAndTheRaceAroundThatKeepsItsTime) {
  play([](Self& self) -> Task {
    const Outcome answer =
        co_await step(self, "ask", [&] { return modal<Errand>(self, "read", 300ms); });
    const Outcome late = co_await step(
        self, "ask", [&] { return self.with_timeout(500ms, modal<Errand>(self, "never", 1s)); });
    stamp(self, *answer.value<std::string>() + ", " + late.reason() + " and " + ms(elapsed(self)));
    co_return success();
  });
  advance_with_checkpoints(700ms);
  EXPECT_TRUE(machine->is_suspended("scene"));
  loop->advance(100ms);
  EXPECT_THAT(game.news(),
              ElementsAre("read at 300", "read, timed out after 500ms and 0 at 800", "success"));
}

TEST_F(ScriptsSubcommands, ARestoreLetsNoSuspendedScriptGoOn) {
  FlowBuilder<Game> scene;
  const auto state = scene.state("scene", [](Self& self) -> Task {
    co_await step(self, "beat", 1s);
    co_await effect(self, "beaten");
    co_await step(self, "look",
                  [&] { return self.until([](Game& seen) { return seen.count > 0; }); });
    co_await effect(self, "seen");
    co_await self.until_stopped();
    co_return success();
  });
  state.after(1s).push("menu").on("menu").push("menu");
  scene.state("menu").on("back").pop();
  begin(scene);
  advance_with_checkpoints(2s);
  EXPECT_THAT(game.news(), IsEmpty());
  machine->send("back");
  loop->advance(0s);
  machine->send("menu");
  game.count = 1;
  advance_with_checkpoints(1s);
  EXPECT_THAT(game.news(), ElementsAre("beaten at 2000"));
  machine->send("back");
  loop->advance(100ms);
  EXPECT_THAT(game.news(), ElementsAre("seen at 3100"));
}

TEST_F(ScriptsSubcommands, ARaceOfSubcommandsHasTheSameWinnerAfterARestore) {
  play([](Self& self) -> Task {
    const Handle slow = self.spawn<Errand>("slow", 900ms);
    const Handle fast = self.spawn<Errand>("fast", 300ms);
    const Winner won = co_await self.any(slow, fast);
    co_await step(self, "rest", 1s);
    co_return fault(std::to_string(won.index));
  });
  advance_with_checkpoints(2s);
  EXPECT_THAT(game.news(), ElementsAre("fast at 300", "fault: 1"));
}

TEST_F(ScriptsSubcommands, ALoopOfFirstTakesCommandsAsTheyFinish) {
  play([](Self& self) -> Task {
    std::vector<Handle> errands;
    errands.push_back(self.spawn<Errand>("a", 700ms));
    errands.push_back(self.spawn<Errand>("b", 400ms));
    errands.push_back(self.spawn<Errand>("c", 100ms));
    std::string order;
    while (!errands.empty()) {
      const Winner won = co_await first(self, errands);
      errands.erase(errands.begin() + static_cast<std::ptrdiff_t>(won.index));
      order += *won.outcome.value<std::string>();
      co_await step(self, "thank", 1s);
    }
    const Winner nobody = co_await first(self, errands);
    co_return fault(order + ", " + nobody.outcome.reason());
  });
  advance_with_checkpoints(4s);
  EXPECT_THAT(game.news(), ElementsAre("c at 100", "b at 400", "a at 700",
                                       "fault: cba, first() was given nothing to wait for"));
}

struct Speech : Command<Game> {
  explicit Speech(std::string who) : speaker(std::move(who)) {}
  Task run() override {
    if (!cause().saved().empty()) {
      controller().note(speaker + " has " + std::string{cause().saved()});
    }
    co_await next("next");
    co_return success();
  }
  [[nodiscard]] std::string on_save() const override { return speaker + "'s text"; }
  std::string speaker;
};

TEST_F(ScriptsSubcommands, ASubcommandGetsItsOwnTextAndNeverItsTwinsOrItsOwners) {
  struct Talk : Command<Game> {
    Task run() override {
      co_await spawn<Speech>("Ann");
      co_await spawn<Speech>("Bo");
      co_return success();
    }
  };
  play<Talk>();
  machine->send("next");
  checkpoint();
  EXPECT_THAT(game.news(), IsEmpty());  // its owner has no steps, so Ann speaks again
  machine->send("next");
  EXPECT_THAT(game.news(), ElementsAre("Bo has Bo's text"));
}

TEST_F(ScriptsSubcommands, AnOwnerThatGoesOnByItsOwnTextFindsOnlyTheSubcommandsThatWereRunning) {
  struct Errands : Command<Game> {
    Task run() override {
      if (!cause().saved().empty()) done = std::stoi(std::string{cause().saved()});
      for (; done < 3; ++done) co_await spawn<Errand>("paid", 300ms);
      co_return success();
    }
    [[nodiscard]] std::string on_save() const override { return std::to_string(done); }
    int done = 0;
  };
  play<Errands>();
  advance_with_checkpoints(1s);
  EXPECT_THAT(game.news(), ElementsAre("paid at 300", "paid at 600", "paid at 900", "success"));
}

TEST_F(ScriptsSubcommands, APlainSubcommandInsideAStepKeepsItsTimeToo) {
  play([](Self& self) -> Task {
    co_await step(self, "walk", [&] { return self.spawn<Actor>("walker", 300ms); });
    co_await effect(self, "there");
    co_await self.until_stopped();
    co_return success();
  });
  advance_with_checkpoints(500ms);
  EXPECT_THAT(game.news(), ElementsAre("start walker", "start walker", "start walker",
                                       "walker succeeded", "there at 300"));
}

TEST_F(ScriptsSubcommands, AnInnerFlowThatIsASubcommandGoesOnInItsStates) {
  FlowBuilder<Game> inner;
  inner.state<Errand>("first", "a", 300ms).then("between");
  inner.state("between").after(400ms).to("second");
  inner.state<Errand>("second", "b", 300ms).final();
  play([errands = inner.build().value()](Self& self) -> Task {
    co_return co_await self.spawn<RunFlow<Game>>(errands);
  });
  advance_with_checkpoints(2s);
  EXPECT_THAT(game.news(), ElementsAre("a at 300", "b at 1000", "success"));
}

TEST_F(ScriptsSubcommands, ASnapshotWarnsOfWhatARestoreCannotBringBack) {
  play([](Self& self) -> Task {
    self.listen<Ping>([&] { self.spawn<Errand>("bark", 1s); });
    co_await step(self, "beat", 0s);
    co_await self.spawn([](Self&) -> Task { co_return success(Spot{1}); });
    co_await self.until_stopped();
    co_return success();
  });
  loop->advance(frame);
  machine->send(Ping{});
  machine->execute<Actor>("guest");
  std::vector<std::string> warnings;
  const Result<Snapshot> snapshot = machine->snapshot();
  for (const Problem& problem : snapshot.warnings()) warnings.push_back(problem.message);
  EXPECT_TRUE(snapshot);
  EXPECT_THAT(
      warnings,
      ElementsAre(
          "a restore will not bring back the command 'Actor', since execute() has started it",
          "a restore will not bring back the command 'Errand', since its owner has spawned it "
          "from a callback or from on_update",
          "a restore will run the command 'lambda' again, since the value of its outcome has no "
          "text form"));
}

}  // namespace
}  // namespace stage

#include <cmath>
#include <limits>

#include "steps/script_stage.hpp"

namespace stage {

struct Spot {  // as of another library
  int x;
  bool operator==(const Spot&) const = default;
};

}  // namespace stage

template <>
struct sceneflow::TextForm<stage::Spot> {
  static std::string to_text(const stage::Spot& spot) { return std::to_string(spot.x); }
  static std::optional<stage::Spot> from_text(std::string_view text) {
    return stage::Spot{std::stoi(std::string{text})};
  }
};

namespace stage {
namespace {

using Steps = ScriptStage;

Task two_rewards(Self& self) {
  co_await effect(self, "first");
  co_await step(self, "beat", 1s);
  co_await effect(self, "second");
  co_await step(self, "beat", 1s);
  co_return success();
}

TEST_F(Steps, AFinishedStepDoesNotRunAgainAndOneUnderWayKeepsItsTime) {
  play(&two_rewards);
  advance_with_checkpoints(1900ms);
  EXPECT_THAT(game.news(), ElementsAre("first at 0", "second at 1000"));
  loop->advance(100ms);
  EXPECT_THAT(game.news(), ElementsAre("success"));
}

TEST_F(Steps, APatchMayAddAndRemoveSteps) {
  play(&two_rewards);
  loop->advance(1500ms);
  const std::string saved = json();
  play([](Self& self) -> Task {
    co_await step(self, "beat", 1s);
    co_await effect(self, "added");
    co_await step(self, "pause", 200ms);
    co_await effect(self, "second");
    co_await step(self, "beat", 1s);
    co_await effect(self, "last");
    co_return success();
  });
  game.news();
  load(saved);
  advance_with_checkpoints(1s);
  EXPECT_THAT(game.news(), ElementsAre("added at 1500", "last at 2200", "success"));
}

enum class Mood : signed char { grim = -3 };

/// Gives `value` from a step, and then notes whether the step has given that.
template <class T>
Async<> round_trip(Self& self, T value) {
  const T given = co_await step(self, "value", [&] { return ++self.controller().count, value; });
  self.controller().note(given == value ? "same" : "changed");
}

TEST_F(Steps, EachKindOfResultComesBackExactly) {
  play([](Self& self) -> Task {
    co_await round_trip(self, true);
    co_await round_trip(self, std::numeric_limits<long long>::min());
    co_await round_trip(self, std::numeric_limits<unsigned long long>::max());
    co_await round_trip(self, 0.1F);
    co_await round_trip(self, 1.0 / 3);
    co_await round_trip(self, -std::numeric_limits<double>::infinity());
    co_await round_trip(self, std::numeric_limits<double>::denorm_min());
    co_await round_trip(self, 1.0L / 3);
    co_await round_trip(self, Mood::grim);
    co_await round_trip(self, std::string{"3:\0\xff", 4});
    const std::tuple nested{Spot{4}, std::string{}, std::pair{'x', std::string{"1:2"}}};
    co_await round_trip(self, nested);
    co_await self.until_stopped();
    co_return success();
  });
  game.news();
  checkpoint();
  EXPECT_EQ(game.count, 11);
  EXPECT_EQ(game.news(), std::vector<std::string>(11, "same"));
}

TEST_F(Steps, OutcomesWinnersAndEventsComeBackWithTheirValues) {
  play([](Self& self) -> Task {
    Game& noted = self.controller();
    const Outcome seven = co_await step(self, "a", [] { return success(7); });
    const Outcome foreign = co_await step(
        self, "b", [] { return fault(std::make_error_code(std::errc::io_error), "disk: full"); });
    const Outcome late =
        co_await step(self, "c", [&] { return self.with_timeout(1s, self.until_stopped()); });
    const Winner won =
        co_await step(self, "d", [&] { return self.any(self.next<Ping>(), self.next<Loot>()); });
    const Event typed = co_await step(self, "e", [&] { return self.next("loot"); });
    const Winner named = co_await step(self, "f", [&] { return self.any(self.next("say")); });
    const Winner empty = co_await step(self, "g", [&] { return self.any(self.next<Ping>()); });
    noted.note(std::to_string(*seven.value<int>()));
    noted.note(foreign.reason() + (foreign.code() == Errc::failed ? ", failed" : ", foreign"));
    noted.note(late.code().message());
    noted.note(std::to_string(won.index) + ' ' + won.outcome.value<Loot>()->to_text());
    noted.note(typed.payload<Loot>()->to_text());
    noted.note(
        named.outcome.value<Event>()->payload<Args>()->get<std::vector<std::string>>("to")[1]);
    noted.note(empty.outcome.value<Ping>() != nullptr ? "ping" : "nothing");
    co_await self.until_stopped();
    co_return success();
  });
  loop->advance(1s);
  machine->send(Loot{5});
  machine->send(Loot{6});
  machine->send(Event{"say.hello", Args{{"to", Args::list({"Ann", "Bo"})}}});
  machine->send(Ping{});
  EXPECT_THAT(game.news(),
              ElementsAre("7", "disk: full, foreign", "timed out", "1 5", "6", "Bo", "ping"));
  checkpoint();
  EXPECT_THAT(game.news(),
              ElementsAre("7", "disk: full, failed", "timed out", "1 5", "6", "Bo", "ping"));
}

TEST_F(Steps, MisusesAreFaultsThatNameTheirCause) {
  const auto fault_of = [this](auto script) {
    play(script);
    machine->send(Hit{1});
    return ::testing::PrintToString(game.news());
  };
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                co_await step(self, "odd", [] { return success(Spot{1}); });
                co_return success();
              }),
              HasSubstr("fault: the step 'odd' gives a value that a save cannot hold"));
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                co_await step(self, "hit", [&] { return self.next("player"); });
                co_return success();
              }),
              HasSubstr("fault: the step 'hit' gives a value that a save cannot hold"));
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                co_await step(self, "load", [&] { self.provide<int>(); });
                co_return success();
              }),
              HasSubstr("fault: provide() was called inside a step"));
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                co_await step(self, "load", [&] { return self.provide<int>(), self.wait(1s); });
                co_return success();
              }),
              HasSubstr("fault: provide() was called inside a step"));
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                co_await self.with_timeout(1s, step(self, "beat", 2s));
                co_return success();
              }),
              HasSubstr("fault: the step 'beat' is in a race, so that race must be inside a step"));
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                co_await tween(self, std::chrono::duration<double>{NAN}, [](double) {});
                co_return success();
              }),
              HasSubstr("fault: tween() was given a NaN"));
  EXPECT_THAT(fault_of([](Self& self) -> Task {
                scale_time(self, -1);
                co_await self.until_stopped();
                co_return success();
              }),
              HasSubstr("fault: scale_time() needs a factor"));
}

TEST_F(Steps, ASavedResultOfAnotherTypeIsAFault) {
  play(&two_rewards);
  const std::string saved = json();
  play([](Self& self) -> Task {
    co_await step(self, "first", [] { return 1; });
    co_await self.until_stopped();
    co_return success();
  });
  game.news();
  load(saved);
  EXPECT_THAT(game.news(), ElementsAre(HasSubstr("'first' has a saved result that does not fit")));
}

TEST_F(Steps, WhatABodySpawnsEndsWithTheStep) {
  play([](Self& self) -> Task {
    self.spawn<Actor>("music");
    co_await step(self, "quick", [&] {
      self.spawn<Actor>("a");
      self.every(1ms, [&] { self.controller().note("tick"); });
    });
    co_await step(self, "slow", [&] { return self.spawn<Actor>("b"), self.wait(1s); });
    co_await step(self, "rest", 1s);
    co_return success();
  });
  loop->advance(1s);
  EXPECT_THAT(game.news(),
              ElementsAre("start music", "start a", "a terminated", "start b", "b terminated"));
}

#if defined(__cpp_exceptions)
Async<> trip(Self& self) {
  co_await self.wait(100ms);
  throw std::runtime_error{"tripped"};
}

TEST_F(Steps, AnExceptionPassesThroughAStepWhichThenHasNotFinished) {
  play([](Self& self) -> Task {
    int caught = 0;
    try {
      co_await step(self, "try", []() -> void { throw std::runtime_error{"at once"}; });
    } catch (const std::runtime_error&) {
      ++caught;
    }
    co_await effect(self, "try");
    try {
      co_await step(self, "trip", [&] { return trip(self); });
    } catch (const std::runtime_error&) {
      ++caught;
    }
    co_return fault(std::to_string(caught));
  });
  checkpoint();
  loop->advance(100ms);
  EXPECT_THAT(game.news(), ElementsAre("try at 0", "fault: 2"));
}
#endif

TEST_F(Steps, TheMachineMayBeDestroyedInsideAStepOrATween) {
  play([this](Self& self) -> Task {
    co_await step(self, "beat", 1s);
    co_await step(self, "quit", [&] { machine.reset(); });
    game.note("went on");
    co_return success();
  });
  loop->advance(1s);
  EXPECT_EQ(machine, nullptr);
  play([this](Self& self) -> Task {
    co_await tween(self, 1s, [&](double t) { t > 0 ? machine.reset() : void(); });
    game.note("went on");
    co_return success();
  });
  loop->advance(100ms);
  EXPECT_EQ(machine, nullptr);
  EXPECT_THAT(game.news(), IsEmpty());
}

Async<> waits_then_race(Self& self) {
  co_await self.wait(300ms);
  co_await step(self, "inner", 400ms);
  const Winner won = co_await self.any(self.wait(3s), self.next("never"), self.wait(500ms));
  co_await effect(self, won.index == 2 ? "shorter" : "longer");
  co_await self.wait(600ms);
}

TEST_F(Steps, WaitsAndRacesUseUpTheTimeThatTheirStepHadSpent) {
  play([](Self& self) -> Task {
    co_await step(self, "outer", [&] { return waits_then_race(self); });
    co_await effect(self, "end");
    co_return success();
  });
  advance_with_checkpoints(2s);
  EXPECT_THAT(game.news(), ElementsAre("shorter at 1200", "end at 1800", "success"));
}

Async<> event_then_wait(Self& self) {
  co_await self.next("go");
  co_await self.wait(1s);
}

TEST_F(Steps, AnyOtherWaitDropsWhatIsLeftOfThatTime) {
  play([](Self& self) -> Task {
    co_await step(self, "outer", [&] { return event_then_wait(self); });
    co_await effect(self, "end");
    co_return success();
  });
  loop->advance(5s);
  checkpoint();
  machine->send("go");
  loop->advance(2s);
  EXPECT_THAT(game.news(), ElementsAre("end at 6000", "success"));
}

Task pan(Self& self) {
  const auto move = [&](double t) { stamp(self, std::to_string(std::lround(t * 100)) + '%'); };
  co_await step(self, "pan", [&] { return tween(self, 1s, move); });
  co_return success();
}

TEST_F(Steps, ATweenEndsAtItsDeadlineAndAResumedOneGoesOnFromWhereItWas) {
  play(&pan);
  loop->advance(400ms);
  EXPECT_THAT(game.news(), ElementsAre("0% at 0", "40% at 400"));
  checkpoint();
  loop->advance(400ms);
  loop->advance(400ms);
  EXPECT_THAT(game.news(), ElementsAre("40% at 400", "80% at 800", "100% at 1000", "success"));
}

TEST_F(Steps, ATweenWithoutLengthDoesNotGoOnOnceItsCommandHasEnded) {
  play([](Self& self) -> Task {
    co_await tween(self, 0s, [&](double t) {
      stamp(self, t == 0 ? "begin" : "end");
      self.finish(success());
    });
    co_return fault("went on");
  });
  EXPECT_THAT(game.news(), ElementsAre("begin at 0", "success"));
}

TEST_F(Steps, ATweenWithoutLengthBeginsAndEndsAtOnce) {
  play([](Self& self) -> Task {
    co_await tween(self, 0s, [&](double t) { stamp(self, t == 0 ? "begin" : "end"); });
    co_return success();
  });
  EXPECT_THAT(game.news(), ElementsAre("begin at 0", "end at 0", "success"));
}

TEST_F(Steps, ASuspendedScriptKeepsItsPlaceAndItsOwnTime) {
  FlowBuilder<Game> scene;
  scene
      .state("scene",
             [](Self& self) -> Task {
               co_await step(self, "first", 500ms);
               co_await step(self, "outer", [&] { return waits_then_race(self); });
               self.controller().note("elapsed " + ms(elapsed(self)));
               co_return success();
             })
      .then("menu")
      .on("menu")
      .push("menu");
  scene.state("menu").on("back").pop();
  begin(scene);
  loop->advance(1900ms);
  machine->send("menu");
  advance_with_checkpoints(1s);
  machine->send("back");
  loop->advance(399ms);
  EXPECT_THAT(game.news(), ElementsAre("shorter at 1700"));
  loop->advance(1ms);
  EXPECT_THAT(game.news(), ElementsAre("elapsed 2300"));
}

TEST_F(Steps, ALoopOfStepsWithoutResultsSavesOnlyItsCount) {
  static int rounds = 0;
  const auto size_after = [this](int count) {
    rounds = count;
    play([](Self& self) -> Task {
      for (int i = 0; i < rounds; ++i) {
        co_await step(self, "coin", [&] { ++self.controller().count; });
      }
      co_await self.until_stopped();
      co_return success();
    });
    checkpoint();
    return json().size() - std::to_string(count).size();
  };
  EXPECT_EQ(size_after(10), size_after(20'000));
  EXPECT_EQ(game.count, 20'010);
}

TEST_F(Steps, AScaledTimeEndsWithItsCommandAndIsNotSaved) {
  play([](Self& self) -> Task {
    scale_time(self, 0.5);
    co_await step(self, "slower", [&] { return scale_time(self, 0.5), self.wait(100ms); });
    co_await step(self, "slow", 100ms);
    co_return success();
  });
  machine->set_time_scale(2);
  EXPECT_EQ(machine->time_scale(), 0.5);
  EXPECT_THAT(json(), HasSubstr(R"("time_scale":"2")"));
  advance_with_checkpoints(100ms);
  EXPECT_EQ(machine->time_scale(), 0.5);
  advance_with_checkpoints(100ms);
  EXPECT_EQ(machine->time_scale(), 1);
  advance_with_checkpoints(100ms);
  EXPECT_THAT(game.news(), ElementsAre("success"));
  EXPECT_EQ(machine->time_scale(), 2);
}

}  // namespace
}  // namespace stage

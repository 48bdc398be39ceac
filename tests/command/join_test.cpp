#include "support/stage.hpp"

namespace join_test {
namespace {

using namespace stage;
using Joins = Stage;

TEST_F(Joins, AllSucceedsWhenTheLastHas) {
  run([](Self& self) -> Task {
    const Handle child = self.spawn<Actor>("a", 1s);
    const Outcome outcome = co_await self.all(child, self.wait(2s), self.next<Ping>());
    stamp(self, text(outcome));
    co_return success();
  });
  machine->send(Ping{});
  loop->advance(5s);
  EXPECT_THAT(game.log, ElementsAre("start a", "a succeeded", "success at 2000"));
}

TEST_F(Joins, TheFirstFaultOfARangeTerminatesTheRestNewestFirst) {
  run([](Self& self) -> Task {
    std::vector<Handle> loads;
    loads.push_back(self.spawn<Actor>("a", 5s));
    loads.push_back(self.spawn<Actor>("b", 1s, "disk"));
    loads.push_back(self.spawn<Actor>("c", 5s));
    const Outcome outcome = co_await self.all(loads);
    stamp(self, text(outcome));
    co_return success();
  });
  game.news();
  loop->advance(5s);
  EXPECT_THAT(game.log,
              ElementsAre("b faulted", "c terminated", "a terminated", "fault: disk at 1000"));
}

TEST_F(Joins, AnyGivesTheIndexAndTheValueOfTheFirstToEnd) {
  run([](Self& self) -> Task {
    const Handle child = self.spawn<Actor>("slow", 5s);
    const auto [index, outcome] = co_await self.any(child, self.next<Hit>(), self.wait(1s));
    stamp(self, std::to_string(index) + " with " + std::to_string(outcome.value<Hit>()->damage));
    co_return success();
  });
  machine->send(Hit{9});
  EXPECT_THAT(game.log, ElementsAre("start slow", "slow terminated", "1 with 9 at 0"));
  EXPECT_EQ(loop->next_deadline(), std::nullopt);
}

TEST_F(Joins, AWinnerThatHasAlreadyEndedStillTerminatesTheOthers) {
  run([](Self& self) -> Task {
    const Handle done = self.spawn<Actor>("done", 0s);
    const Handle deep = self.spawn<Actor>("deep");
    const Winner first = co_await self.any(done, self.all(deep, self.wait(1s)));
    stamp(self, std::to_string(first.index));
    co_return success();
  });
  EXPECT_THAT(game.log, ElementsAre("start done", "done succeeded", "start deep", "deep terminated",
                                    "0 at 0"));
}

TEST_F(Joins, ATimeoutTerminatesWhatItGuardsAndLosesATie) {
  run([](Self& self) -> Task {
    const Outcome tie = co_await self.with_timeout(1s, self.spawn<Actor>("just", 1s));
    stamp(self, text(tie));
    const Outcome late = co_await self.with_timeout(1500ms, self.spawn<Actor>("late", 2s));
    self.controller().count = late.code() == Errc::timed_out ? 1 : 0;
    co_return late;
  });
  loop->advance(5s);
  EXPECT_THAT(game.log, ElementsAre("start just", "just succeeded", "success at 1000", "start late",
                                    "late terminated", "fault: timed out after 1.5s"));
  EXPECT_EQ(game.count, 1);
}

Async<int> slow_number(Self& self, std::string name, Duration delay) {
  const Witness local{self.controller(), name};
  co_await self.wait(delay);
  co_return 7;
}

TEST_F(Joins, HelpersRaceAndNest) {
  run([](Self& self) -> Task {
    Async<int> quick = slow_number(self, "quick", 1s);
    Async<int> slow = slow_number(self, "slow", 3s);
    const Outcome outcome =
        co_await self.with_timeout(2s, self.any(std::move(slow), std::move(quick)));
    const Winner* first = outcome.value<Winner>();
    stamp(self, std::to_string(first->index) + std::to_string(*first->outcome.value<int>()));
    co_return success();
  });
  loop->advance(5s);
  EXPECT_THAT(game.log, ElementsAre("free quick", "free slow", "17 at 1000"));
}

Async<> cutscene(Self& self) {
  self.every(1s, [&self] { stamp(self, "beat"); });
  co_await self.spawn<Actor>("walk");
}

TEST_F(Joins, WhatAHelperInARaceStartsEndsWithIt) {
  run([](Self& self) -> Task {
    co_await self.with_timeout(1500ms, cutscene(self));
    co_await self.until_stopped();
    co_return success();
  });
  loop->advance(5s);
  EXPECT_THAT(game.log, ElementsAre("start walk", "beat at 1000", "walk terminated"));
}

TEST_F(Joins, ARaceDoesNotSwallowTheFaultOfALoser) {
  run([](Self& self) -> Task {
    const Handle fine = self.spawn<Actor>("fine", 0s);
    const Handle broken = self.spawn<Actor>("broken", 0s, "boom");
    const Winner first = co_await self.any(fine, broken);
    co_return first.outcome;
  });
  EXPECT_EQ(game.log.back(), "fault: boom");
}

TEST_F(Joins, AJoinThatFaultsAnswersForAllItsFaults) {
  const Handle owner = run([](Self& self) -> Task {
    const Handle first = self.spawn<Actor>("first", 0s, "one");
    const Handle second = self.spawn<Actor>("second", 0s, "two");
    const Outcome outcome = co_await self.all(first, second);
    co_return success(outcome.reason());
  });
  EXPECT_EQ(owner.status(), RunStatus::succeeded);
}

TEST_F(Joins, AnOwnerThatEndsInAJoinStopsItsSubcommandsInTheUsualOrder) {
  const Handle owner = run([](Self& self) -> Task {
    const Handle a = self.spawn<Actor>("a");
    const Handle b = self.spawn<Actor>("b");
    self.spawn<Actor>("c");
    co_return co_await self.all(b, a);
  });
  game.news();
  owner.terminate();
  EXPECT_THAT(game.log, ElementsAre("c terminated", "b terminated", "a terminated"));
}

TEST_F(Joins, AllOfNothingSucceedsAndAnyOfNothingIsAFault) {
  run([](Self& self) -> Task {
    const std::vector<Handle> none;
    const Outcome outcome = co_await self.all(none);
    stamp(self, text(outcome));
    const Winner first = co_await self.any(none);
    co_return first.outcome;
  });
  EXPECT_THAT(game.log, ElementsAre("success at 0", "fault: any() was given nothing to wait for"));
}

}  // namespace
}  // namespace join_test

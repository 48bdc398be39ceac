#include <boost/signals2/signal.hpp>

#include "support/stage.hpp"

// A deadline does not beat what came before it.

namespace deadline_test {
namespace {

using namespace stage;

bool arrived(const Game& game) { return game.count > 0; }

Task arrive(Self& self) {
  co_await self.until(arrived);
  co_return success();
}

Flow<Game> make_walk() {
  FlowBuilder<Game> flow;
  flow.state("walk").when(arrived).to("there");
  flow.state("there").final();
  return flow.build().value();
}

class Deadlines : public Stage {
 protected:
  /// Another machine does `happen` at `time`, inside the one frame that holds the deadline of 1 s.
  std::string end_of(const FlowBuilder<Game>& rules, Duration time) {
    FlowBuilder<Game> world;
    world.state("world").after(time).act([this](Game&) { happen(); }).stay();
    game.count = 0;
    start(rules);
    StateMachine<Game> other{*loop, world.build().value(), game};
    other.start();
    loop->advance(2s);
    return std::string{machine->active().front()};
  }

  void expect_fair(FlowBuilder<Game>& rules) {
    rules.state("won");
    rules.state("late");
    EXPECT_EQ(end_of(rules, 999ms), "won");
    EXPECT_EQ(end_of(rules, 1001ms), "late");
  }

  /// Tries `command` against each way to set a deadline.
  void expect_fair_to(const std::function<Task(Self&)>& command) {
    const auto directly = [&](Self& self) { return self.with_timeout(1s, command(self)); };
    const auto spawned = [&](Self& self) { return self.with_timeout(1s, self.spawn(command)); };
    const auto against_a_command = [&](Self& self) -> Task {
      const Handle limit = self.spawn<Actor>("limit", 1s, "late");
      const Winner first = co_await self.any(limit, self.all(command(self)));
      co_return first.outcome;
    };
    for (const auto& race :
         std::vector<std::function<Task(Self&)>>{directly, spawned, against_a_command}) {
      FlowBuilder<Game> rules;
      rules.state("race", race).on_success("won").on_fault("late");
      expect_fair(rules);
    }
    FlowBuilder<Game> rules;
    auto level = rules.state("level").after(1s).to("late");
    level.state("race", command).on_success("won");
    expect_fair(rules);
  }

  std::function<void()> happen = [this] { game.count = 1; };
};

TEST_F(Deadlines, AConditionIsAskedOnceMore) { expect_fair_to(arrive); }

TEST_F(Deadlines, SoIsThatOfASubcommand) {
  expect_fair_to([](Self& self) -> Task { co_return co_await self.spawn(arrive); });
}

TEST_F(Deadlines, SoIsTheWhenOfAnInnerFlow) {
  const Flow<Game> walk = make_walk();
  expect_fair_to([&](Self& self) -> Task { co_return co_await self.spawn<RunFlow<Game>>(walk); });
}

TEST_F(Deadlines, SoIsAWhenBesideAnAfterOrACommandsWait) {
  FlowBuilder<Game> after;
  after.state("race").after(1s).to("late").when(arrived).to("won");
  expect_fair(after);
  FlowBuilder<Game> waiting;
  waiting.state<Actor>("race", "limit", 1s).then("late").when(arrived).to("won");
  expect_fair(waiting);
}

TEST_F(Deadlines, RivalsThatSuspendAndResumeOneCannotPutItOffForEver) {
  const auto always = [](Game&) { return true; };
  FlowBuilder<Game> rules;
  rules.state("race").after(1s).to("late").when(always).push("menu");
  rules.state("menu").when(always).pop();
  rules.state("late").on_enter([this](Game&) { game.note(ms(loop->now())); });
  start(rules);
  loop->advance(2s);
  EXPECT_THAT(game.log, ElementsAre("1000"));
}

TEST_F(Deadlines, ASignalThatCameFirstWins) {
  boost::signals2::signal<void(int)> bell;
  happen = [&] { bell(1); };
  expect_fair_to([&](Self& self) -> Task { co_return success(co_await self.next(bell)); });
}

TEST_F(Deadlines, ACompletionThatCameFirstWins) {
  expect_fair_to([this](Self& self) -> Task {
    const auto done = self.completion();
    happen = done;
    co_await done;
    co_return success();
  });
}

TEST_F(Deadlines, AnEventThatWasPostedFirstWins) {
  happen = [this] { machine->mailbox().post(Ping{}); };
  expect_fair_to([](Self& self) -> Task {
    co_await self.next<Ping>();
    co_return success();
  });
  FlowBuilder<Game> rules;
  rules.state("race").after(1s).to("late").on<Ping>().to("won");
  expect_fair(rules);
}

}  // namespace
}  // namespace deadline_test

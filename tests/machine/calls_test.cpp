#include <boost/asio/bind_cancellation_slot.hpp>

#include <sceneflow/asio.hpp>
#include <sceneflow/observers.hpp>

#include "support/stage.hpp"

namespace calls_test {
namespace {

using namespace stage;
using Calls = Stage;

struct Menu : Actor {
  Menu() : Actor("menu") {}
};
struct Level : Actor {
  explicit Level(int number) : Actor("level " + std::to_string(number)) {}
};

FlowBuilder<Game> menu_and_level() {
  FlowBuilder<Game> flow;
  flow.state<Menu>("menu").on("play").to("level");
  flow.state<Level>("level", 1).on("quit").to("over");
  flow.state("over").final();
  return flow;
}

TEST_F(Calls, WithoutAFlowAnyCommandCanBeTheState) {
  machine->apply_state<Menu>();
  machine->execute<Actor>("music");
  machine->apply_state<Level>(2);
  EXPECT_THAT(game.log, ElementsAre("start menu", "start music", "music terminated",
                                    "menu terminated", "start level 2"));
  EXPECT_THAT(machine->active(), ElementsAre("Level"));
  EXPECT_EQ(machine->previous(), "Menu");
  EXPECT_FALSE(machine->is_in("Unheard"));
  EXPECT_THAT([&] { machine->apply_state<Level>(); }, Throws<std::invalid_argument>());
}

TEST_F(Calls, ApplyStateFindsTheStateByNameOrByCommandAndStartsIfNeedBe) {
  StateMachine<Game> fresh{*loop, menu_and_level().build().value(), game};
  EXPECT_EQ(fresh.send("play"), Delivery::refused);
  EXPECT_FALSE(fresh.finished());
  fresh.apply_state<Level>();
  fresh.apply_state<Level>(7);
  fresh.apply_state("menu");
  EXPECT_THAT(game.log, ElementsAre("start level 1", "level 1 terminated", "start level 7",
                                    "level 7 terminated", "start menu"));
}

TEST_F(Calls, AWrongNameOrCommandIsRefusedInWords) {
  FlowBuilder<Game> flow = menu_and_level();
  flow.state<Level>("bonus", 2);
  start(flow);
  const auto refused = [](const char* words) {
    return ThrowsMessage<std::invalid_argument>(HasSubstr(words));
  };
  EXPECT_THAT([&] { machine->apply_state("levle"); }, refused("did you mean 'level'?"));
  EXPECT_THAT([&] { return machine->is_in("mneu"); }, refused("did you mean 'menu'?"));
  EXPECT_THAT([&] { machine->apply_state<Level>(); }, refused("both 'level' and 'bonus'"));
  EXPECT_THAT([&] { machine->apply_state<Actor>("x"); }, refused("no state of the flow runs"));
  EXPECT_THAT(machine->active(), ElementsAre("menu"));
}

TEST_F(Calls, ExecuteFromInsideAStepIsQueuedAndStillGivesAHandle) {
  Handle handle;
  FlowBuilder<Game> flow;
  flow.state("a").on("go").act([&](Game&) { handle = machine->execute<Actor>("job", 1s); }).to("b");
  flow.state("b").on_enter(noting("enter b"));
  start(flow);
  machine->send("go");
  loop->advance(1s);
  EXPECT_THAT(game.log, ElementsAre("enter b", "start job", "job succeeded"));
  EXPECT_EQ(handle.status(), RunStatus::succeeded);
}

TEST_F(Calls, StopWorksInAPauseVoidsWhatWasHeldAndAllowsAFreshStart) {
  start(menu_and_level());
  PauseToken pause = machine->pause();
  const Handle held = machine->execute<Actor>("held");
  machine->apply_state("level");
  machine->stop();
  pause = {};
  EXPECT_EQ(held.status(), RunStatus::terminated);
  EXPECT_EQ(machine->status(), RunStatus::terminated);
  EXPECT_EQ(machine->outcome(), nullptr);
  machine->start();
  machine->start();
  EXPECT_THAT(game.log, ElementsAre("start menu", "menu terminated", "start menu"));
}

TEST_F(Calls, AReloadThatWasHeldOutlastsAStop) {
  start(menu_and_level());
  FlowBuilder<Game> edited;
  edited.state("new").on("again").to("new");
  PauseToken pause = machine->pause();
  machine->reload(edited.build().value()).value();
  machine->stop();
  pause = {};
  machine->start();
  EXPECT_THAT(machine->active(), ElementsAre("new"));
}

TEST_F(Calls, AMachineKeepsRunningWhenItIsMovedAndStopsWhenItIsReplaced) {
  start(menu_and_level());
  const MachineRef reference = *machine;
  StateMachine<Game> moved = std::move(*machine);
  EXPECT_THAT([&] { machine->start(); }, ThrowsMessage<std::invalid_argument>(HasSubstr("moved")));
  machine.reset();
  moved.send("play");
  moved = StateMachine<Game>{*loop, game};
  EXPECT_THAT(game.log,
              ElementsAre("start menu", "menu terminated", "start level 1", "level 1 terminated"));
  reference.start();
  EXPECT_EQ(reference.send("quit"), Delivery::refused);
  EXPECT_THAT(reference.active(), ElementsAre("level"));
}

TEST_F(Calls, ObserversHearEverythingInOrder) {
  StateMachine<Game> watched{*loop, menu_and_level().build().value(), game};
  std::vector<std::string> heard;
  const auto hear = [&](auto... parts) { heard.push_back((std::string{parts} + ...)); };
  Observers& observers = watched.observers();
  observers.entered.connect([&](std::string_view state) { hear("+", state); });
  observers.exited.connect([&](std::string_view state) { hear("-", state); });
  observers.transitioned.connect([&](std::string_view from, std::string_view to, const Cause& why) {
    hear(from, " to ", to, " on ", why.event()->name());
  });
  observers.command_started.connect([&](std::string_view name) { hear("start ", name); });
  observers.command_stopped.connect(
      [&](std::string_view name, RunStatus status) { hear(name, " ", to_string(status)); });
  observers.finished.connect([&](RunStatus status) { hear("machine ", to_string(status)); });
  watched.start();
  watched.send("play");
  watched.send("quit");
  EXPECT_EQ(heard, (std::vector<std::string>{
                       "+menu", "start Menu", "Menu terminated", "-menu", "+level", "start Level",
                       "menu to level on play", "Level terminated", "-level", "+over",
                       "level to over on quit", "-over", "machine succeeded"}));
}

TEST_F(Calls, AsyncWaitGivesTheOutcomeOrATerminatedFault) {
  const auto noted = [this](const Outcome& outcome) { game.note(text(outcome)); };
  start(menu_and_level());
  boost::asio::cancellation_signal cancel;
  async_wait(*machine, boost::asio::bind_cancellation_slot(cancel.slot(), noted));
  async_wait(*machine, noted);
  game.news();
  cancel.emit(boost::asio::cancellation_type::terminal);
  loop->advance(0s);
  machine->apply_state("over");
  async_wait(*machine, noted);
  loop->advance(0s);
  EXPECT_THAT(game.news(),
              ElementsAre("fault: terminated", "menu terminated", "success", "success"));
}

TEST_F(Calls, ACommandMayAwaitAnotherMachine) {
  StateMachine<Game> other{*loop, menu_and_level().build().value(), game};
  other.start();
  run([&](Self& self) -> Task {
    auto first = async_wait(other, use_command);
    const Outcome early = co_await self.with_timeout(1s, std::move(first));
    stamp(self, text(early));
    auto second = async_wait(other, use_command);
    co_return co_await second;
  });
  loop->advance(2s);
  other.stop();
  loop->advance(0s);
  EXPECT_THAT(game.log, ElementsAre("start menu", "fault: timed out after 1s at 1000",
                                    "menu terminated", "fault: terminated"));
}

/// Destroys the machine at one named place.
class SelfDestruction : public Stage, public ::testing::WithParamInterface<const char*> {
 protected:
  void at(std::string_view place) {
    if (place != GetParam() || !machine) return;
    machine.reset();
    game.note("destroyed");
  }

  struct Child : Actor {
    explicit Child(SelfDestruction* owner) : Actor("child"), test(owner) {}
    Task run() override {
      test->at("subcommand");
      co_await wait(1s);
      test->at("timer");
      co_await until_stopped();
      co_return success();
    }
    void on_stop(RunStatus status) override {
      Actor::on_stop(status);
      test->at("on_stop");
    }
    SelfDestruction* test;
  };

  struct Owner : Actor {
    explicit Owner(SelfDestruction* owner) : Actor("owner"), test(owner) {}
    Task run() override { co_return co_await spawn<Child>(test); }
    SelfDestruction* test;
  };
};

TEST_P(SelfDestruction, EachCleanUpRunsOnceBeforeTheDestructorReturnsAndNothingLater) {
  FlowBuilder<Game> flow;
  const auto destroying = [this](const char* place) {
    return [this, place](Game&) { return at(place), true; };
  };
  auto a = flow.state<Owner>("a", this).on_enter(noting("start a")).on_enter(destroying("entry"));
  a.on_exit(destroying("exit")).on_exit(noting("a terminated"));
  a.after(2s).when(destroying("guard")).act(destroying("action")).to("b");
  flow.state<Actor>("b", "b", 1s).final();
  machine = std::make_unique<StateMachine<Game>>(*loop, flow.build().value(), game);
  machine->observers().exited.connect([this](std::string_view) { at("observer"); });
  machine->observers().exited.connect([this](std::string_view) { game.note("observed"); });
  machine->observers().finished.connect([this](RunStatus) { at("finished"); });
  machine->start();
  loop->advance(10s);

  ASSERT_EQ(game.log.back(), "destroyed");
  for (const std::string name : {"a", "owner", "child", "b"}) {
    const auto is_end = [&](const std::string& line) { return line.starts_with(name + ' '); };
    EXPECT_EQ(std::ranges::count_if(game.log, is_end),
              std::ranges::count(game.log, "start " + name))
        << name << " in " << ::testing::PrintToString(game.log);
  }
}

INSTANTIATE_TEST_SUITE_P(From, SelfDestruction,
                         ::testing::Values("entry", "subcommand", "timer", "guard", "on_stop",
                                           "exit", "observer", "action", "finished"));

TEST_F(Calls, TheLoopMayDieBeforeItsMachines) {
  start(menu_and_level());
  const PauseToken pause = machine->pause();
  machine->freeze(1s);
  const Mailbox mailbox = machine->mailbox();
  loop.reset();
  EXPECT_THAT(game.log, ElementsAre("start menu", "menu terminated"));
  machine->start();
  EXPECT_EQ(machine->execute<Menu>().status(), RunStatus::terminated);
  EXPECT_FALSE(mailbox.post("play"));
  EXPECT_TRUE(machine->finished());
}

}  // namespace
}  // namespace calls_test

#include <optional>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/inspector.hpp>
#include <sceneflow/sceneflow.hpp>
#include <sceneflow/screens.hpp>
#include <sceneflow/scripts.hpp>

#include "inspector/screen.hpp"
#include "inspector/transition_log.hpp"

namespace inspector_test {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using ::testing::Contains, ::testing::ElementsAre;

struct Game {
  int frames = 0;
  int ticks = 0;
};

struct Hit {
  static constexpr auto event_name = "hit";
  int damage;
};

struct Tick : Command<Game> {
  Task run() override {
    while (true) {
      co_await wait(1s);
      ++controller().ticks;
    }
  }
};

struct Play : Command<Game> {
  Task run() override {
    spawn<Tick>();
    co_await next("died");
    co_return success();
  }
  void on_update(Duration /*elapsed*/) override { ++controller().frames; }
};

struct Fade : Command<Game> {
  Task run() override {
    co_await wait(300ms);
    co_return success();
  }
};

Flow<Game> make_flow() {
  FlowBuilder<Game> scene;
  auto level = scene.state("level").on_fault("lost");
  auto play = level.state<Play>("play").on_success("won");
  play.on("pause").push("menu").after(10s).via<Fade>().to("lost");
  level.state("menu").on("pause").pop();
  scene.state("lost").on("retry").to("level").on<Hit>().to("won");
  scene.state("won").final();
  return scene.build().value();
}

struct Inspecting : ::testing::Test {
  Inspecting() { watch(make_flow()); }

  void watch(const Flow<Game>& flow) {
    machine.emplace(*loop, flow, game);
    inspector.emplace(*machine);
    machine->start();
  }

  /// The lines below a header, up to the next.
  std::vector<std::string> section(const std::string& header) {
    const std::vector<std::string> lines = screen.lines();
    const std::array headers{"States", "Send", "Commands", "Timeline"};
    const auto first = std::find(lines.begin(), lines.end(), header) + 1;
    return {first, std::find_first_of(first, lines.end(), headers.begin(), headers.end())};
  }

  std::string status() { return screen.lines().at(2); }

  Game game;
  std::optional<Loop> loop{std::in_place};
  std::optional<StateMachine<Game>> machine;
  std::optional<Inspector> inspector;
  Screen screen{[this] {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({900, 1300});
    inspector->draw();
  }};
};

TEST_F(Inspecting, ItShowsTheVariables) {
  FlowBuilder<Game> scene;
  scene.var("herbs", 0).var("item", "100% ##herb").state<Play>("play").final();
  watch(scene.build().value());
  machine->set_var("herbs", 2);
  EXPECT_THAT(screen.lines(),
              ::testing::IsSupersetOf({"Variables", "herbs 2", "item 100% ##herb"}));
}

TEST_F(Inspecting, MarksActiveSuspendedAndFinishingStates) {
  loop->advance(2500ms);
  EXPECT_THAT(section("States"),
              ElementsAre("level active enter break", "play active, 7.5s left enter break",
                          "menu enter break", "lost enter break", "won (final) enter break"));
  machine->send("pause");
  EXPECT_THAT(section("States"), Contains("play suspended enter break"));
  EXPECT_THAT(section("States"), Contains("menu active enter break"));
  machine->send("pause");
  loop->advance(7600ms);
  EXPECT_THAT(section("States"), Contains("play finishing enter break"));
}

TEST_F(Inspecting, ShowsEachCommandWithItsAgeAndWhatItWaitsFor) {
  loop->advance(10100ms);
  EXPECT_THAT(section("Commands"),
              ElementsAre("name age waits for force", "level", "play",
                          "Play 10.1s event died, each frame ok fault", "Tick 10.1s 900ms ok fault",
                          "Fade 0.1s 200ms ok fault"));
}

TEST_F(Inspecting, ShowsTheStatesAndCommandsOfAnInnerFlow) {
  FlowBuilder<Game> outer;
  outer.state<RunFlow<Game>>("host", make_flow());
  watch(outer.build().value());
  EXPECT_THAT(section("Commands"), Contains("Tick 0.0s 1s ok fault"));
  screen.click("fault", "Tick");
  EXPECT_THAT(section("Commands"), Contains("lost ok fault"));
}

TEST_F(Inspecting, ListsTransitionsWithTheirCausesNewestFirst) {
  machine->send("pause");
  loop->advance(1s);
  machine->send("pause");
  loop->advance(11s);
  machine->apply_state("play");
  machine->send("died");
  EXPECT_THAT(section("Timeline"),
              ElementsAre("12.00s the end success", "12.00s play -> won on success",
                          "12.00s lost -> play applied", "11.30s play -> lost after 10s, via Fade",
                          "1.00s menu -> play on pause, pop", "0.00s play -> menu on pause, push"));
  EXPECT_EQ(status(), "succeeded");
}

TEST_F(Inspecting, TheTimelineIsBoundedInEntriesAndInText) {
  const detail::TransitionLog timeline{*machine};
  for (int i = 0; i < 1000; ++i) machine->send("pause");
  machine->execute([](Context<Game>&) -> Task { co_return fault(std::string(100'000, 'x')); });
  EXPECT_EQ(timeline.entries().size(), 200U);
  EXPECT_EQ(timeline.entries().front().cause, "on fault: " + std::string(390, 'x') + "...");
}

TEST_F(Inspecting, PausesStepsOneFrameAndResumes) {
  screen.click("Pause");
  loop->advance(1s, 10ms);
  EXPECT_EQ(game.frames, 0);

  screen.click("Step");
  loop->advance(1s, 10ms);
  EXPECT_EQ(game.frames, 1);
  EXPECT_EQ(status(), "paused at 0.010s");

  screen.click("Resume");
  loop->advance(1s, 10ms);
  EXPECT_EQ(game.frames, 101);
}

TEST_F(Inspecting, LeavesTheGamesOwnPauseAlone) {
  const PauseToken token = machine->pause();
  EXPECT_EQ(status(), "paused by the game at 0.000s");
  screen.click("Pause");
  screen.click("Resume");
  EXPECT_TRUE(machine->paused());
}

TEST_F(Inspecting, TheSliderSetsTheTimeScaleAndAButtonResetsIt) {
  screen.click("scale");  // the middle of a range from 0 to 4
  EXPECT_NEAR(machine->time_scale(), 2, 0.15);
  screen.click("1x");
  EXPECT_EQ(machine->time_scale(), 1);
}

TEST_F(Inspecting, SendsAnyEventAndSaysBesideItWhatThatWouldDo) {
  EXPECT_THAT(section("Send"),
              ElementsAre("pause play pushes menu: taken", "died Play in 'play' hears it"));
  screen.click("pause");
  EXPECT_TRUE(machine->is_in("menu"));
  EXPECT_THAT(section("Send"),
              ElementsAre("pause menu pops: taken, to 'play'",
                          "play pushes menu: not tried, since 'play' is suspended by 'menu'",
                          "died Play in 'play' waits for it, but 'play' is suspended by 'menu'"));
  screen.click("pause");
  screen.click("died");
  EXPECT_TRUE(machine->is_in("won"));
}

TEST_F(Inspecting, SaysSoWhenAnEventNeedsAPayload) {
  machine->apply_state("lost");
  EXPECT_THAT(section("Send"),
              Contains("hit lost -> won: not tried, since the event holds no Hit"));
}

TEST_F(Inspecting, ForcesASuccess) {
  screen.click("ok", "Play");
  EXPECT_TRUE(machine->is_in("won"));
}

TEST_F(Inspecting, ForcesAFaultOfASubcommandOrOfAStateWithoutACommand) {
  screen.click("fault", "Tick");
  EXPECT_THAT(section("Timeline"),
              ElementsAre("0.00s play -> lost on fault: forced by the inspector"));
  screen.click("fault", "lost");
  EXPECT_EQ(status(), "faulted");
}

TEST_F(Inspecting, WhatIsAskedInAPauseIsHeldUntilAStep) {
  screen.click("Pause");
  screen.click("enter", "lost");
  screen.click("fault", "Tick");  // which has ended by its turn
  EXPECT_EQ(status(), "paused at 0.000s, 2 held");
  screen.click("Step");
  loop->advance(1s, 10ms);
  EXPECT_THAT(section("Timeline"), ElementsAre("0.00s play -> lost applied"));
  EXPECT_EQ(status(), "paused at 0.010s");
}

TEST_F(Inspecting, BreaksOnEnteringAStateEvenWhileItIsNotDrawn) {
  screen.click("break", "lost");
  loop->advance(60s);
  EXPECT_EQ(status(), "paused on entering lost at 10.300s");

  screen.click("clear", "lost");
  screen.click("Resume");
  machine->send("retry");
  loop->advance(60s);
  EXPECT_EQ(status(), "running at 70.300s");
}

TEST_F(Inspecting, HeldWorkThatReachesABreakpointPausesAgain) {
  screen.click("break", "menu");
  screen.click("Pause");
  machine->send("pause");
  screen.click("Resume");
  EXPECT_EQ(status(), "paused on entering menu at 0.000s");
}

TEST_F(Inspecting, ItsPauseItsStepAndItsListeningEndWithIt) {
  screen.click("break", "menu");
  screen.click("Pause");
  machine->send("pause");  // reaches the breakpoint as the inspector lets go
  inspector.reset();
  EXPECT_FALSE(machine->paused());

  inspector.emplace(*machine);
  screen.click("Step");
  inspector.reset();
  loop->advance(10ms);
  EXPECT_FALSE(machine->paused());
  EXPECT_FALSE(detail::chart_of(*machine).is_watched_for(detail::Interest::all));
}

TEST_F(Inspecting, OutlivesTheMachineAndTheLoop) {
  screen.click("Step");
  machine.reset();
  loop.reset();
  for (const char* button : {"Step", "Pause", "Resume", "1x"}) screen.click(button);
  screen.click("enter", "play");
  EXPECT_EQ(status(), "terminated");
  EXPECT_THAT(section("Timeline"), ElementsAre("0.00s the end stopped"));
}

TEST_F(Inspecting, FollowsAReload) {
  FlowBuilder<Game> next;
  next.state<Tick>("lobby");
  ASSERT_TRUE(machine->reload(next.build().value()));
  EXPECT_THAT(section("States"), ElementsAre("lobby active enter break"));
}

TEST_F(Inspecting, OffersNoStateToEnterWithoutAFlow) {
  machine.emplace(*loop, game);
  inspector.emplace(*machine);
  EXPECT_EQ(status(), "not started");
  machine->apply_state<Tick>();
  EXPECT_THAT(section("States"), ElementsAre("Tick active break"));
}

struct Confirm : Command<Game> {
  Task run() override {
    co_await step(*this, "answer", [&] { return next("yes"); });
    co_return success();
  }
};

struct Bat {};

struct Level : Command<Game> {
  Task run() override {
    FlowBuilder<Bat> bat{"bat"};
    bat.state("sleep").after(1s).to("fly").on("noise").to("fly");
    bat.state("fly").on("hit").to("sleep");
    spawn_flow(*this, bat.build().value(), Bat{});
    co_await next("died");
    co_return success();
  }
};

struct Menu : Command<Game> {
  Task run() override {
    co_await next("quit");
    co_return co_await modal<Confirm>(*this);
  }
};

TEST_F(Inspecting, ItShowsACoveredStateAModalAndASpawnedFlow) {
  FlowBuilder<Game> scene;
  scene.state<Level>("level").on("pause").keep_running().push("menu");
  scene.state<Menu>("menu").on_success().pop();
  watch(scene.build().value());
  machine->send("pause");
  machine->send("quit");
  loop->advance(2s);
  EXPECT_THAT(section("States"),
              ElementsAre("level covered enter break", "menu under a modal enter break"));
  EXPECT_THAT(section("Send"),
              ElementsAre("yes Confirm in 'menu' hears it",
                          "pause level pushes menu: not tried, since 'level' is covered by 'menu'",
                          "died Level in 'level' waits for it, but 'level' is covered by 'menu'"));
  EXPECT_THAT(section("Commands"),
              ElementsAre("name age waits for force", "menu", "Menu 0.0s Confirm",
                          "Confirm (modal) 2.0s answer: event yes ok fault", "level (covered)",
                          "Level 2.0s event died ok fault", "bat (spawned) 2.0s ok fault", "fly"));
  EXPECT_THAT(section("Timeline"), ElementsAre("0.00s menu opens Confirm modal",
                                               "0.00s level -> menu on pause, push, keep_running"));
  screen.click("ok", "Confirm");
  EXPECT_TRUE(machine->is_in("level"));
}

TEST_F(Inspecting, NamesStayText) {
  FlowBuilder<Game> odd;
  odd.state("100%s##a").on("go##%n").to("b###c");
  odd.state("b###c");
  watch(odd.build().value());
  EXPECT_THAT(section("Send"), ElementsAre("go##%n 100%s##a -> b###c: taken"));
  screen.click("go##%n");
  EXPECT_THAT(section("States"), ElementsAre("100%s##a enter break", "b###c active enter break"));
  EXPECT_THAT(section("Timeline"), ElementsAre("0.00s 100%s##a -> b###c on go##%n"));
}

// [draw]
void draw_debug_windows(sceneflow::Inspector& inspector, bool& shown) {
  if (shown) inspector.draw("Boss", &shown);  // between ImGui::NewFrame and ImGui::Render
}
// [/draw]

TEST(Inspector, OpensAtAUsefulSizeUnderItsTitle) {
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, make_flow(), game};
  // [attach]
  sceneflow::Inspector inspector{machine};  // keep it beside the machine
  // [/attach]
  bool shown = true;
  Screen screen{[&] { draw_debug_windows(inspector, shown); }};
  EXPECT_EQ(screen.lines().at(0), "Boss");
  EXPECT_THAT(screen.lines(), Contains("Timeline"));
  screen.click("enter", "menu");
  EXPECT_TRUE(machine.is_in("menu"));
}

}  // namespace
}  // namespace inspector_test

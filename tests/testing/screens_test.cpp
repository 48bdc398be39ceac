#include <map>
#include <sstream>

#include <sceneflow/recorder.hpp>
#include <sceneflow/screens.hpp>
#include <sceneflow/scripts.hpp>
#include <sceneflow/testing.hpp>

#include "explorer/situation.hpp"
#include "explorer/test_run.hpp"

// What the harness, the tracer, the recorder and the explorer make of stubs, modals, covered states
// and spawned flows.

namespace testing_screens_test {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow;
using namespace sceneflow::testing;
using ::testing::AllOf, ::testing::Contains, ::testing::ElementsAre, ::testing::HasSubstr,
    ::testing::IsEmpty, ::testing::Not;

struct Game {
  int score = 0;
  int hooks = 0;
  std::optional<FlowHandle> enemy;
};

struct Enemy {
  int steps = 0;
};

using Self = Context<Game>;

/// It waits for the engine.
struct Download : Command<Game> {
  Task run() override {
    ++controller().hooks;
    const Completion<void> done = completion<void>();
    co_await done;
    co_return success();
  }
  void on_start() override { ++controller().hooks; }
  void on_update(Duration /*elapsed*/) override { ++controller().hooks; }
  void on_stop(RunStatus /*status*/) override { ++controller().hooks; }
  [[nodiscard]] std::string on_save() const override {
    return std::to_string(++controller().hooks);
  }
};

struct Shop : Command<Game> {
  explicit Shop(int given) : price(given) {}
  Task run() override {
    const Outcome prices = co_await spawn<Download>();
    if (!prices.ok()) co_return prices;
    controller().score -= price;
    co_return success();
  }
  int price;
};

struct Confirm : Command<Game> {
  Task run() override {
    const Winner answer = co_await any(next("yes"), next("no"));
    co_return answer.index == 0 ? success() : fault("no");
  }
};

struct Net : Command<Game> {
  Task run() override {
    listen("chat", [this] { ++controller().hooks; });
    co_await wait(7min);
    ++controller().score;
    co_return success();
  }
};

Flow<Game> make_dialog() {
  FlowBuilder<Game> dialog{"quit"};
  dialog.state("ask").on("yes").to("really").on("no").to("closed");
  dialog.state("really").on("sure").act([](Game& game) { game.score = -1; }).to("closed");
  dialog.state("closed").final();
  return dialog.build().value();
}

Task opens_a_flow(Self& self) {
  co_await self.next("menu");
  co_await modal<RunFlow<Game>>(self, make_dialog());
  co_return success();
}

Flow<Enemy> make_enemy() {
  FlowBuilder<Enemy> enemy{"bat"};
  enemy.state("sleep").after(3s).to("fly").on("noise").to("fly");
  enemy.state("fly").on("hit").to("dead");
  enemy.state("dead").final();
  return enemy.build().value();
}

Task spawns_bats(Self& self) {
  spawn_flow(self, make_enemy(), Enemy{});
  self.controller().enemy = spawn_flow(self, make_enemy(), Enemy{});
  co_await self.next("leave");
  co_return success();
}

/// "play" runs the command, and then the flow ends.
template <class Body>
Flow<Game> flow_of(Body body) {
  FlowBuilder<Game> scene;
  scene.state("play", body).then("end");
  scene.state("end").final();
  return scene.build().value();
}

Flow<Game> make_online() {
  FlowBuilder<Game> scene;
  scene.state<Net>("play").on_success("end").on("menu").keep_running().push("menu");
  scene.state("menu").on("back").pop();
  scene.state("end").final();
  return scene.build().value();
}

Explorer<Game> explorer_of(const Flow<Game>& flow) {
  return explore(flow, [] { return Game{}; }).runs(10).steps(12);
}

std::vector<std::string> told(const Report& report) {
  std::vector<std::string> texts;
  for (const Finding& each : report.findings()) texts.push_back(each.message + '\n' + each.script);
  return texts;
}

/// Without the times.
std::vector<std::string> trace_of(const AnyHarness& scene, std::size_t from = 0) {
  std::vector<std::string> lines;
  for (const std::string& line : std::span{scene.trace()}.subspan(from)) {
    lines.push_back(line.substr(11));
  }
  return lines;
}

// clang-format off
// [run]
TEST(Shop, ChargesOnceThePricesHaveCome) {
  Game game;
  Harness<Game> scene{game};                           // no flow
  scene.stub_command<Download>(success(), 2s);         // in place of every Download
  scene.run<Shop>(30);                                 // gives its Handle
  scene.advance(2s);
  EXPECT_THAT(scene, Succeeded());
  EXPECT_EQ(game.score, -30);
}
// [/run]
// clang-format on

TEST(StubCommand, NoneOfTheCommandsCodeRunsAndTheNewestStubCounts) {
  Game game;
  Harness<Game> scene{game};
  EXPECT_THAT(scene, Not(Succeeded()));
  scene.stub_command<Download>(success());
  scene.stub_command<Download>(fault("offline"), 1s);
  scene.run<Shop>(30);
  scene.advance(999ms);
  EXPECT_THAT(scene, AllOf(IsRunning<Download>(), Not(Succeeded()), Not(Faulted())));
  scene.advance(1ms);
  EXPECT_THAT(scene, Faulted("offline"));
  EXPECT_THAT(trace_of(scene),
              ElementsAre("  start Shop", "  start Download", "  stop Download (faulted: offline)",
                          "  stop Shop (faulted: offline)"));

  const Handle download = scene.run<Download>();
  EXPECT_EQ(download.get<Download>(), nullptr);
  EXPECT_FALSE(scene.machine().each<Download>([](Download& /*download*/) { return true; }));
  EXPECT_EQ(download.skip(), Skip::finished);
  EXPECT_THAT(scene, Faulted("offline"));
  EXPECT_EQ(game.hooks, 0);
  EXPECT_THROW(scene.stub_command<Download>(success(), -1s), std::exception);
}

TEST(StubCommand, ItStandsInWhereverTheCommandIsStartedAndAcrossSaves) {
  FlowBuilder<Game> flow;
  flow.state<Download>("own").on_success().via<Download>().to("leaving");
  flow.state("leaving").exit_via<Download>().after(1s).overlap<Download>().to("dialog");
  flow.state("dialog",
             [](Self& self) -> Task {
               co_return co_await step(self, "ask", [&] { return modal<Download>(self); });
             })
      .with<Download>()
      .then("end");
  flow.state("end").final();
  Game game;
  Harness<Game> scene{flow.build().value(), game};
  scene.stub_command<Download>(success(), 1s);
  EXPECT_EQ(scene
                .replay(R"(
    wait 500ms
    checkpoint
    wait 1s
    checkpoint
    expect own
    wait 500ms
    expect leaving
    wait 1.5s
    checkpoint
    expect leaving
    wait 500ms
  )")
                .message(),
            "");
  const std::size_t before = scene.trace().size();
  EXPECT_EQ(to_string(scene.machine()).find("[dialog] suspended"), 0U) << scene;
  scene.advance(1s);
  EXPECT_THAT(trace_of(scene, before), Contains("  stop Download (succeeded)"));
  EXPECT_THAT(scene, Succeeded());
  EXPECT_THAT(trace_of(scene), Contains("leaving -> dialog (after 1s, overlap Download)"));
  EXPECT_EQ(game.hooks, 0);
}

TEST(HarnessAndScreens, TheStatesOfADialogAreActiveAndItsCommandCanBeEnded) {
  Game game;
  Harness<Game> scene{flow_of(&opens_a_flow), game};
  EXPECT_EQ(scene.replay("send menu\n expect ask\n send yes").message(), "");
  EXPECT_THAT(scene, AllOf(IsIn("really"), Not(IsIn("play")), IsRunning<RunFlow<Game>>()));
  EXPECT_THAT(trace_of(scene), Contains("  start RunFlow (modal)"));
  EXPECT_THAT(scene.replay("succeed play").message(), HasSubstr("'play' is not active"));
  scene.succeed("RunFlow");
  EXPECT_THAT(scene, Succeeded());
}

TEST(HarnessAndScreens, TheCommandOfACoveredStateIsEndedByTheStatesName) {
  Game game;
  Harness<Game> scene{make_online(), game};
  EXPECT_EQ(scene.replay("send menu\n succeed play\n expect menu").message(), "");
  EXPECT_THAT(scene, AllOf(Not(IsIn("play")), Not(IsRunning<Net>())));
  EXPECT_THAT(trace_of(scene), Contains("play pushes menu (on menu, keep_running)"));
  scene.send("back");
  EXPECT_THAT(scene, Succeeded());
}

TEST(HarnessAndScreens, SpawnedFlowsAreToldApartInTheTraceAndTakeNoStubOfAState) {
  Game game;
  Harness<Game> scene{flow_of(&spawns_bats), game};
  scene.start();
  const std::size_t before = scene.trace().size();
  scene.send("noise");
  game.enemy->machine().send("hit");
  game.enemy->machine().send("noise");
  EXPECT_THAT(trace_of(scene, before),
              ElementsAre("event noise", "  ignore noise", "    bat#2: event hit",
                          "    bat#2:   ignore hit", "    bat#2: event noise",
                          "    bat#2: sleep -> fly (on noise)", "    bat#2:   exit sleep",
                          "    bat#2:   enter fly"));
  EXPECT_THAT(scene, AllOf(IsIn("play", "sleep", "fly"), Visited("play")));
  EXPECT_THAT([&] { scene.stub("fly"); },
              ::testing::ThrowsMessage<std::exception>(HasSubstr("use stub_command")));
}

Task cutscene(Self& self) {
  self.controller().enemy = spawn_flow(self, make_enemy(), Enemy{});
  co_await self.wait(1min);
  co_await modal<Confirm>(self);
  co_return success();
}

TEST(RecorderAndScreens, ARecordingHoldsSkipsAndModalsAndMarksWhatItLacks) {
  Game game;
  Harness<Game> live{flow_of(&cutscene), game};
  const Recorder recorder{live.machine()};
  live.start();
  live.loop().advance(1s);
  live.machine().skip("play");
  live.send("yes");
  EXPECT_EQ(recorder.script(), "wait 1s\nexpect play\nskip play\nsend yes\nexpect end\n");
  EXPECT_THAT(trace_of(live), Contains("skip lambda"));

  Game other;
  Harness<Game> again{flow_of(&cutscene), other};
  const Recorder second{again.machine()};
  EXPECT_EQ(again.replay(recorder.script()).message(), "");
  EXPECT_EQ(again.trace(), live.trace());

  Harness<Game> bats{flow_of(&spawns_bats), game};
  const Recorder third{bats.machine()};
  bats.start();
  game.enemy->machine().send("noise");
  EXPECT_THAT(third.script(),
              HasSubstr("# noise was sent to a spawned flow, which a replay lacks"));
}

TEST(ExplorerAndScreens, ItGoesThroughADialogThatIsAFlowAndCoversIt) {
  const Flow<Game> flow = flow_of(&opens_a_flow);
  const Report report =
      explorer_of(flow).invariant("solvent", [](const Game& g) { return g.score >= 0; }).run();
  std::ostringstream text;
  text << report;
  EXPECT_EQ(text.str(), R"(Broken invariant: solvent
    send menu
    send yes
    send sure
Covered 2 of 2 states and 1 of 1 transitions.
Covered 3 of 3 states and 3 of 3 transitions in play/quit.
)");
}

/// Opens itself again.
Task nest(Self& self) {
  co_await self.next("more");
  co_return co_await modal(self, &nest);
}

TEST(ExplorerAndScreens, WhatDiffersOnlyInItsScreensIsAnotherSituation) {
  FlowBuilder<Game> scene;
  auto hub = scene.state("hub");
  for (const char* name : {"nest", "net", "ask", "bats", "talk"}) hub.on(name).to(name);
  hub.on("fade").overlap<Net>().to("nest").on("stack").push("middle");
  scene.state("nest", &nest);
  scene.state<Net>("net").on("pause").push("menu").on("peek").keep_running().push("menu");
  scene.state("middle").on("pause").push("menu").on("swap").replace("menu");
  scene.state("menu").on("home").pop_to("hub").on("back").pop();
  scene.state("ask").exit_via<Confirm>().on("win").to("hub").on("lose").to("net");
  scene.state("bats", &spawns_bats);
  scene.state("talk", [](Self& self) -> Task {
    for (const char* line : {"hello", "bye"}) {
      co_await step(self, line, [&] { return self.next("more"); });
    }
    co_return success();
  });
  detail::ExplorerSettings settings{scene.build().value()};
  settings.make_controller = [] { return std::make_shared<Game>(); };
  detail::exploring::FlowIndex flows{settings};
  const auto signature = [&](const std::string& script) {
    const detail::exploring::TestRun run{
        settings, flows, {0, detail::parse_script(script).value()}};
    return signature_of(run.driver(), detail::inspect(run.driver().machine()), flows);
  };

  std::map<std::string, std::string> scripts;  // by signature
  for (const char* script :
       {"", "send nest", "send fade", "send nest\n send more", "send nest\n send more\n send more",
        "send net\n send pause", "send net\n send peek", "send stack\n send pause",
        "send stack\n send swap", "send ask", "send ask\n send win", "send ask\n send lose",
        "send bats", "send bats\n wait 3s", "send talk", "send talk\n send more"}) {
    const auto [known, is_new] = scripts.emplace(signature(script), script);
    EXPECT_TRUE(is_new) << script << "\nis taken for\n" << known->second;
  }
  EXPECT_EQ(signature("send stack\n send pause\n send home"), signature(""));
  EXPECT_EQ(signature("send bats\n wait 1s"), signature("send bats"));
  const std::string deep = "send nest\n send more\n send more\n send more\n send more\n";
  EXPECT_EQ(signature(deep + "send more"), signature(deep));
}

TEST(ExplorerAndScreens, TheTimersOfACoveredCommandGoOn) {
  const auto not_under_the_menu = [](const Game& game, const MachineRef& machine) {
    return game.score == 0 || !machine.is_in("menu");
  };
  EXPECT_THAT(told(explorer_of(make_online()).invariant("not now", not_under_the_menu).run()),
              ElementsAre("Broken invariant: not now\nsend menu\nwait 7min\n"));
}

TEST(ExplorerAndScreens, ASpawnedFlowIsCoveredWithoutItsOwnersEvents) {
  std::ostringstream text;
  const auto level = [](Self& self) -> Task {
    spawn_flow(self, make_enemy(), Enemy{});
    co_await self.next("leave");
    co_return success();
  };
  text << explorer_of(flow_of(level)).run();
  EXPECT_EQ(text.str(), R"(The explorer found nothing wrong.
Covered 2 of 2 states and 1 of 1 transitions.
Covered 2 of 3 states and 1 of 3 transitions in play/bat.
    never entered  dead
    never taken    sleep: noise -> fly
    never taken    fly: hit -> dead
)");
}

TEST(ExplorerAndScreens, ItSaysThatADialogCannotBeClosed) {
  const auto opens_a_cell = [](Self& self) -> Task {
    FlowBuilder<Game> cell;
    cell.state("cell");
    const Flow<Game> flow = cell.build().value();
    co_return co_await modal<RunFlow<Game>>(self, flow);
  };
  EXPECT_THAT(told(explorer_of(flow_of(opens_a_cell)).run()),
              ElementsAre(HasSubstr("Stuck in play/cell: ")));
}

struct Cinematic : Command<Game> {};

TEST(MissingStub, TheFindingSaysWhatTheCommandWaitsForAndWhichStubHelps) {
  FlowBuilder<Game> scene;
  scene.state<Download>("load").then("shop");
  scene.state<Shop>("shop", 5).then("film");
  scene.state<Cinematic>("film").then("end");
  scene.state("end").final();
  auto explorer = explorer_of(scene.build().value());
  EXPECT_THAT(told(explorer.run()),
              ElementsAre("Stuck in load: Download in 'load' only waits for an engine's callback, "
                          "so add stub(\"load\", outcome)\n"));
  EXPECT_THAT(told(explorer.stub("load", success()).run()),
              ElementsAre("Stuck in shop: Download in 'shop' only waits for an engine's callback, "
                          "so add stub_command<Download>(outcome)\n"));
  EXPECT_THAT(told(explorer.stub_command<Download>(success()).run()),
              ElementsAre("Stuck in film: Cinematic in 'film' only waits for the game to finish "
                          "it, so add stub(\"film\", outcome)\n"));
  EXPECT_THAT(told(explorer.stub("film", success(), 1s).run()), IsEmpty());
}

/// The options come back to the pause menu with `to` or with `replace`.
Flow<Game> make_menus(bool keeps_the_stack, bool has_an_end) {
  FlowBuilder<Game> scene;
  auto play = scene.state("play");
  play.on("pause").push("menu");
  scene.state("menu").on("back").pop().on("options").replace("options");
  auto options = scene.state("options");
  keeps_the_stack ? options.on("more").replace("keys") : options.on("more").to("keys");
  scene.state("keys").on("back").pop();
  if (has_an_end) {
    play.on("quit").to("end");
    scene.state("end").final();
  }
  return scene.build().value();
}

TEST(Trap, AStateThatOnlyPopsWithNothingUnderItIsOneFindingWithOrWithoutAnEnd) {
  for (const bool has_an_end : {false, true}) {
    EXPECT_THAT(told(explorer_of(make_menus(false, has_an_end)).run()),
                ElementsAre("Stuck in keys: only a pop leads out of it, and what that would return "
                            "to is not under it. Enter it with push, or with replace to keep the "
                            "stack\nsend pause\nsend options\nsend more\n"));
    EXPECT_THAT(told(explorer_of(make_menus(true, has_an_end)).run()), IsEmpty());
  }
}

TEST(Trap, APopToAStateThatIsNotBelowIsOneToo) {
  FlowBuilder<Game> scene;
  scene.state("title").on("play").to("play").on("help").push("help");
  scene.state("play").on("help").push("help");
  scene.state("help").on("back").pop_to("play");
  EXPECT_THAT(
      told(explorer_of(scene.build().value()).run()),
      ElementsAre(AllOf(HasSubstr("Stuck in help: only a pop"), HasSubstr("\nsend help\n"))));
}

TEST(Trap, AStateIsNoneIfWhatItPushesLeadsOut) {
  FlowBuilder<Game> scene;
  scene.state("play").on("pause").push("menu").on("die").to("menu");
  scene.state("menu").on("back").pop().on("load").push("slots");
  scene.state("slots").on("pick").to("play");
  EXPECT_THAT(told(explorer_of(scene.build().value()).run()), IsEmpty());
}

}  // namespace
}  // namespace testing_screens_test

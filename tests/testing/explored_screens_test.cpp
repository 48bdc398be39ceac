#include <map>

#include "explorer/situation.hpp"
#include "explorer/test_run.hpp"
#include "testing/screens_scene.hpp"

// What the explorer makes of modals, covered states, spawned flows and stacks.

namespace screens_scene {
namespace {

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
}  // namespace screens_scene

#include "support/chart_stage.hpp"

// The examples of docs/flows.md and docs/order-of-events.md.

namespace statecharts::manual_test {
namespace {

struct Music : Work {
  explicit Music(const char* track) : Work(track) {}
};
struct Play : Work {
  Play() : Work("Play", 10s) {}
};
struct FadeOut : Work {
  FadeOut() : Work("FadeOut", 300ms) {}
};
struct Load : Fail {
  Load() : Fail("disk", 1s) {}
};

// [hit]
struct Hit {
  static constexpr auto event_name = "player.hit";
  int damage;
};
// [/hit]

TEST(Manual, EventsAreGuardedInOrder) {
  const auto flash = say("flash");
  // [events]
  const auto is_fatal = [](Game&, const Hit& hit) { return hit.damage >= 10; };

  sceneflow::FlowBuilder<Game> scene;
  auto play = scene.state<Play>("play");
  play.on<Hit>().when(named("is_fatal", is_fatal)).to("lost");
  play.on<Hit>().act(flash).stay();
  play.on("quit").to("lost");
  play.after(60s).to("lost");
  scene.state("lost").final();
  // [/events]
  Stage stage{scene};
  EXPECT_EQ(stage.play().send(Hit{3}), "flash");
  EXPECT_EQ(stage.send(Hit{10}), "stop Play, exit play, enter lost, exit lost");
}

TEST(Manual, ALevelSucceedsWithItsFinalChild) {
  const Scene scene;
  // [nesting]
  auto level = scene.state("level").with<Music>("theme.ogg");
  level.state<Play>("play").on_success("won");
  level.state("won").final();
  level.on_success("credits").on_fault("menu");

  scene.state("credits");
  scene.state("menu");
  scene.on("quit").to("menu");  // from anywhere
  // [/nesting]
  EXPECT_EQ(Stage{scene}.play().advance(10s),
            "stop Play, exit play, enter won, exit won, stop theme.ogg, exit level, enter credits");
  EXPECT_EQ(Stage{scene}.play({"quit"}).active(), "menu");
}

TEST(Manual, AFaultIsRoutedByItsCode) {
  const Scene scene;
  // [faults]
  const auto timed_out = [](Game&, const Outcome& outcome) {
    return outcome.code() == sceneflow::Errc::timed_out;
  };
  scene.state<Load>("load").on_fault().when(timed_out).to("load");
  scene.on_fault("error");  // any other fault climbs to here
  scene.state("error");
  // [/faults]
  EXPECT_EQ(Stage{scene}.play().advance(1s), "stop disk, exit load, enter error");
}

TEST(Manual, TheGunConsumesAButtonWhileItIsDrawn) {
  const Scene scene;
  // [regions]
  auto hero = scene.parallel("hero");
  auto gun = hero.state("gun");
  gun.state("holstered").on("draw").unless_in("jumping").to("drawn");
  gun.state("drawn").on("button").consume().to("holstered");
  auto legs = hero.state("legs");
  legs.state("standing").on("button").to("jumping");
  legs.state("jumping").after(500ms).to("standing");
  // [/regions]
  EXPECT_EQ(Stage{scene}.play({"draw", "button"}).active(), "holstered standing");
  EXPECT_EQ(Stage{scene}.play({"button", "draw"}).active(), "holstered jumping");
}

TEST(Manual, HistoryAndBackReturn) {
  const Scene scene;
  // [history]
  auto world = scene.state("world").on("map").to("map");
  world.history("where we were", sceneflow::deep);
  world.state("town").on("travel").to("cave");
  world.state("cave").on("flee").back();
  scene.state("map").on("close").to("where we were");
  // [/history]
  EXPECT_EQ(Stage{scene}.play({"travel", "map", "close"}).active(), "cave");
  EXPECT_EQ(Stage{scene}.play({"travel", "flee"}).active(), "town");
}

TEST(Manual, APauseMenuIsPushed) {
  const Scene scene;
  // [stack]
  scene.state<Play>("play").on("pause").push("paused");
  scene.state("paused").on("pause").pop().on("options").replace("options");
  scene.state("options").on("pause").pop();
  // [/stack]
  EXPECT_EQ(Stage{scene}.play({"pause", "options"}).send("pause"),
            "exit options, resume play, wake Play");
}

TEST(Manual, AStateIsSuspendedOnlyWhileItLiesUnderAnother) {
  const Scene scene;
  auto play = scene.state("play").on("pause").push("paused");
  play.state("walk");
  play.state("run");
  scene.state("paused").on("quit").push("sure").on("pause").pop();
  scene.state("sure").on("no").pop();
  Stage stage{scene};
  const auto suspended = [&] {
    std::vector<std::string> names{"play", "walk", "run", "paused", "sure"};
    std::erase_if(names, [&](const auto& name) { return !stage.machine->is_suspended(name); });
    return names;
  };
  EXPECT_THAT(suspended(), ElementsAre());
  stage.play({"pause", "quit"});
  EXPECT_THAT(suspended(), ElementsAre("play", "walk", "paused"));
  stage.send("no");
  EXPECT_THAT(suspended(), ElementsAre("play", "walk"));
  stage.machine->stop();
  EXPECT_THAT(suspended(), ElementsAre());
  EXPECT_THROW(static_cast<void>(stage.machine->is_suspended("paly")), std::invalid_argument);
}

TEST(Manual, ConditionsScoresAndChanceDecide) {
  const auto is_tired = flag("tired");
  const auto hunger = score("hunger");
  const auto boredom = score("boredom");
  const Scene scene;
  // [decisions]
  scene.when(is_tired).to("sleep");
  scene.state("idle").after(2s).to_best({{"eat", hunger}, {"chase", boredom}});
  scene.state("chase").after(5s).to_random({{"idle", 3}, {"eat", 1}});
  scene.state("eat").after(5s).to("idle");
  scene.state("sleep").after(1min).to("idle");
  // [/decisions]
  Stage stage{scene};
  stage.game.scores["boredom"] = 1;
  EXPECT_EQ(stage.play().advance(2s), "exit idle, enter chase");
  stage.game.flags = {"tired"};
  EXPECT_EQ(stage.advance(16ms), "exit chase, enter sleep");
}

TEST(Manual, ASaveWaitsForTheFade) {
  const auto write_save = say("saved");
  const Scene scene;
  // [via]
  auto play = scene.state<Play>("play");
  play.on_success().via<FadeOut>().to("camp");
  // [/via]
  // [defer]
  play.defer("save");  // not during a fight
  scene.state("camp").on("save").act(write_save).stay();
  // [/defer]
  Stage stage{scene};
  EXPECT_EQ(stage.play({"save"}).advance(10s), "stop Play, start FadeOut");
  EXPECT_EQ(stage.advance(300ms), "stop FadeOut, exit play, enter camp, saved");
}

struct Terrain {
  std::string name;
};

TEST(Manual, ALevelLendsItsTerrain) {
  const Scene scene;
  auto level = scene.state("level").with([](Context<Game>& self) -> Task {
    self.provide<Terrain>(Terrain{"desert"});  // lives until "level" is left
    co_return success();
  });
  level.state("explore", [](Context<Game>& self) -> Task {
    self.controller().note(self.find<Terrain>()->name);
    co_return success();
  });
  EXPECT_EQ(Stage{scene}.start(), "enter level, enter explore, desert");
}

// [dialog]
Flow<Game> make_confirm() {
  sceneflow::FlowBuilder<Game> dialog;
  dialog.state("asking").on("yes").to("agreed").on("no").to("declined");
  dialog.state("agreed", [](Context<Game>&) -> Task { co_return success(true); }).final();
  dialog.state("declined", [](Context<Game>&) -> Task { co_return success(false); }).final();
  return dialog.build().value();
}

bool agreed(Game& /*game*/, const Outcome& answer) {
  const bool* yes = answer.value<bool>();
  return yes != nullptr && *yes;
}
// [/dialog]

TEST(Manual, OneConfirmDialogAnswersTwoMenus) {
  const auto erase_save = say("erased");
  const Scene scene;
  // [menus]
  const Flow<Game> confirm = make_confirm();
  scene.state("title").on("quit").push("sure to quit").on("saves").to("saves");
  auto quit = scene.state<RunFlow<Game>>("sure to quit", confirm);
  quit.on_success().when(agreed).to("over").on_success().pop();

  scene.state("saves").on("erase").push("sure to erase");
  auto erase = scene.state<RunFlow<Game>>("sure to erase", confirm);
  erase.on_success().when(agreed).act(erase_save).pop().on_success().pop();
  scene.state("over").final();
  // [/menus]
  const std::string yes = "exit asking, enter agreed, exit agreed, ";
  const std::string no = "exit asking, enter declined, exit declined, ";
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("quit"), "suspend title, enter sure to quit, enter asking");
  EXPECT_EQ(stage.send("no"), no + "exit sure to quit, resume title");
  EXPECT_EQ(stage.play({"saves", "erase"}).send("no"), no + "exit sure to erase, resume saves");
  EXPECT_EQ(stage.play({"erase"}).send("yes"), yes + "exit sure to erase, erased, resume saves");
  EXPECT_EQ(Stage{scene}.play({"quit"}).send("yes"),
            yes + "exit sure to quit, exit title, enter over, exit over");
}

TEST(Manual, ChoicesFillAMenu) {
  const Scene scene;
  scene.state("gate").on("knock").to("hall").on("unlock").when(flag("key")).to("hall");
  scene.state("hall");
  scene.on<Hit>().to("hall");
  Stage stage{scene};
  const MachineRef machine = *stage.play().machine;
  std::vector<std::string> buttons;
  // [choices]
  for (const sceneflow::Choice& choice : machine.choices()) {
    if (!choice.needs_payload) buttons.push_back(choice.event);
  }
  // [/choices]
  EXPECT_THAT(buttons, ElementsAre("knock"));
  EXPECT_EQ(machine.choices().back(), (sceneflow::Choice{"player.hit", {"hall"}, true}));
}

TEST(Manual, OneTransitionFromEndToEnd) {
  const Scene scene;
  // [order]
  auto level = scene.state("level").with<Music>("Theme").on_exit(say("unload"));
  level.state<Play>("play").on("quit").act(say("tally")).to("menu");
  scene.state<FadeOut>("menu").with<Music>("Jingle").on_enter(say("show cursor"));
  // [/order]
  Stage stage{scene};
  stage.start();
  // [order-trace]
  EXPECT_EQ(stage.send("quit"),
            "stop Play, exit play, stop Theme, unload, exit level, "
            "tally, "
            "enter menu, show cursor, start Jingle, start FadeOut");
  // [/order-trace]
}

}  // namespace
}  // namespace statecharts::manual_test

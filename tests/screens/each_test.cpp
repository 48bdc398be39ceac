#include <sceneflow/asio.hpp>

#include "screens.hpp"

namespace statecharts::each_test {
namespace {

/// Provides "NAME.a" and "NAME.b", and spawns "NAME.1" and "NAME.2".
struct Family : Page {
  using Page::Page;
  void on_start() override {
    provide<Picture>(controller(), name_ + ".a");
    spawn<Page>(name_ + ".1");
    provide<Picture>(controller(), name_ + ".b");
    spawn<Page>(name_ + ".2");
  }
};

Flow<Game> flow_with_page(const std::string& name) {
  Scene inner;
  inner.state<Page>("inner", name).on("never").to("inner");
  return inner.build().value();
}

TEST(Each, GoesInThePaintersOrder) {
  Scene scene;
  scene.with<Page>("sky");
  const auto both = scene.parallel("both");
  const auto world = both.state("world");
  const auto play = world.state<Family>("play", "P").with<RunFlow<Game>>(flow_with_page("I"));
  play.on("menu").push("menu");
  play.state<Page>("walk", "W");
  world.state<Page>("menu", "M").on("more").push("options");
  world.state<Page>("options", "O").on("close").pop();
  both.state<Page>("hud", "H");
  Stage stage{scene};
  EXPECT_EQ(picture_of(*stage.machine), "");
  stage.play();
  EXPECT_EQ(picture_of(*stage.machine), "sky P.a P.b I P P.1 P.2 W H");
  stage.send("menu");
  stage.send("more");
  const std::string stacked =
      "sky P.a(suspended) P.b(suspended) I(suspended) P(suspended) P.1(suspended) "
      "P.2(suspended) W(suspended) M(suspended) O H";
  EXPECT_EQ(picture_of(*stage.machine), stacked);
  EXPECT_THAT(stage.machine->stack(),
              ElementsAre("both", "world", "play", "walk", "menu", "options", "hud"));

  const PauseToken pause = stage.machine->pause();
  EXPECT_EQ(picture_of(*stage.machine), stacked);
  stage.machine->stop();
  EXPECT_EQ(picture_of(*stage.machine), "");
  EXPECT_THAT(stage.machine->stack(), IsEmpty());
}

struct Solid : Role<Solid> {
  int weight = 7;
};
struct Statue : Picture, Solid {
  using roles = Roles<Screen, Solid>;  // NOLINT(readability-identifier-naming)
  using Picture::Picture;
};

TEST(Each, KnowsAThingByItsExactTypeOrByARoleAndSoDoesFind) {
  Scene scene;
  scene.state<Dialog>("a", "D").with([](Self& self) -> Task {
    Statue& statue = self.provide<Statue>(self.controller(), "S");
    self.provide<int>(5);
    EXPECT_EQ(self.find<Solid>(), &statue);
    EXPECT_EQ(self.find<const Screen>(), &statue);
    EXPECT_EQ(self.find<Picture>(), nullptr);
    co_return success();
  });
  Stage stage{scene};
  stage.play();
  stage.machine->each<const Solid>(
      [&](const Solid& solid) { stage.game.note(std::to_string(solid.weight)); });
  stage.machine->each<int>([&](int number) { stage.game.note(std::to_string(number)); });
  stage.machine->each<Dialog>([&](Dialog& dialog) { stage.game.note(dialog.title()); });
  stage.machine->each<Page>([&](Page&) { stage.game.note("a base that is no role"); });
  EXPECT_EQ(stage.noted(), "7, 5, D");
  EXPECT_EQ(picture_of(*stage.machine), "S D");
}

TEST(Each, AFunctionThatGivesTrueEndsTheVisit) {
  Scene scene;
  scene.state<Family>("a", "P");
  Stage stage{scene};
  stage.play();
  const auto up_to = [&](const char* last) {
    return [&stage, last](Screen& screen) {
      stage.game.note(screen.title());
      return screen.title() == last;
    };
  };
  EXPECT_TRUE(stage.machine->each<Screen>(up_to("P")));
  EXPECT_EQ(stage.noted(), "P.a, P.b, P");
  EXPECT_TRUE(stage.machine->each<Screen>(top_first, up_to("P.1")));
  EXPECT_EQ(stage.noted(), "P.2, P.1");
  EXPECT_FALSE(stage.machine->each<Screen>(up_to("none")));
}

TEST(Each, WhatTheFunctionDoesTakesEffectAfterwardsAndNothingEndedIsVisited) {
  Handle second;
  Scene scene;
  scene
      .state("a",
             [&](Self& self) -> Task {
               self.spawn<Page>("1");
               second = self.spawn<Family>("2");
               self.spawn<Page>("3");
               co_await self.until_stopped();
               co_return success();
             })
      .on("go")
      .to("b");
  scene.state("b");
  Stage stage{scene};
  stage.play();
  stage.machine->each<Page>([&](Page& page) {
    stage.game.note("see " + page.title());
    if (page.title() != "1") return;
    EXPECT_EQ(stage.machine->send("go"), Delivery::queued);
    page.finish(success());
    stage.machine->each<Family>([&](Family& /*family*/) { second.terminate(); });
  });
  EXPECT_EQ(stage.noted(),
            "see 1, see 3, stop 1, stop 2.2, stop 2.1, stop 2, stop 3, free 2.b, free 2.a, exit a, "
            "enter b");
}

TEST(Each, WhatTheFunctionAddsBesideItselfIsLeftForTheNextVisit) {
  Self* owner = nullptr;
  Scene scene;
  scene.state("a", [&](Self& self) -> Task {
    owner = &self;
    self.spawn<Page>("page");
    co_await self.until_stopped();
    co_return success();
  });
  Stage stage{scene};
  stage.play().machine->each<Page>([&](Page& /*page*/) { owner->spawn<Page>("more"); });
  EXPECT_EQ(picture_of(*stage.machine), "page more");
}

TEST(Each, TheFunctionMayDestroyTheMachineOrThrow) {
  Scene scene;
  scene.state<Family>("a", "P");
  for (const char* last : {"P.a", "P", "P.1"}) {
    Stage stage{scene};
    const MachineRef machine = *stage.play().machine;
    EXPECT_THROW(machine.each<Screen>([](Screen&) { throw std::runtime_error{"no canvas"}; }),
                 std::runtime_error);
    std::string seen;
    machine.each<Screen>([&](Screen& screen) {
      if (screen.title() == last) stage.machine.reset();
      seen = screen.title();
    });
    EXPECT_EQ(seen, last);
    EXPECT_THAT(stage.noted(), testing::HasSubstr("free P.a"));
  }
}

TEST(Each, DoesNotPollConditions) {
  Scene scene;
  scene.state<Page>("a", "A").when(flag("go")).to("b");
  scene.state("b");
  Stage stage{scene};
  stage.play().game.flags = {"go"};
  EXPECT_EQ(picture_of(*stage.machine), "A");
  EXPECT_EQ(stage.advance(1ms), "stop A, exit a, enter b");
}

TEST(ToString, GivesTheRunningTree) {
  Scene scene;
  scene.state<Work>("play", "P", 5s).on("menu").keep_running().push("menu");
  scene.state("menu", named("Ask", [](Self& self) -> Task { return modal<Work>(self, "D", 3s); }))
      .on("close")
      .pop();
  Stage stage{scene};
  EXPECT_EQ(to_string(*stage.machine), "nothing: the machine has not been started\n");
  stage.play({"menu"}).advance(1s);
  EXPECT_EQ(to_string(*stage.machine),
            "[menu] suspended\n"
            "  Ask, for 0s, waits for Work\n"
            "    Work, modal, for 1s, waits for 2s\n"
            "[play] covered\n"
            "  Work, for 1s, waits for 4s\n");
}

TEST(Listen, TakesAnEventsName) {
  Scene scene;
  scene.state("a", [](Self& self) -> Task {
    self.listen(std::string{"a.name.that.is.too.long.to.lie.inline"},
                [&self] { self.controller().note("long"); });
    self.listen("player",
                [&self](const Event& event) { self.controller().note(std::string{event.name()}); });
    co_await self.until_stopped();
    co_return success();
  });
  Stage stage{scene};
  EXPECT_EQ(stage.play().send("player.hit"), "player.hit");
  EXPECT_EQ(stage.send("player"), "player");
  EXPECT_EQ(stage.send("players"), "");
  EXPECT_EQ(stage.send("a.name.that.is.too.long.to.lie.inline"), "long");
}

TEST(Executor, IsTheLoops) {
  Scene scene;
  std::optional<Executor> given;
  scene.state("a", [&](Self& self) -> Task {
    given = executor(self);
    co_return success();
  });
  Stage stage{scene};
  stage.play();
  EXPECT_TRUE(given == stage.loop.executor());
  given.reset();
}

}  // namespace
}  // namespace statecharts::each_test

// A 1.0 program's own helpers of these names are still the ones that it calls.
namespace own_helpers {

template <class C>
int send_up(sceneflow::Context<C>& /*self*/, const char* /*event*/) {
  return 1;
}
template <class C>
int executor(const sceneflow::Context<C>& /*self*/) {
  return 2;
}
static_assert(std::is_same_v<decltype(send_up(std::declval<statecharts::Self&>(), "x")), int>);
static_assert(std::is_same_v<decltype(executor(std::declval<statecharts::Self&>())), int>);

}  // namespace own_helpers

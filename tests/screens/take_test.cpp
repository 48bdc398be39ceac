#include "introspect/probe.hpp"
#include "screens.hpp"

namespace statecharts::take_test {
namespace {

/// Counts how often it was copied on its way. A small one lies inside its outcome or event.
template <std::size_t size>
struct Level {
  static constexpr auto event_name = "loaded";

  Level() = default;
  Level(const Level& other) : tiles(other.tiles), copies(other.copies + 1) {}
  Level(Level&&) noexcept = default;
  Level& operator=(Level&&) noexcept = default;

  std::shared_ptr<std::string> tiles = std::make_shared<std::string>("tiles");
  int copies = 0;
  std::array<char, size> padding{};
};

template <class T>
Task play(Self& self) {
  const std::optional<T> level = self.cause().take<T>();
  self.controller().note(level ? *level->tiles + ' ' + std::to_string(level->copies) : "nothing");
  EXPECT_FALSE(self.cause().take<T>());
  EXPECT_EQ(self.cause().value<T>(), nullptr);
  EXPECT_FALSE(self.cause().take<int>());
  co_await self.until_stopped();
  co_return success();
}

template <class T>
Task load(Self& /*self*/) {
  co_return success(T{});
}

template <class T>
struct Take : testing::Test {};
using Sizes = testing::Types<Level<1>, Level<100>>;
TYPED_TEST_SUITE(Take, Sizes);

TYPED_TEST(Take, AValueIsMovedToTheNextStateThroughAViaAndFromASubcommand) {
  for (const bool has_via : {false, true}) {
    Scene scene;
    const auto next =
        scene
            .state("load",
                   [](Self& self) -> Task { co_return co_await self.spawn(&load<TypeParam>); })
            .on_success();
    (has_via ? next.template via<Work>("V", 0s) : next).to("play");
    scene.state("play", &play<TypeParam>).state("walk");
    Stage stage{scene};
    EXPECT_THAT(stage.start(), testing::EndsWith("enter play, tiles 0, enter walk"));
  }
}

TYPED_TEST(Take, APayloadIsMovedUnlessTheSenderKeepsTheEvent) {
  Scene scene;
  scene.state("load").template on<TypeParam>().to("play");
  scene.state("play", &play<TypeParam>).on("again").to("load");
  Stage stage{scene};
  const MachineRef machine = *stage.play().machine;
  const auto noted_after = [&](const auto& send) {
    send();
    stage.loop.advance(1ms);
    std::string noted = stage.noted();
    stage.send("again");
    return noted;
  };
  const std::string moved = "exit load, enter play, tiles 0";
  EXPECT_EQ(noted_after([&] { machine.send(TypeParam{}); }), moved);
  EXPECT_EQ(noted_after([&] { machine.mailbox().post(TypeParam{}); }), moved);
  EXPECT_EQ(noted_after([&] {
              const PauseToken pause = machine.pause();
              machine.send(TypeParam{});
            }),
            moved);
  const Event kept{TypeParam{}};
  EXPECT_EQ(noted_after([&] { machine.send(kept); }), "exit load, enter play, tiles 1");
  EXPECT_EQ(*kept.payload<TypeParam>()->tiles, "tiles");
}

TYPED_TEST(Take, EachStateThatIsEnteredGetsIt) {
  Scene scene;
  scene.state("load", &load<TypeParam>)
      .on_success()
      .act([](Game& game, const Cause& cause) { game.note(*cause.take<TypeParam>()->tiles); })
      .to("both");
  const auto both = scene.parallel("both");
  both.state("left", &play<TypeParam>);
  both.state("right", &play<TypeParam>);
  Stage stage{scene};
  EXPECT_EQ(stage.start(),
            "enter load, exit load, tiles, enter both, enter left, tiles 1, enter right, tiles 1");
}

TYPED_TEST(Take, AnOutcomeGivesItsValueOnceAndLeavesItsCopiesWhole) {
  Outcome first = success(TypeParam{});
  Outcome second = first;
  EXPECT_FALSE(first.take<int>());
  EXPECT_EQ(*first.take<TypeParam>()->tiles, "tiles");
  EXPECT_FALSE(first.take<TypeParam>());
  EXPECT_TRUE(first.ok());
  EXPECT_EQ(*second.take<TypeParam>()->tiles, "tiles");
  EXPECT_EQ(success(TypeParam{}).template take<TypeParam>()->copies, 0);
}

TEST(TakeOnce, AValueThatCannotBeCopiedGoesToTheFirstWhoAsks) {
  using Only = std::unique_ptr<int>;
  Outcome first = success(std::make_unique<int>(3));
  Outcome second = first;
  EXPECT_EQ(**second.take<Only>(), 3);
  EXPECT_FALSE(first.take<Only>());
}

TEST(TakeOnce, AProbeStillSeesAPayloadThatAStateHasKept) {
  struct Listener final : detail::Probe {
    explicit Listener(Stage& stage) : Probe(*stage.machine), game(stage.game) {}
    void on_delivered(const detail::Chart& /*chart*/, const Event& event,
                      Delivery /*how*/) override {
      game.note(*event.payload<std::string>());
    }
    Game& game;
  };
  Scene scene;
  scene.state("a").on("say").to("b");
  scene.state<Work>("b", "B");
  Stage stage{scene};
  const Listener listener{stage.play()};
  stage.machine->send(Event{"say", std::string{"a text that is too long to lie inline"}});
  EXPECT_THAT(stage.noted(), testing::EndsWith("start B, a text that is too long to lie inline"));
}

}  // namespace
}  // namespace statecharts::take_test

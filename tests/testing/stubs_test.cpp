#include "testing/screens_scene.hpp"

// `Harness::run` and `stub_command`.

namespace screens_scene {
namespace {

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

}  // namespace
}  // namespace screens_scene

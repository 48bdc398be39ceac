#include <sceneflow/testing.hpp>

// The example is one file, so that it can be copied whole. Its commands are taken from there.
#define main hello_main  // NOLINT(readability-identifier-naming)
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wreturn-type"
#endif
#include "main.cpp"  // NOLINT(bugprone-suspicious-include)
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif
#undef main

namespace {

TEST(Hello, TheExplorerCoversEveryTransition) {
  sceneflow::FlowBuilder<Game> scene;
  scene.state<Initialize>("initialize").on_success("play").on_fault("over");
  scene.state<Play>("play").then("over");
  scene.state<Over>("over").final();

  const auto report =
      sceneflow::testing::explore(scene.build().value(), [] { return Game{}; })
          .invariant("the score is at most the seconds of play",
                     [](const Game& game, const sceneflow::MachineRef& machine) {
                       return game.score == 0 || game.score * 1s + 500ms <= machine.now();
                     })
          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace

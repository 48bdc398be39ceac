#include <sceneflow/observers.hpp>

#include "screens.hpp"

namespace statecharts::spawned_flow_test {
namespace {

struct Enemy {
  Game* game;
  std::string name;
  std::unique_ptr<int> hits = std::make_unique<int>(0);
};

struct Walk : Command<Enemy>, Screen {
  explicit Walk(Duration step = 1s) : pace(step) {}
  Task run() override {
    while (true) {
      co_await wait(pace);
      controller().game->note("step " + title());
    }
  }
  [[nodiscard]] std::string title() const override { return controller().name; }
  Duration pace;
};

Flow<Enemy> enemy_flow() {
  FlowBuilder<Enemy> flow;
  flow.state<Walk>("walk").on("hit").act([](Enemy& enemy) { ++*enemy.hits; }).to("dead");
  flow.state("dead",
             [](Context<Enemy>& self) -> Task {
               EXPECT_EQ(send_up(self, "killed"), Delivery::queued);
               co_return success(self.controller().name);
             })
      .final();
  return flow.build().value();
}

/// Its level spawns the enemy "own", and `borrowed`.
struct SpawnFlow : testing::Test {
  SpawnFlow() {
    level = scene.state("level", [this](Self& self) -> Task {
      EXPECT_EQ(send_up(self, "x"), Delivery::refused);
      borrowed.game = &self.controller();
      enemies.push_back(spawn_flow(self, flow, Enemy{&self.controller(), "own"}));
      enemies.push_back(spawn_flow(self, flow, borrowed));
      const Outcome both = co_await self.all(enemies);
      co_return both;
    });
    level->then("won").on("killed").act(say("killed")).stay().on("menu").push("menu");
    scene.state("menu").on("close").pop();
    scene.state("won");
  }

  Flow<Enemy> flow = enemy_flow();
  Enemy borrowed{nullptr, "lent"};
  std::vector<FlowHandle> enemies;
  Scene scene;
  std::optional<StateBuilder<Game>> level;
};

TEST_F(SpawnFlow, RunsWithItsOwnControllerAndEventsAndTellsItsOwner) {
  Stage stage{scene};
  EXPECT_EQ(stage.play().advance(1s), "step own, step lent");
  EXPECT_EQ(picture_of(*stage.machine), "own lent");
  EXPECT_EQ(picture_of(enemies[1].machine()), "lent");
  EXPECT_EQ(stage.send("hit"), "");
  EXPECT_EQ(stage.delivery, Delivery::ignored);

  EXPECT_EQ(enemies[1].machine().send("nothing"), Delivery::ignored);
  EXPECT_EQ(enemies[1].machine().send("hit"), Delivery::handled);
  EXPECT_EQ(stage.noted(), "exit walk, enter dead, exit dead, killed");
  EXPECT_EQ(*borrowed.hits, 1);
  EXPECT_EQ(enemies[1].status(), RunStatus::succeeded);
  EXPECT_EQ(*enemies[1].machine().outcome()->value<std::string>(), "lent");
  enemies[0].machine().stop();
  EXPECT_THAT(stage.noted(), testing::EndsWith("exit level, enter won"));
}

TEST_F(SpawnFlow, FollowsItsOwnersClockSuspensionAndEnd) {
  Stage stage{scene};
  stage.play({"menu"}).machine->set_time_scale(2);
  EXPECT_EQ(picture_of(enemies[0].machine()), "own(suspended)");
  EXPECT_EQ(enemies[0].machine().send("hit"), Delivery::queued);
  EXPECT_EQ(stage.advance(5s), "");
  EXPECT_EQ(stage.send("close"),
            "exit menu, resume level, exit walk, enter dead, exit dead, killed");
  EXPECT_EQ(stage.advance(500ms), "step lent");
  stage.machine.reset();
  EXPECT_EQ(enemies[1].machine().send("hit"), Delivery::refused);
  EXPECT_TRUE(enemies[1].machine().finished());
}

TEST_F(SpawnFlow, ItsMachineTakesCommandsOfItsOwnControllerTypeOnly) {
  Stage stage{scene};
  stage.play();
  const MachineRef enemy = enemies[0].machine();
  enemy.apply_state<Walk>(300ms);
  enemy.execute<Walk>(400ms);
  EXPECT_EQ(stage.advance(400ms), "exit walk, enter walk, step own, step own");
  EXPECT_THAT([&] { enemy.execute<Work>("W"); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr(
                  "execute<Work>: this command is for another controller type")));
  EXPECT_ANY_THROW(MachineRef{*stage.machine}.apply_state<Walk>());
}

TEST_F(SpawnFlow, ItsObserversHearOnlyItAndNotItsLastExits) {
  Stage stage{scene};
  stage.play();
  for (const FlowHandle& enemy : enemies) {
    const std::string name = &enemy == enemies.data() ? "own " : "lent ";
    enemy.machine().observers().exited.connect(
        [&, name](std::string_view state) { stage.game.note(name + std::string{state}); });
  }
  enemies[1].machine().send("hit");
  EXPECT_EQ(stage.noted(), "exit walk, lent walk, enter dead, exit dead, lent dead, killed");
  stage.machine.reset();
  EXPECT_EQ(stage.noted(), "exit walk, exit level");
}

TEST(SpawnedFlows, OneThatAnEndingCommandAsksForActsAsStopped) {
  Scene scene;
  scene.state("a", [](Self& self) -> Task {
    self.finish(success());
    const FlowHandle late = spawn_flow(self, enemy_flow(), Enemy{});
    late.machine().start();
    EXPECT_EQ(late.status(), RunStatus::terminated);
    EXPECT_TRUE(late.machine().finished());
    co_return success();
  });
  Stage stage{scene};
  EXPECT_EQ(stage.start(), "enter a");
}

TEST(SpawnedFlows, TheLimitsGrowWithTheirNumberButStillEndACycle) {
  std::vector<FlowHandle> enemies;
  Scene scene;
  scene
      .state("level",
             [&](Self& self) -> Task {
               const Flow<Enemy> flow = enemy_flow();
               for (int i = 0; i < 50; ++i) enemies.push_back(spawn_flow(self, flow, Enemy{}));
               co_await self.next("bomb");
               for (const FlowHandle& enemy : enemies) enemy.machine().send("hit");
               co_return co_await self.all(enemies);
             })
      .then("spin");
  scene.state<Work>("spin", "S", 0s).on_success().when(flag("spin")).to("spin");
  Stage stage{scene, {.limits = {.transitions = 10, .queued_events = 10}}};
  EXPECT_EQ(stage.play({"bomb"}).active(), "spin");
  stage.game.flags = {"spin"};
  stage.apply("spin");
  EXPECT_THAT(stage.ending(), testing::HasSubstr("the limit of 810 transitions"));
}

TEST(TypedCalls, ACommandDrivesAMachineThatHasNoFlow) {
  struct Title : Command<Game> {
    Task run() override {
      machine().execute<Work>("music");
      co_await wait(1s);
      machine().apply_state<Work>("level");
      co_return success();
    }
  };
  Game game;
  Loop loop;
  StateMachine<Game> machine{loop, game};
  machine.apply_state<Title>();
  loop.advance(1s);
  EXPECT_EQ(game.log, "start music, stop music, start level");
}

}  // namespace
}  // namespace statecharts::spawned_flow_test

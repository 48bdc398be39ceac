#include "mine.hpp"

#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <sceneflow/observers.hpp>
#include <sceneflow/state_machine.hpp>

#include "hud.hpp"

namespace mine {
namespace {

using namespace std::chrono_literals;
using sceneflow::RunStatus;
using Lines = std::vector<std::string>;

struct MineScene : ::testing::Test {
  MineScene() { machine.apply_state<Descend>(); }

  /// What the HUD shows now, and each change until then, with the time in milliseconds.
  Lines watch_until(sceneflow::Duration end) {
    Lines lines;
    for (std::string shown; loop.now() <= end; loop.advance(100ms)) {
      if (hud->text() == shown) continue;
      shown = hud->text();
      lines.push_back(std::to_string(loop.now() / 1ms) + ' ' + shown);
    }
    return lines;
  }

  Mine mine;
  sceneflow::Loop loop;
  sceneflow::StateMachine<Mine> machine{loop, mine};
  std::optional<Hud> hud{std::in_place, machine, mine};
};

TEST_F(MineScene, EachStageAppliesTheNextAndTheHudFollows) {
  EXPECT_EQ(watch_until(9s), (Lines{"0 Descend | gold 0", "1000 Dig | gold 0", "2000 Dig | gold 1",
                                    "3000 Dig | gold 2", "4000 Dig | gold 3", "5000 Dig | gold 4",
                                    "5800 Ascend | gold 4", "6800 Daylight | gold 4"}));
  EXPECT_TRUE(machine.finished());
}

TEST_F(MineScene, AStageThatSucceedsDoesNotEndTheScene) {
  Lines heard;
  sceneflow::Observers& observers = machine.observers();
  observers.entered.connect([&](std::string_view state) { heard.emplace_back(state); });
  observers.finished.connect([&](RunStatus) { heard.emplace_back("the end"); });
  loop.advance(9s);
  EXPECT_EQ(heard, (Lines{"Dig", "Ascend", "the end"}));
}

TEST_F(MineScene, AVeinOutlivesTheBlastThatExecutedItAndEndsWithTheStage) {
  loop.advance(2500ms);
  const sceneflow::Handle blast = machine.execute<Blast>();
  EXPECT_EQ(
      watch_until(9s),
      (Lines{"2500 Dig | gold 1 | a fuse is burning", "3000 Dig | gold 2 | a fuse is burning",
             "3500 Dig | gold 2", "4000 Dig | gold 3", "4500 Dig | gold 13", "5000 Dig | gold 14",
             "5500 Dig | gold 24", "5800 Ascend | gold 24", "6800 Daylight | gold 24"}));
  EXPECT_EQ(blast.status(), RunStatus::succeeded);
}

TEST_F(MineScene, LeavingEarlyPutsOutAFuse) {
  loop.advance(2500ms);
  const sceneflow::Handle blast = machine.execute<Blast>();
  loop.advance(200ms);
  machine.apply_state<Ascend>();
  EXPECT_EQ(watch_until(9s), (Lines{"2700 Ascend | gold 1", "3700 Daylight | gold 1"}));
  EXPECT_EQ(blast.status(), RunStatus::terminated);
}

TEST_F(MineScene, TheSceneGoesOnWithoutItsHud) {
  loop.advance(2500ms);
  hud.reset();
  EXPECT_TRUE(mine.gold_changed.empty());
  loop.advance(4299ms);
  EXPECT_THAT(machine.active(), ::testing::ElementsAre("Ascend"));
  loop.advance(1ms);
  EXPECT_TRUE(machine.finished());
}

}  // namespace
}  // namespace mine

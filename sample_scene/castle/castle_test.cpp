#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include <sceneflow/files.hpp>
#include <sceneflow/testing.hpp>

#include "castle/adventure.hpp"

namespace castle_test {
namespace {

using namespace std::chrono_literals;
using namespace sceneflow::testing;
using castle::Player;
using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;
namespace fs = std::filesystem;

constexpr const char* shipped_map = SAMPLE_DIR "/castle.yaml";

sceneflow::Flow<Player> map() {
  return sceneflow::load_flow(shipped_map, castle::make_registry()).value();
}

TEST(CastleMap, ItHasNoWarnings) {
  EXPECT_EQ(sceneflow::load_flow(shipped_map, castle::make_registry()).message(), "");
}

TEST(CastleMap, TheWayOutIsUnderTheChapel) {
  Player player;
  Harness<Player> scene{map(), player};
  scene.start();
  for (const char* exit : {"up", "east", "north", "north", "down", "row"}) scene.send(exit);
  EXPECT_THAT(scene,
              Visited("cell", "guardroom", "kitchen", "garden", "chapel", "landing", "river"));
  EXPECT_THAT(scene, Succeeded());
}

TEST(CastleMap, TheWaterRisesWhicheverRoomOfTheTrapOneIsIn) {
  Player player;
  Harness<Player> scene{map(), player};
  scene.start_at("vault");
  scene.advance(4min);
  scene.send("east");
  scene.advance(59s);
  EXPECT_THAT(scene, IsIn("culvert"));
  scene.advance(1s);
  EXPECT_THAT(scene, Visited("vault", "culvert", "drowned"));
}

TEST(CastleMap, EveryExitCanBeTakenAndNoRoomIsADeadEnd) {
  const Report report = explore(map(), [] { return Player{}; })
                            .invariant("there is something to see",
                                       [](const Player& player) { return !player.sees.empty(); })
                            .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

/// Plays on a copy of the map.
class CastleGame : public ::testing::Test {
 protected:
  CastleGame() {
    fs::create_directory(folder_);
    fs::copy(shipped_map, folder_ / "castle.yaml");
    begin();
  }
  ~CastleGame() override { fs::remove_all(folder_); }

  void begin() { game_.emplace(folder_ / "castle.yaml", folder_ / "save.json", out_); }

  /// What the game says to the last line.
  std::string type(std::initializer_list<const char*> lines) {
    for (const char* line : lines) {
      out_.str("");
      game_->type(line);
    }
    return out_.str();
  }

  void edit_map(const std::string& old_text, const std::string& new_text) {
    std::string text =
        (std::ostringstream{} << std::ifstream{folder_ / "castle.yaml"}.rdbuf()).str();
    text.replace(text.find(old_text), old_text.size(), new_text);
    std::ofstream{folder_ / "castle.yaml"} << text;
  }

  fs::path folder_ =
      fs::temp_directory_path() / ("castle-" + std::to_string(std::random_device{}()));
  std::ostringstream out_;
  std::optional<castle::Adventure> game_;
};

TEST_F(CastleGame, ARoomShowsItsTitleTextAndExits) {
  EXPECT_EQ(type({"up"}), R"(
== Guardroom ==
A game of dice lies unfinished. Whoever sat by the fire was cheating.
  down: Your Cell
  north: Great Hall
  east: Kitchen
)");
}

TEST_F(CastleGame, AnExitIsTypedByKeyOrTitleInAnyLetterCase) {
  EXPECT_THAT(type({"UP"}), StartsWith("\n== Guardroom =="));
  EXPECT_THAT(type({"  great   HALL\r"}), StartsWith("\n== Great Hall =="));
  EXPECT_THAT(type({"Garden"}), StartsWith("\n== Herb Garden =="));
}

TEST_F(CastleGame, ARoomThatIsNotNextDoorIsRefused) {
  EXPECT_EQ(type({"open river"}), "That is not next door.\n");
  EXPECT_EQ(type({"cell"}), "You are there already.\n");
  EXPECT_THAT(type({"north"}), StartsWith("There is no such way from here."));
  EXPECT_THAT(type({"look"}), StartsWith("\n== Your Cell =="));
}

TEST_F(CastleGame, ASaveHoldsTheRoomAndHowHighTheWaterIs) {
  EXPECT_EQ(type({"up", "north", "west", "north", "west", "east", "save"}), "Saved.\n");
  begin();
  EXPECT_THAT(type({"load"}), StartsWith("Loaded.\n\n== Gold Vault ==\nThe gold is painted"));
  EXPECT_THAT(type({"wait"}), HasSubstr("Gold Vault"));
  EXPECT_THAT(type({"wait"}), HasSubstr("The castle keeps you."));
  EXPECT_TRUE(game_->over());
}

TEST_F(CastleGame, TheQuestHasASceneACounterAndAClock) {
  EXPECT_THAT(type({"up", "east", "east"}),
              EndsWith("She opens one eye.\n\"3 herbs from the yard, brewed in my stillroom. I "
                       "have 9min.\"\n  promise\n  leave\n"));
  EXPECT_THAT(type({"promise"}),
              AllOf(StartsWith("She presses a key into your hand.\n\n== Kitchen Yard"),
                    HasSubstr("[Herbs: 0 of 3. Time left: 8 min.]\n")));
  EXPECT_THAT(type({"pick sage", "north", "pick thyme"}),
              HasSubstr("[Herbs: 2 of 3. Time left: 5 min.]"));
  EXPECT_THAT(type({"east", "pick rue", "west", "down", "unlock cupboard", "unlock door"}),
              HasSubstr("With honey, too."));
  EXPECT_THAT(type({"follow"}), EndsWith("You are both free.\n"));
  EXPECT_TRUE(game_->over());
}

TEST_F(CastleGame, TheQuestCanBeFailedAndThenNotTakenAgain) {
  type({"up", "east", "east", "promise", "pick sage", "save"});
  begin();
  EXPECT_THAT(type({"load"}), HasSubstr("[Herbs: 1 of 3. Time left: 7 min.]\n  north"));
  EXPECT_THAT(type({"wait", "wait", "wait", "wait", "wait", "wait", "wait"}),
              HasSubstr("She no longer knows you.\n  west"));
  EXPECT_THAT(type({"west", "east"}), StartsWith("There is no such way from here."));
}

TEST_F(CastleGame, ASaveInTheSceneDoesNotPlayItsLinesAgain) {
  type({"up", "east", "east", "save"});
  begin();
  EXPECT_THAT(type({"load"}), EndsWith("nobody came back for her.\n  promise\n  leave\n"));
}

TEST_F(CastleGame, ASaveThatIsMissingOrCutShortChangesNothing) {
  EXPECT_THAT(type({"load"}), HasSubstr("cannot read the file"));
  type({"save", "up"});
  fs::resize_file(folder_ / "save.json", 30);
  EXPECT_THAT(type({"load"}), HasSubstr("the save is cut short"));
  EXPECT_THAT(type({"look"}), StartsWith("\n== Guardroom =="));
}

TEST_F(CastleGame, ARoomIsAddedByEditingTheMapDuringPlay) {
  edit_map("on: {up: guardroom}", R"(on: {up: guardroom, dig: tunnel}
  tunnel: {meta: {title: Old Tunnel}, run: Room, args: {text: Earth.}, on: {back: cell}})");
  EXPECT_THAT(type({"look"}), HasSubstr("the castle has changed"));
  EXPECT_EQ(type({"old tunnel"}), "\n== Old Tunnel ==\nEarth.\n  back: Your Cell\n");
}

TEST_F(CastleGame, AnEditWithAMistakeIsReportedAndTheOldMapStands) {
  edit_map("{up: guardroom}", "{up: gaurdroom}");
  const std::string reply = type({"up"});
  EXPECT_THAT(reply, HasSubstr("did you mean 'guardroom'?"));
  EXPECT_THAT(reply, HasSubstr("The old map stands.\n\n== Guardroom =="));
}

}  // namespace
}  // namespace castle_test

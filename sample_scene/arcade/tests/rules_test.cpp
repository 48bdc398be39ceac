#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/options.hpp"
#include "rules/assets.hpp"
#include "rules/best_score.hpp"
#include "rules/level.hpp"
#include "rules/story.hpp"
#include "rules/world.hpp"
#include "tests/sandbox.hpp"

namespace arcade::rules_test {
namespace {

Contacts meet(World& world, Kind kind) {
  world.pickups.push_back({kind, world.ship.at});
  return step(world, {}, 0.01F);
}

TEST(Rules, CoinsInQuickSuccessionAreWorthUpToFiveTimesAsMuch) {
  World world;
  for (int coin = 0; coin < 6; ++coin) meet(world, Kind::coin);
  EXPECT_EQ(world.score, 10 + 20 + 30 + 40 + 50 + 50);

  step(world, {}, streak_time);
  meet(world, Kind::coin);
  EXPECT_EQ(world.score, 210);
}

TEST(Rules, AHitCostsOneLifeAndShieldsTheShip) {
  World world;
  const Body mine{Kind::mine, world.ship.at};
  EXPECT_TRUE(hits_ship(world, mine));
  lose_life(world);
  EXPECT_EQ(world.lives, 2);
  EXPECT_FALSE(hits_ship(world, mine));
  step(world, {}, shield_time);
  EXPECT_TRUE(hits_ship(world, mine));
}

TEST(Rules, TheShipStopsAtAWallAndAMineBouncesOffIt) {
  World world;
  step(world, {1, 1}, 3);
  EXPECT_EQ(world.ship.at, (arena_size - Vec{body_radius, body_radius}));
  Body mine{Kind::mine, {20, 100}, {-100, 0}};
  bounce_along(mine, 3);
  EXPECT_EQ(mine.velocity, (Vec{100, 0}));
}

TEST(Rules, SlowMotionDoesNotSlowTheShip) {
  World normal;
  World slow;
  slow.slow = true;
  step(normal, {1, 0}, 0.1F);
  step(slow, {1, 0}, 0.1F * slow_scale);
  EXPECT_EQ(slow.ship.at, normal.ship.at);
}

TEST(Assets, AMistakeInTheSpritesIsNamedWithItsLine) {
  const Sandbox sandbox;
  const auto reason = [&sandbox](const std::string& text) {
    sandbox.write("sprites.txt", text);
    return read_sprites(sandbox.folder / "sprites.txt").reason();
  };
  EXPECT_EQ(reason("# colours\nw = white!\n"),
            "sprites.txt:2: expected a colour, such as 'y = ffd23f'");
  EXPECT_EQ(reason("w = ffffff\r\n\r\nship:\r\nw.x\r\n"), "sprites.txt:4: there is no colour 'x'");
  EXPECT_EQ(reason("w = ffffff\nship:\nw\n"), "sprites.txt has no coin");
  EXPECT_EQ(reason("# nothing\n"), "sprites.txt is empty");
  EXPECT_EQ(read_sprites(sandbox.folder).reason(), "cannot read " + sandbox.folder.string());
}

TEST(Assets, AWaveNeedsADelayAKindAndASpeed) {
  Level level;
  for (const char* text : {"5 mine", "5 dragon 9", "-5 mine 9", "5 mine 0", "5 mine 9 more"}) {
    EXPECT_EQ(add_wave(level, {"waves.txt:3", text}).reason(),
              "waves.txt:3: expected milliseconds, 'mine' or 'hunter', and a speed")
        << text;
  }
  EXPECT_TRUE(level.waves.empty());
}

TEST(Assets, AFileMayHaveAByteOrderMarkAndWindowsLineEnds) {
  const Sandbox sandbox;
  sandbox.write("tips.txt", "\xEF\xBB\xBF# tips\r\nBe quick.\r\n");
  EXPECT_THAT(load_level({sandbox.folder}).take<Level>().value().tips,
              ::testing::ElementsAre("Be quick."));
}

TEST(Assets, ALoadReportsItsProgressAndStopsWhenItIsTold) {
  const LevelSource source{SAMPLE_DIR "/assets", 1000};
  std::vector<float> reports;
  const auto up_to = [&reports](float last) {
    reports.clear();
    return [&reports, last](float done) { return reports.emplace_back(done) < last; };
  };
  EXPECT_EQ(load_level(source, up_to(0.03F)).reason(), "the load was given up");
  EXPECT_THAT(reports, ::testing::ElementsAre(0.01F, 0.02F, 0.03F));
  EXPECT_GT(load_level(source, up_to(2)).take<Level>().value().galaxy.size(), 100U);
  EXPECT_EQ(reports.size(), 100U);
  EXPECT_EQ(reports.back(), 1);
}

TEST(StoryFile, GivesBackWhatWasWrittenAndNamesAMistake) {
  const Sandbox sandbox;
  const auto file = sandbox.folder / "story.txt";
  EXPECT_EQ(read_story(file).take<Story>(), Story{});
  for (const Story& story : {Story{true, 1, 0, ""}, Story{false, 0, 100, R"({"a": 1})"}}) {
    EXPECT_TRUE(write_story(file, story).ok());
    EXPECT_EQ(read_story(file).take<Story>(), story);
  }
  for (const char* text : {"1 0", "2 0 0", "1 -3 0", "1 0 2147483647", "1 0 0 more"}) {
    sandbox.write("story.txt", text);
    EXPECT_EQ(read_story(file).reason(),
              "story.txt:1: expected 0 or 1, 0 or 1, and up to 100 points")
        << text;
  }
}

TEST(BestScore, ALowerScoreNeverReplacesAHigherOneButReplacesRubbish) {
  const Sandbox sandbox;
  const auto file = sandbox.folder / "best.txt";
  sandbox.write("best.txt", "rubbish");
  EXPECT_EQ(read_best(file), 0);
  EXPECT_TRUE(write_best(file, 50).ok());
  EXPECT_TRUE(write_best(file, 40).ok());
  EXPECT_EQ(read_best(file), 50);
}

TEST(BestScore, IsNeverWrittenToTheWorkingFolder) {
  EXPECT_EQ(write_best("best.txt", 1).reason(), "no folder to save in: set XDG_DATA_HOME");
}

TEST(Options, AMistakeIsNamed) {
  const auto refused = [](const char* message) {
    return ::testing::ThrowsMessage<std::invalid_argument>(::testing::StrEq(message));
  };
  EXPECT_THAT([] { parse_options({"--fly"}); }, refused("there is no option '--fly'; try --help"));
  EXPECT_THAT([] { parse_options({"--screenshot"}); }, refused("--screenshot needs a value"));
  EXPECT_THAT([] { parse_options({"--seed", "7x"}); },
              refused("--seed needs a whole number, not '7x'"));
}

}  // namespace
}  // namespace arcade::rules_test

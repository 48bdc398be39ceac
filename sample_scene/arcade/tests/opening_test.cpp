#include "screens/opening.hpp"

#include "host/bookmark.hpp"
#include "tests/arcade.hpp"

namespace arcade::opening_test {
namespace {

using enum Key;

/// What the player sees, in whole pixels and percent.
std::string picture(const MachineRef& machine) {
  const Opening* opening = topmost<Opening>(machine);
  if (opening == nullptr) return "no opening";
  const Set& set = opening->set();
  const Speech& speech = opening->speech();
  std::string text;
  for (const float number :
       {set.camera, set.pip.x, set.maw.x, 100 * set.gift_flown, 100 * speech.typed}) {
    text += std::to_string(std::lround(number)) + ' ';
  }
  return text + std::string{speech.line.substr(0, 8)};
}

struct TheOpening : Fixture {};

const std::string at_the_choice = "800 1010 1330 0 100 Ha! Then";

TEST_F(TheOpening, WaitsAtEachLineAndAClickFirstTypesItOut) {
  scene.start();
  scene.advance(750ms);
  EXPECT_EQ(picture(scene.machine()), "0 110 1700 0 0 ");
  scene.advance(750ms);
  EXPECT_EQ(picture(scene.machine()), "0 300 1700 0 0 An empty");
  keys({click});
  scene.advance(1min);
  EXPECT_EQ(picture(scene.machine()), "0 300 1700 0 100 An empty");
  keys({click});
  scene.advance(1250ms);
  EXPECT_EQ(topmost<Opening>(scene.machine())->set().camera, 400);
}

TEST_F(TheOpening, EscapeSkipsToTheChoiceAndNoFurther) {
  scene.start();
  keys({back});
  EXPECT_EQ(picture(scene.machine()), at_the_choice);
  keys({back, click});
  scene.advance(1min);
  EXPECT_EQ(picture(scene.machine()), at_the_choice);

  keys({accept, back});
  EXPECT_THAT(scene, IsIn("title"));
  EXPECT_EQ(game.story, (Story{true, 1, 0, ""}));
}

TEST_F(TheOpening, ItsGiftGoesIntoEachRoundAndWatchingAgainSwapsIt) {
  scene.start();
  keys({back, accept, back, accept});
  scene.advance(0s);
  EXPECT_EQ(std::pair(game.world.lives, game.world.score), std::pair(4, 0));

  scene.machine().apply_state("title");
  keys({down, accept, back, down, accept, back, accept});
  scene.advance(0s);
  EXPECT_EQ(std::pair(game.world.lives, game.world.score), std::pair(3, 100));
}

TEST_F(TheOpening, QuittingAtAnyMomentResumesThereAndPaysOnce) {
  const auto file = sandbox.folder / "story.txt";
  const sceneflow::Flow<Game> flow = make_flow();
  scene.start();
  for (int beat = 1; !game.story.told; ++beat) {  // `scene` plays on, and the other game is quit
    ASSERT_LT(beat, 200);
    Game other = sandbox.game();
    other.story = read_story(file).take<Story>().value();
    Harness<Game> visit{flow, other};
    start_or_resume(visit.machine(), other.story);
    ASSERT_EQ(picture(visit.machine()), picture(scene.machine())) << "at beat " << beat;
    ASSERT_EQ(other.sprites.size(), 6U);

    for (Harness<Game>* each : {&scene, &visit}) {
      if (beat % 4 == 0) press(each->machine(), accept);
      each->advance(230ms);
    }
    close_game(visit.machine(), other.story);
    ASSERT_THAT(visit, Succeeded());
    ASSERT_TRUE(write_story(file, other.story).ok());
  }
  EXPECT_EQ(read_story(file).take<Story>(), (Story{true, 1, 0, ""}));
}

TEST_F(TheOpening, NeitherASaveNorASkipChangesWhatThePlayerGets) {
  const auto gift = [](const Game& state) {
    return std::tuple{state.story.spare_lives, state.story.head_start};
  };
  const auto gift_and_picture = [gift](const Game& state, const MachineRef& machine) {
    return std::tuple_cat(gift(state), std::tuple{picture(machine)});
  };
  const auto report = explore(make_flow(), [this] { return sandbox.game(); })
                          .stub("title", success())  // a round is not written to be saved
                          .check_saves(gift_and_picture)
                          .check_skips("opening", gift)
                          .runs(20)
                          .run();
  EXPECT_TRUE(report.ok()) << report;
}

TEST_F(TheOpening, ADamagedBookmarkIsNamedAndItStartsOver) {
  game.story = {false, 1, 0, R"({"sceneflow_save": 2, "sta)"};
  ::testing::internal::CaptureStderr();
  start_or_resume(scene.machine(), game.story);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(),
              ::testing::HasSubstr("the save is cut short"));
  EXPECT_THAT(scene, IsIn("opening"));
  EXPECT_EQ(game.story, Story{});
}

TEST_F(TheOpening, SpritesThatHaveGoneSinceTheBookmarkAreNamed) {
  scene.start();
  close_game(scene.machine(), game.story);
  remove(sandbox.folder / "sprites.txt");
  start_or_resume(scene.machine(), game.story);
  EXPECT_THAT(scene, IsIn("failed"));
  EXPECT_EQ(game.problem, "sprites.txt is missing from " + sandbox.folder.string());
}

}  // namespace
}  // namespace arcade::opening_test

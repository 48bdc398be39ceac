#include <cstdio>
#include <string>

#include <gtest/gtest.h>

#include <sceneflow/assert.hpp>

#if GTEST_HAS_DEATH_TEST  // they start a process, which Emscripten cannot

namespace assert_test {
namespace {

constexpr int line_of_check = __LINE__ + 1;
void check_lives(int lives) { SCENEFLOW_ASSERT(lives > 0, "the player is alive"); }

void shout(const char* message, const char* condition, const char* /*file*/, int /*line*/) {
  static_cast<void>(std::fprintf(stderr, "the game heard '%s' of %s\n", message, condition));
}

TEST(AssertionsDeathTest, AFailureNamesItsPlaceAndAborts) {
  if (!SCENEFLOW_DETAIL_ASSERTS) GTEST_SKIP();
  check_lives(1);
  EXPECT_DEATH(check_lives(0), "assert_test.cpp:" + std::to_string(line_of_check) +
                                   ": assertion failed: the player is alive .lives > 0.");
}

TEST(AssertionsDeathTest, AGameMayReplaceTheHandler) {
  if (!SCENEFLOW_DETAIL_ASSERTS) GTEST_SKIP();
  EXPECT_EQ(sceneflow::set_assert_handler(&shout), nullptr);
  EXPECT_DEATH(check_lives(0), "the game heard 'the player is alive' of lives > 0");
  EXPECT_EQ(sceneflow::set_assert_handler(nullptr), &shout);
}

}  // namespace
}  // namespace assert_test

#endif

#include "server.hpp"

#include <gtest/gtest.h>

namespace servers {
namespace {

TEST(ThreadsOfAServer, EachOfTwoThousandMatchesEndsAsPlannedAndAnswersRight) {
  Totals totals;
  serve({.matches = 2000, .threads = 4}, totals);

  EXPECT_EQ(totals.started, 2000U);
  EXPECT_NEAR(static_cast<double>(totals.doomed), 1000, 100);
  EXPECT_EQ(totals.torn_down, totals.doomed);
  EXPECT_EQ(totals.finished, 2000U - totals.doomed);
  EXPECT_EQ(totals.faulted, 0U);
  // A doomed bot plays on until the stop arrives.
  EXPECT_GE(totals.right_answers, totals.planned_moves);
  EXPECT_EQ(totals.wrong_answers, 0U);
}

}  // namespace
}  // namespace servers

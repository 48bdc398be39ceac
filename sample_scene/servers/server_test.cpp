#include "server.hpp"

#include <boost/asio/io_context.hpp>
#include <gtest/gtest.h>

#include <sceneflow/testing.hpp>

#include "match.hpp"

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

TEST(Match, TheExplorerCoversEveryTransition) {
  using namespace std::chrono_literals;
  boost::asio::io_context context;
  const auto unconnected = [&] { return Match{Socket{context}}; };
  const auto report = sceneflow::testing::explore(make_flow(), unconnected)
                          .stub("play", sceneflow::success(), 3s)
                          .invariant("ticks stop with the play",
                                     [](const Match& match) { return match.ticks <= 3; })
                          .run();
  EXPECT_TRUE(report.ok()) << report;
  EXPECT_TRUE(report.coverage().complete()) << report;
}

}  // namespace
}  // namespace servers

#include <cstdlib>
#include <numeric>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sceneflow/assert.hpp>

#include "simulation/run.hpp"
#include "simulation/world.hpp"

namespace simulation_test {

using namespace simulation;
using testing::Each;
using testing::Gt;

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

Coverage simulate(std::uint64_t first_seed, std::uint64_t steps) {
  Coverage coverage;
  for (std::uint64_t i = 0; i * steps_per_seed < steps; ++i) {
    EXPECT_EQ(run_seed(first_seed + i, coverage), "");
  }
  return coverage;
}

TEST(Simulation, KeepsEveryPromise) {
  const std::uint64_t steps = setting("SCENEFLOW_SIMULATION_STEPS", 2000);
  const Coverage coverage = simulate(setting("SCENEFLOW_SIMULATION_SEED", 100), steps);
  if (steps < 1'000'000) return;
  for (std::size_t place = 0; place < place_count; ++place) {
    // No command is running in these two places, so there is none to call.
    const bool lacks_commands = static_cast<Place>(place) == Place::load ||
                                static_cast<Place>(place) == Place::finished_observer;
    for (std::size_t deed = 0; deed < deed_count; ++deed) {
      if (lacks_commands && static_cast<Deed>(deed) == Deed::call_command) continue;
      EXPECT_GT(coverage.deeds[place][deed], 0U) << "deed " << deed << " at place " << place;
    }
  }
}

TEST(Simulation, ReachesEachPlaceEachDeedAndEachKindOfWork) {
  // Each of these seeds favours another place.
  const Coverage coverage = simulate(0, place_count * steps_per_seed);

  std::array<std::uint64_t, deed_count> from_inside{};
  for (std::size_t place = 0; place < place_count; ++place) {
    const auto& deeds = coverage.deeds[place];
    EXPECT_GT(std::reduce(deeds.begin(), deeds.end()), 0U) << "place " << place;
    if (static_cast<Place>(place) == Place::outside) continue;
    for (std::size_t deed = 0; deed < deed_count; ++deed) from_inside[deed] += deeds[deed];
  }
  EXPECT_THAT(coverage.deeds[static_cast<std::size_t>(Place::outside)], Each(Gt(0U)));
  EXPECT_THAT(from_inside, Each(Gt(0U)));
  EXPECT_THAT(coverage.work_answered, Each(Gt(0U)));
  EXPECT_THAT(coverage.work_cut_short, Each(Gt(0U)));
}

TEST(Simulation, ASeedReplaysExactly) {
  Coverage first;
  Coverage second;
  std::uint64_t first_draw = 0;
  std::uint64_t second_draw = 1;
  run_seed(7, first, [&](World& world) { first_draw = world.random(); });
  run_seed(7, second, [&](World& world) { second_draw = world.random(); });
  EXPECT_EQ(first_draw, second_draw);
  EXPECT_EQ(first.deeds, second.deeds);
}

TEST(Simulation, ABrokenPromiseNamesItsSeed) {
  Coverage coverage;
  const auto lose_a_fault = [](World& world) { world.audit.new_fault("the test"); };
  EXPECT_THAT(run_seed(7, coverage, lose_a_fault),
              testing::MatchesRegex("a fault was silent: @[0-9]+ from the test\n"
                                    "Replay with SCENEFLOW_SIMULATION_SEED=7 .*"));
}

#if GTEST_HAS_DEATH_TEST  // they start a process, which Emscripten cannot
TEST(SimulationDeathTest, AFailedAssertionNamesItsSeed) {
  Coverage coverage;
  const auto fail = [](World& /*world*/) { SCENEFLOW_ASSERT(false, "on purpose"); };
  EXPECT_DEATH(run_seed(7, coverage, fail), "on purpose.*SCENEFLOW_SIMULATION_SEED=7 ");
}

/// With a sanitizer, that reports it. Without one, it is a signal.
TEST(SimulationDeathTest, ABadAddressNamesItsSeed) {
  Coverage coverage;
  const auto crash = [](World& /*world*/) {
    volatile int* volatile nowhere = nullptr;
    *nowhere = 1;
  };
  EXPECT_DEATH(run_seed(7, coverage, crash), "SCENEFLOW_SIMULATION_SEED=7 ");
}
#endif

}  // namespace simulation_test

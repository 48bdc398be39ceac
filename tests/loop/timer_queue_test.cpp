#include "loop/timer_queue.hpp"

#include <deque>
#include <set>

#include "support/stage.hpp"

namespace timer_queue_test {
namespace {

using namespace stage;

struct Silent final : detail::Alarm {
  void ring() noexcept override {}
};

TEST(TimerQueue, AgreesWithASortedSetThroughManyTurnsOfTheWheel) {
  detail::TimerQueue queue{*std::pmr::get_default_resource()};
  std::deque<Silent> alarms;
  std::set<std::pair<Duration, std::uint64_t>> expected;
  Random random{5};
  Duration now{};
  const auto add = [&] {
    const std::array<Duration, 4> units{1ns, 1ms, 100ms, 10s};
    const Duration deadline = now + units.at(random() % units.size()) * random.between(0, 200);
    Silent& alarm = alarms.emplace_back();
    alarm.order = alarms.size() - 1;
    queue.insert(alarm, deadline, now);
    expected.emplace(deadline, alarm.order);
  };
  for (int i = 0; i < 3000; ++i) add();
  for (int i = 0; i < 20'000; ++i) {
    add();
    if (i % 1000 == 0) {
      ASSERT_GE(queue.validate(), expected.size());
    }
    if (i % 3 == 0) {
      const auto victim = std::next(expected.begin(), random.between(0, 250));
      queue.erase(alarms[static_cast<std::size_t>(victim->second)]);
      expected.erase(victim);
    } else {
      now = queue.earliest();
      ASSERT_EQ(std::pair(now, queue.pop().order), *expected.begin());
      expected.erase(expected.begin());
    }
  }
  EXPECT_GT(now, 1min);
  for (const auto& [deadline, order] : expected) {
    queue.erase(alarms[static_cast<std::size_t>(order)]);
  }
  EXPECT_EQ(queue.earliest(), detail::never);
}

}  // namespace
}  // namespace timer_queue_test

#include <array>
#include <string>

#include <sceneflow/sceneflow.hpp>

#include "../support/scales.hpp"
#include "measure.hpp"

namespace bench {
namespace {

using namespace sceneflow;

struct Town {
  std::int64_t changes = 0;
};

struct Stay : Command<Town> {
  explicit Stay(Duration time) : length(time) {}
  Task run() override {
    co_await wait(length);
    ++controller().changes;
    co_return success();
  }
  Duration length;
};

constexpr std::array<const char*, 3> names{"rest", "walk", "work"};

Flow<Town> ring_of_timers(std::size_t member) {
  FlowBuilder<Town> ring;
  for (std::size_t i = 0; i < 3; ++i) {
    ring.state(names.at(i))
        .on_exit([](Town& town) { ++town.changes; })
        .after(stay_of(member, i))
        .to(names.at((i + 1) % 3));
  }
  return ring.build().value();
}

Flow<Town> ring_of_coroutines(std::size_t member) {
  FlowBuilder<Town> ring;
  for (std::size_t i = 0; i < 3; ++i) {
    ring.state<Stay>(names.at(i), stay_of(member, i)).on_success(names.at((i + 1) % 3));
  }
  return ring.build().value();
}

void crowd(benchmark::State& state, Flow<Town> (*make_flow)(std::size_t)) {
  std::vector<Flow<Town>> flows;
  flows.reserve(temperaments);
  for (std::size_t i = 0; i < temperaments; ++i) flows.push_back(make_flow(i));

  Scales memory;
  Town town;
  Loop loop{&memory};
  std::pmr::vector<StateMachine<Town>> machines{&memory};
  machines.reserve(crowd_size);
  for (std::size_t i = 0; i < crowd_size; ++i) {
    machines.emplace_back(loop, flows[i % temperaments], town).start();
  }
  measure_frames(state, town.changes, [&] { loop.advance(frame); });
  state.counters["bytes_each"] = static_cast<double>(memory.bytes) / crowd_size;
}
BENCHMARK_CAPTURE(crowd, sceneflow_after, ring_of_timers)->Iterations(crowd_frames);
BENCHMARK_CAPTURE(crowd, sceneflow_coroutines, ring_of_coroutines)->Iterations(crowd_frames);

void idle_frame(benchmark::State& state, std::size_t count) {
  FlowBuilder<Town> waiting;
  waiting.state("waiting").after(std::chrono::years{10}).to("done");
  waiting.state("done").final();
  const Flow<Town> flow = waiting.build().value();

  Town town;
  Loop loop;
  std::vector<StateMachine<Town>> machines;
  machines.reserve(count);
  for (std::size_t i = 0; i < count; ++i) machines.emplace_back(loop, flow, town).start();
  for ([[maybe_unused]] auto _ : state) loop.advance(frame);
  require(state, loop.now() == frame * state.iterations() && machines.back().is_in("waiting"),
          "the frames did not pass idly");
}
BENCHMARK_CAPTURE(idle_frame, one_machine, 1)->Iterations(10'000'000);
BENCHMARK_CAPTURE(idle_frame, a_million_machines, 1'000'000)->Iterations(10'000'000);

}  // namespace
}  // namespace bench

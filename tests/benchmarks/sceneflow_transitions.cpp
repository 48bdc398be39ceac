#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include <sceneflow/asio.hpp>
#include <sceneflow/sceneflow.hpp>

#include "measure.hpp"

namespace bench {
namespace {

using namespace sceneflow;

struct Next {
  static constexpr auto event_name = "next";
};

struct Counted : Command<Counters> {
  void on_stop(RunStatus /*status*/) override { ++controller().exited; }
};

struct Sleeper : Counted {
  Task run() override {
    ++controller().entered;
    co_await wait(1h);
    co_return success();
  }
};

struct Stage : Counted {
  Task run() override {
    ++controller().entered;
    for (int i = 0; i < 3; ++i) spawn<Sleeper>();
    co_await until_stopped();
    co_return success();
  }
};

Flow<Counters> stages() {
  FlowBuilder<Counters> ring;
  ring.state<Stage>("a").on<Next>().to("b");
  ring.state<Stage>("b").on<Next>().to("c");
  ring.state<Stage>("c").on<Next>().to("a");
  return ring.build().value();
}

void stage_change(benchmark::State& state) {
  Counters counters;
  Loop loop;
  StateMachine<Counters> machine{loop, stages(), counters};
  machine.start();
  measure_steps(state, counters, 4, [&] { machine.send(Next{}); });
}
BENCHMARK(stage_change)->Name("stage_change/sceneflow");

void stage_change_on_the_wall_clock(benchmark::State& state) {
  boost::asio::io_context context{1};
  Counters counters;
  Loop loop{context.get_executor()};
  StateMachine<Counters> machine{loop, stages(), counters};
  machine.start();
  boost::asio::post(context, [&] {
    measure_steps(state, counters, 4, [&] { machine.send(Next{}); });
    machine.stop();
  });
  context.run();
}
BENCHMARK(stage_change_on_the_wall_clock)->Name("stage_change/sceneflow_wall_clock");

void bare_transition(benchmark::State& state, int states, bool guarded) {
  FlowBuilder<Counters> ring;
  for (int i = 0; i < states; ++i) {
    auto next = ring.state(std::to_string(i))
                    .on_enter([](Counters& counters) { ++counters.entered; })
                    .on_exit([](Counters& counters) { ++counters.exited; })
                    .on<Next>();
    if (guarded) next = next.when([](Counters& counters) { return counters.entered > 0; });
    next.to(std::to_string((i + 1) % states));
  }
  Counters counters;
  Loop loop;
  StateMachine<Counters> machine{loop, ring.build().value(), counters};
  machine.start();
  measure_steps(state, counters, 1, [&] { machine.send(Next{}); });
}
BENCHMARK_CAPTURE(bare_transition, sceneflow, 8, false);
BENCHMARK_CAPTURE(bare_transition, sceneflow_guarded, 8, true);
BENCHMARK_CAPTURE(bare_transition, sceneflow_10000_states, 10'000, false);

}  // namespace
}  // namespace bench

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <boost/statechart/state.hpp>
#include <boost/statechart/state_machine.hpp>
#include <boost/statechart/transition.hpp>

#include "measure.hpp"

namespace bench {

// Statechart needs its events to have linkage.
struct ChartNext : boost::statechart::event<ChartNext> {};

namespace {

namespace msm = boost::msm;
namespace sc = boost::statechart;

struct Next {};

template <int index>
struct MsmState : msm::front::state<> {
  template <class Event, class Machine>
  void on_entry(const Event& /*event*/, Machine& machine) {
    ++machine.counters.entered;
  }
  template <class Event, class Machine>
  void on_exit(const Event& /*event*/, Machine& machine) {
    ++machine.counters.exited;
  }
};

template <int index>
using Hop = msm::front::Row<MsmState<index>, Next, MsmState<(index + 1) % 8>>;

struct MsmRing : msm::front::state_machine_def<MsmRing> {
  using initial_state = MsmState<0>;
  using transition_table =
      boost::mpl::vector<Hop<0>, Hop<1>, Hop<2>, Hop<3>, Hop<4>, Hop<5>, Hop<6>, Hop<7>>;
  Counters counters;
};

void with_msm(benchmark::State& state) {
  msm::back::state_machine<MsmRing> machine;
  machine.start();
  measure_steps(state, machine.counters, 1, [&] { machine.process_event(Next{}); });
}
BENCHMARK(with_msm)->Name("bare_transition/msm");

template <int index>
struct ChartState;

struct ChartRing : sc::state_machine<ChartRing, ChartState<0>> {
  Counters counters;
};

template <int index>
struct ChartState : sc::state<ChartState<index>, ChartRing> {
  using reactions = sc::transition<ChartNext, ChartState<(index + 1) % 8>>;

  explicit ChartState(typename ChartState::my_context context) : ChartState::my_base(context) {
    ++this->outermost_context().counters.entered;
  }
  ~ChartState() override { ++this->outermost_context().counters.exited; }
};

void with_statechart(benchmark::State& state) {
  ChartRing machine;
  machine.initiate();
  measure_steps(state, machine.counters, 1, [&] { machine.process_event(ChartNext{}); });
  machine.terminate();
}
BENCHMARK(with_statechart)->Name("bare_transition/statechart");

}  // namespace
}  // namespace bench

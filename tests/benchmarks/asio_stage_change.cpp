#include <array>
#include <optional>
#include <utility>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/statechart/state.hpp>
#include <boost/statechart/state_machine.hpp>
#include <boost/statechart/transition.hpp>

#include "measure.hpp"

// A stage change by hand: three long timers are cancelled, their handlers run, and three start.

namespace bench {

// Statechart needs its events to have linkage.
struct NextStage : boost::statechart::event<NextStage> {};

namespace {

namespace asio = boost::asio;
namespace sc = boost::statechart;

/// Runs one `change` for each iteration, all inside one `run()`. An earlier timer is pending, so
/// that no change has to move the reactor's deadline. `settled` tells when a change is complete.
template <class Change, class Settled>
void measure_changes(benchmark::State& state, asio::io_context& context, const Change& change,
                     const Settled& settled) {
  asio::steady_timer earlier{context, 30min};
  earlier.async_wait([](boost::system::error_code) {});
  std::int64_t changes = 0;
  struct Driver {
    void operator()() const {
      if (settled(changes)) {
        if (!state.KeepRunning()) return context.stop();
        ++changes;
        change();
      }
      asio::post(context, *this);
    }
    benchmark::State& state;
    asio::io_context& context;
    const Change& change;
    const Settled& settled;
    std::int64_t& changes;
  };
  asio::post(context, Driver{state, context, change, settled, changes});
  context.run();
  require(state, changes == state.iterations() && settled(changes), "not every change happened");
}

/// Three timers that are used again by each stage.
class Timers {
 public:
  explicit Timers(asio::io_context& context)
      : timers_{asio::steady_timer{context}, asio::steady_timer{context},
                asio::steady_timer{context}} {}

  void start() {
    for (asio::steady_timer& timer : timers_) {
      ++counters.entered;
      timer.expires_after(1h);
      timer.async_wait([this](boost::system::error_code) { ++counters.exited; });
    }
  }

  void cancel() {
    for (asio::steady_timer& timer : timers_) timer.cancel();
  }

  [[nodiscard]] bool settled(std::int64_t changes) const {
    return counters.exited == 3 * changes && counters.entered == 3 * (changes + 1);
  }

  Counters counters;

 private:
  std::array<asio::steady_timer, 3> timers_;
};

void callbacks(benchmark::State& state) {
  asio::io_context context{1};
  Timers timers{context};
  timers.start();
  measure_changes(
      state, context,
      [&] {
        timers.cancel();
        timers.start();
      },
      [&](std::int64_t changes) { return timers.settled(changes); });
}
BENCHMARK(callbacks)->Name("stage_change/asio_callbacks");

asio::awaitable<void> sleeper(Counters& counters) {
  ++counters.entered;
  asio::steady_timer timer{co_await asio::this_coro::executor, 1h};
  co_await timer.async_wait(asio::as_tuple(asio::use_awaitable));
  ++counters.exited;
}

void awaitables(benchmark::State& state) {
  // A signal must outlive what it cancels, so two stages have a set each.
  std::array<std::array<asio::cancellation_signal, 4>, 2> signals;
  Counters counters;
  asio::io_context context{1};
  const auto spawn = [&](asio::awaitable<void> task, asio::cancellation_signal& signal) {
    asio::co_spawn(context, std::move(task),
                   asio::bind_cancellation_slot(signal.slot(), [](const std::exception_ptr&) {}));
  };
  const auto stage = [&](std::array<asio::cancellation_signal, 4>& own) -> asio::awaitable<void> {
    for (std::size_t i = 1; i < own.size(); ++i) spawn(sleeper(counters), own.at(i));
    co_await sleeper(counters);
  };
  std::size_t current = 0;
  spawn(stage(signals[0]), signals[0][0]);
  measure_changes(
      state, context,
      [&] {
        for (auto& signal : signals.at(current)) signal.emit(asio::cancellation_type::terminal);
        current = 1 - current;
        spawn(stage(signals.at(current)), signals.at(current)[0]);
      },
      [&](std::int64_t changes) {
        return counters.exited == 4 * changes && counters.entered == 4 * (changes + 1);
      });
}
BENCHMARK(awaitables)->Name("stage_change/asio_awaitables");

template <int index>
struct Stage;

struct Scene : sc::state_machine<Scene, Stage<0>> {
  explicit Scene(Timers& shared) : timers(shared) {}
  Timers& timers;
};

template <int index>
struct Stage : sc::state<Stage<index>, Scene> {
  using reactions = sc::transition<NextStage, Stage<(index + 1) % 3>>;

  explicit Stage(typename Stage::my_context context) : Stage::my_base(context) {
    this->outermost_context().timers.start();
  }
  ~Stage() override { this->outermost_context().timers.cancel(); }
};

void statechart(benchmark::State& state) {
  asio::io_context context{1};
  Timers timers{context};
  Scene scene{timers};
  scene.initiate();
  measure_changes(
      state, context, [&] { scene.process_event(NextStage{}); },
      [&](std::int64_t changes) { return timers.settled(changes); });
  scene.terminate();
}
BENCHMARK(statechart)->Name("stage_change/statechart");

}  // namespace
}  // namespace bench

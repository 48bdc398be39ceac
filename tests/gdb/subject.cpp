// The program that gdb looks at. It stops in `look_here`, and the test prints the locals of `main`.

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

#include <sceneflow/sceneflow.hpp>

using namespace std::chrono_literals;
using namespace sceneflow;

namespace game {

struct Game {
  Handle timer;
  Handle done;
  Handle failed;
  Handle ended;
};

struct Hit {
  static constexpr auto event_name = "player.hit";
  int damage;
};

struct Died {
  static constexpr auto event_name = "player.died";
};

struct Large {
  double a, b, c, d, e;
};

struct UpdateScore : Command<Game> {
  Task run() override {
    listen<Hit>([] {});
    co_await any(wait(1s), next("bonus"));
    co_return success();
  }
};

struct Finish : Command<Game> {
  explicit Finish(Outcome given) : outcome(std::move(given)) {}
  void on_start() override { finish(outcome); }
  Outcome outcome;
};

struct Play : Command<Game> {
  Task run() override {
    Game& game = controller();
    game.timer = spawn<UpdateScore>();
    game.done = spawn<Finish>(success(7));
    game.failed = spawn<Finish>(fault("no disk"));
    game.failed.on_fault([] {});
    game.ended = spawn<UpdateScore>();
    game.ended.terminate();
    co_await next<Died>();
    co_return success();
  }
};

Task watch(Context<Game>& self) { co_return co_await self.controller().timer; }

Flow<Game> make_flow() {
  FlowBuilder<Game> dialog;
  dialog.state("asking", named("Watch", watch));

  FlowBuilder<Game> flow;
  auto level = flow.state("level");
  level.state<Play>("play").on("pause").push("paused").on("quit").to("over");
  level.state<RunFlow<Game>>("paused", dialog.build().value()).on("pause").pop();
  flow.state("over").final();
  return flow.build().value();
}

}  // namespace game

extern "C" [[gnu::noinline]] void look_here() { asm volatile(""); }

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-*, performance-*): gdb reads these
int main() {
  using game::Game;
  const Event named_event{"pause"};
  const Event long_event{"a.name.that.is.too.long.to.lie.inside.the.event"};
  const Event odd_event{"two\nlines\x1b", std::string{"a \"text\""}};
  const Event typed_event = game::Hit{25};
  const Event empty_event = game::Died{};
  Event moved_event{"gone", 1};
  const Event taken_event = std::move(moved_event);

  const Outcome plain = success();
  const Outcome large = success(game::Large{1, 2, 3, 4, 5});
  const Outcome foreign = fault(std::make_error_code(std::errc::invalid_argument), "bad");
  Outcome moved_fault = fault(Errc::timed_out, "a reason that lies on the heap");
  const Outcome late = std::move(moved_fault);

  const Result<int> number{7};
  const Result<void> nothing;
  const Result<int> broken{Result<void>{{
      {Problem::Severity::error, "no such state", "a.yaml", 3, 5, ""},
      {Problem::Severity::warning, "unreachable", "", 0, 0, ""},
  }}};

  const Flow<Game> flow = game::make_flow();
  Loop loop;
  Game game;
  Game other;
  StateMachine<Game> moved_machine{loop, flow, game};
  const StateMachine<Game> machine = std::move(moved_machine);
  machine.start();
  machine.send("pause");
  const StateMachine<Game> unstarted{loop, flow, other};
  const StateMachine<Game> finished{loop, flow, other};
  finished.start();
  finished.send("quit");
  const MachineRef reference = finished;
  const Handle no_handle;

  alignas(std::max_align_t) std::array<unsigned char, 256> garbage{};
  garbage.fill(0xab);

  look_here();
  return 0;
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-*, performance-*)

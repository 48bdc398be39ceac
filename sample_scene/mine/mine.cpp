// A scene with no flow table. Each stage names the next with `apply_state`, and `execute` adds a
// command to the stage that is running.

#include "mine.hpp"

namespace mine {
namespace {

using namespace std::chrono_literals;
using sceneflow::Command, sceneflow::Duration, sceneflow::Task, sceneflow::success;

// [stages]
struct Dig : Command<Mine> {
  explicit Dig(Duration length) : shift(length) {}

  Task run() override {
    every(1s, [this] { controller().add_gold(1); });
    co_await wait(shift);
    machine().apply_state<Ascend>();  // ends this stage, and all that was executed in it
    co_return success();
  }

  Duration shift;
};
// [/stages]

struct WorkVein : Command<Mine> {
  void on_start() override {
    every(1s, [this] { controller().add_gold(10); });
  }
};

}  // namespace

void Mine::add_gold(int amount) {
  gold_ += amount;
  gold_changed(gold_);
}

Task Descend::run() {
  co_await wait(1s);
  machine().apply_state<Dig>(4800ms);
  co_return success();
}

Task Ascend::run() {
  co_await wait(1s);
  machine().stop();
  co_return success();
}

Task Blast::run() {
  co_await wait(1s);
  machine().execute<WorkVein>();  // belongs to the stage; with `spawn` it would end with the blast
  co_return success();
}

}  // namespace mine

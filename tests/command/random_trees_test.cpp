#include <deque>

#include <rapidcheck.h>

#include "support/stage.hpp"

namespace random_trees_test {
namespace {

using namespace stage;

/// What became of one command.
struct Life {
  Life* parent = nullptr;
  std::vector<Life*> children;
  int stops = 0;
  bool destroyed = false;
};

struct World {
  explicit World(std::uint64_t seed) : random(seed) {}

  void expect(bool holds, const char* rule) {
    if (!holds) broken.emplace_back(rule);
  }

  Random random;
  std::deque<Life> lives;
  std::vector<Handle> handles;
  std::vector<Completion<>> completions;
  std::vector<std::string> broken;
  std::unique_ptr<StateMachine<World>> machine;
};

/// Does random things, to itself and to others.
class Wild : public Command<World> {
 public:
  explicit Wild(Life* parent) : parent_(parent) {}
  ~Wild() override {
    if (life_ != nullptr) life_->destroyed = true;
  }

 private:
  void on_start() override {
    life_ = &controller().lives.emplace_back(Life{parent_, {}});
    if (parent_ != nullptr) parent_->children.push_back(life_);
  }

  void on_stop(RunStatus status) override {
    World& world = controller();
    world.expect(status != RunStatus::running, "a command stops with a final status");
    ++life_->stops;
    for (const Life* child : life_->children) {
      world.expect(child->stops == 1, "children stop first");
    }
    if (world.random() % 8 == 0) terminate_someone();
  }

  void resumed() { controller().expect(life_->stops == 0, "nothing resumes after the end"); }

  void terminate_someone() {
    World& world = controller();
    if (!world.handles.empty()) {
      Handle{world.handles[world.random() % world.handles.size()]}.terminate();
    }
  }

  Handle child() {
    World& world = controller();
    if (world.lives.size() > 60) return {};
    Handle handle = spawn<Wild>(life_);
    if (world.random() % 2 == 0) world.handles.push_back(handle);
    return handle;
  }

  Duration moment() { return 10ms * controller().random.between(0, 3); }

  Async<> suspend(int how) {
    if (how == 0) {
      co_await wait(moment());
    } else if (how == 1) {
      co_await next<Ping>();
    } else if (how == 2) {
      co_await child();
    } else if (how == 3) {
      const Handle first = child();
      co_await all(first, child(), wait(moment()));
    } else if (how == 4) {
      const Duration limit = moment();
      co_await with_timeout(limit, any(child(), next<Ping>()));
    } else {
      const auto done = completion();
      controller().completions.push_back(done);
      co_await done;
    }
    resumed();
  }

  Task run() override {
    World& world = controller();
    for (int steps = world.random.between(1, 8); steps > 0; --steps) {
      const int choice = world.random.between(0, 15);
      if (choice < 6) co_await suspend(choice);
      if (choice >= 6 && choice < 11) child();
      if (choice == 11) every(10ms, [this] { resumed(); });
      if (choice == 12) child().on_fault([this] { resumed(); });
      if (choice == 13) terminate_someone();
      if (choice == 14 && steps == 1) finish(success());
      if (choice == 15 && world.random() % 16 == 0) world.machine.reset();
    }
    co_return world.random() % 8 == 0 ? fault("bad luck") : success();
  }

  Life* parent_;
  Life* life_ = nullptr;
};

void disturb(World& world, Loop& loop, PauseToken& pause) {
  const int choice = world.random.between(0, 9);
  if (choice < 3) loop.advance(10ms);
  if (choice == 3) world.machine->send(Ping{});
  if (choice == 4) world.machine->apply_state<Wild>(nullptr);
  if (choice == 5) world.handles.push_back(world.machine->execute<Wild>(nullptr));
  if (choice == 6 && !world.completions.empty()) world.completions.back()();
  if (choice == 7 && !world.handles.empty()) Handle{world.handles.back()}.terminate();
  if (choice == 8 && !world.handles.empty()) {
    const Handle last = std::move(world.handles.back());
    world.handles.pop_back();
  }
  if (choice == 9) pause = world.machine->paused() ? PauseToken{} : world.machine->pause();
}

TEST(RandomTrees, EachCommandStopsOnceChildrenFirstAndNothingResumesAfterwards) {
  std::size_t commands = 0;
  const auto property = [&](std::uint64_t seed) {
    World world{seed};
    {
      Loop loop;
      PauseToken pause;
      world.machine = std::make_unique<StateMachine<World>>(loop, world);
      for (int steps = world.random.between(1, 40); steps > 0 && world.machine; --steps) {
        disturb(world, loop, pause);
      }
      world.machine.reset();
      loop.advance(1s, 100ms);
    }
    for (const Life& life : world.lives) RC_ASSERT(life.stops == 1 && life.destroyed);
    RC_ASSERT(world.broken == std::vector<std::string>{});
    commands += world.lives.size();
  };
  rc::detail::TestParams parameters;
  parameters.seed = 20;
  parameters.maxSuccess = 600;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
  EXPECT_GT(commands, 10'000U);
}

}  // namespace
}  // namespace random_trees_test

#include "simulation/actor.hpp"

#include <optional>
#include <stdexcept>

#include <sceneflow/scripts.hpp>

#include "simulation/world.hpp"

namespace simulation {

using sceneflow::Async;
using sceneflow::Handle;
using sceneflow::Outcome;
using sceneflow::RunStatus;
using sceneflow::Task;

namespace {

constexpr int deepest_part = 3;

/// Visits a place when it is destroyed.
struct Local {
  explicit Local(World& home) : world(home) {}
  ~Local() { world.visit(Place::local_destructor); }
  World& world;
};

struct Resource : Drawn {
  explicit Resource(World& home) : world(home) {
    world.visit_or_throw(Place::resource_constructor);
    ++world.resources;
  }
  ~Resource() override {
    --world.resources;
    world.visit(Place::resource_destructor);
  }
  void draw() override { world.visit(Place::each_function); }
  World& world;
};

/// Succeeds at once, if it is started at all.
struct Probe final : sceneflow::Command<World> {
  void on_start() override { finish(sceneflow::success()); }
};

/// Counts how a wait for work ends.
struct WorkCount {
  WorkCount(Coverage& counts, Work of_kind) : coverage(counts), kind(of_kind) {}
  ~WorkCount() {
    auto& counts = is_answered ? coverage.work_answered : coverage.work_cut_short;
    ++counts[static_cast<std::size_t>(kind)];
  }
  Coverage& coverage;
  Work kind;
  bool is_answered = false;
};

Part below(Part part) {
  return {part.level, part.depth + 1, part.join, false, part.may_be_of_root};
}

/// Counts a modal that may keep a whole flow from its events.
struct Interruption {
  Interruption(World& home, const Part& part) : world(home), counts(part.may_be_of_root) {
    if (counts) ++world.interruptions;
  }
  ~Interruption() {
    if (!counts) return;
    --world.interruptions;
    world.audit.interrupted(false);
  }
  World& world;
  bool counts;
};

}  // namespace

Actor::Actor(const Part& part) : world_(World::current()), part_(part) {
  world_.visit(Place::constructor);
  if (world_.is_unlucky()) {
    if (part.is_branch) world_.audit.branch_failed(part.join);
    world_.throw_fault("a constructor", part.join);
  }
  id_ = world_.audit.constructed(part.level != Level::provided);
}

Actor::~Actor() {
  world_.audit.destroyed(id_);
  world_.visit(Place::destructor);
}

void Actor::hook(Place place) {
  world_.audit.runs(id_);
  world_.visit(place);
  if (world_.one_in(12)) do_something(part_);
  if (world_.one_in(24)) end_itself();
  if (world_.is_unlucky()) world_.throw_fault("a hook or a callback", part_.join);
}

void Actor::on_start() {
  world_.audit.started(id_);
  world_.actors.push_back(this);
  if (world_.one_in(3)) add_callback();
  if (world_.one_in(4)) static_cast<void>(cause().take<std::string>());
  hook(Place::on_start);
}

void Actor::on_pause() { hook(Place::on_pause); }
void Actor::on_resume(const sceneflow::Cause& /*cause*/) { hook(Place::on_resume); }

void Actor::on_stop(RunStatus status) {
  world_.audit.stopped(id_);
  std::erase(world_.actors, this);
  world_.visit(Place::on_stop);
  if (world_.one_in(12)) do_something(part_);
  const bool throws = world_.is_unlucky();
  const bool fails = status == RunStatus::faulted || (throws && status == RunStatus::succeeded);
  if (part_.is_branch && fails) world_.audit.branch_failed(part_.join);
  if (throws) world_.throw_fault("on_stop", part_.join);
}

std::string Actor::on_save() const {
  world_.audit.runs(id_);
  world_.visit_or_throw(Place::on_save);
  return world_.one_in(2) ? "saved" : "";
}

void Actor::call_back() {
  World& world = world_;
  const Audit::Id id = id_;
  world.one_in(2) ? end_itself() : use_own_machine();
  // This object lasts until the next frame, unless its memory was the game's and has been returned.
  if (world.loop || !world.lends_memory) {
    world.audit.require(id_ == id, "a command lost its memory under its callback");
  }
  world.visit(Place::engine_callback);
}

/// What is spawned by a command that has ended never starts.
bool Actor::is_ending() {
  const World::Calm calm{world_};
  return spawn<Probe>().status() != RunStatus::succeeded || world_.audit.has_stopped(id_);
}

Outcome Actor::draw_outcome(const Part& part) {
  if (!world_.one_in(4)) {
    return world_.one_in(2) ? sceneflow::success()
                            : sceneflow::success("a value that is not kept inline");
  }
  if (is_ending()) return sceneflow::fault("too late to count");
  return sceneflow::fault(world_.audit.new_fault("an outcome", part.join));
}

void Actor::end_itself() { finish(draw_outcome(part_)); }

Task Actor::run() { return world_.one_in(8) ? Task{} : perform(part_); }

/// The body of a command, and also of a helper.
Task Actor::perform(Part part) {
  world_.audit.runs(id_);
  const Local local{world_};
  const bool is_helper_branch = part.is_branch && part.depth > part_.depth;
  try {
    for (int left = world_.random.between(0, 4); left > 0; --left) {
      world_.visit(Place::body);
      if (world_.one_in(2)) do_something(part);
      if (world_.is_unlucky()) world_.throw_fault("a body", part.join);
      co_await wait_for_something(part);
    }
  } catch (const std::runtime_error&) {
    if (is_helper_branch) world_.audit.branch_failed(part.join);
    throw;
  }
  Outcome outcome = draw_outcome(part);
  if (is_helper_branch && !outcome.ok()) world_.audit.branch_failed(part.join);
  co_return outcome;
}

Task Actor::hear() {
  const sceneflow::Event event = co_await next(world_.pick(event_names));
  world_.audit.runs(id_);
  world_.note_delivered(event);
  co_return sceneflow::success();
}

Async<> Actor::wait_for_something(Part part) {
  const int kind =
      world_.random.between(0, part.depth < deepest_part && world_.may_grow() ? 17 : 8);
  if (kind == 0) {
    co_await (world_.one_in(4) ? until_stopped() : next_frame());
    world_.audit.runs(id_);
  } else if (kind <= 2) {
    const sceneflow::Duration delay = world_.some_time();
    co_await (kind == 1 ? wait(delay) : wait(delay, sceneflow::unscaled));
    world_.audit.runs(id_);
  } else if (kind == 3) {
    const auto holds = [this, part] {
      world_.audit.runs(id_);
      world_.visit(Place::predicate);
      if (world_.is_unlucky()) world_.throw_fault("a predicate", part.join);
      return world_.one_in(4);
    };
    co_await until(holds);
  } else if (kind == 4) {
    co_await hear();
  } else if (kind <= 8) {
    co_await wait_for_work();
  } else if (kind == 9) {
    const bool is_known = !world_.handles.empty() && world_.one_in(3);
    const Handle handle = is_known ? world_.pick(world_.handles) : spawn_something(below(part));
    const Outcome outcome = co_await handle;
    world_.audit.runs(id_);
    world_.audit.observed(outcome.reason());
  } else if (kind == 10) {
    const Outcome outcome = co_await perform(below(part));
    world_.audit.observed(outcome.reason());
  } else if (kind <= 13) {
    co_await wait_for_branches(part);
  } else if (kind <= 16) {
    Task asking =
        kind == 14 ? with_timeout(world_.some_time(), ask(below(part))) : ask(below(part));
    const Outcome outcome = co_await asking;
    world_.audit.runs(id_);
    world_.audit.observed(outcome.reason());
  } else {
    co_await play_script(part);
  }
}

Task Actor::ask(Part part) {
  const Interruption interruption{world_, part};
  const bool runs_flow =
      part.level <= Level::deeper && part.join == Audit::none && world_.one_in(6);
  Task dialog = runs_flow
                    ? sceneflow::modal<sceneflow::RunFlow<World>>(*this, world_.spawned_flow())
                    : sceneflow::modal<Actor>(*this, part);
  co_return co_await dialog;
}

/// A step's name is new each time, so that a restore passes over none.
Async<> Actor::play_script(Part part) {
  if (part.depth > part_.depth) co_return;  // a helper may be in a race, which may hold no step
  const auto move = [this](double /*share*/) { hook(Place::tween_function); };
  const auto body = [&] { return sceneflow::tween(*this, world_.some_time(), move); };
  const std::string name = std::to_string(world_.random());
  co_await sceneflow::step(*this, name, body);
  world_.audit.runs(id_);
}

Async<> Actor::wait_for_work() {
  const auto kind = static_cast<Work>(world_.random() % work_count);
  if (kind == Work::socket && !world_.loop) co_return;
  WorkCount count{world_.coverage, kind};
  if (kind == Work::offload) {
    // It reads a member, which has to outlast it.
    const auto work = [this] {
      if (world_.one_in(6)) world_.throw_fault(Audit::from_offload, part_.join);
      return id_;
    };
    co_await offload(ManualExecutor{&world_}, work);
  } else if (kind == Work::completion) {
    const auto done = completion<int>();
    world_.answers.emplace_back([done] { done(1); });
    co_await done;
  } else if (kind == Work::signal) {
    co_await next(*world_.signal);
  } else {
    const auto sockets = sockets_.emplace_back(std::make_shared<SocketPair>(*world_.loop));
    world_.answers.emplace_back([weak = std::weak_ptr{sockets}, closes = world_.one_in(4)] {
      if (const auto alive = weak.lock()) closes ? alive->close() : alive->write();
    });
    co_await sockets->read();
  }
  world_.audit.runs(id_);
  count.is_answered = true;
}

Async<> Actor::wait_for_branches(Part part) {
  const int kind = world_.random.between(0, 5);
  Part branch = below(part);
  if (kind <= 1) {
    branch.join = world_.audit.new_join(part.join);
    branch.is_branch = true;
  }
  std::optional<Task> task;
  Handle handle;
  if (kind != 5) handle = spawn_something(branch);
  if (kind == 0) {
    task = all(handle, perform(branch));
  } else if (kind == 1) {
    const Handle second = spawn_something(branch);
    task = all(std::exchange(handle, {}), second, next_frame());
  } else if (kind == 4) {
    task = with_timeout(world_.some_time(), handle);
  } else if (kind == 5) {
    task = with_timeout(world_.some_time(), perform(branch));
  }
  std::string reason;
  if (task) {
    const Outcome outcome = co_await *task;
    reason = outcome.reason();
    if (kind <= 1 && outcome.code() == sceneflow::Errc::terminated) {
      world_.audit.branch_failed(branch.join);
    }
  } else {
    auto race = kind == 2 ? any(handle, perform(branch), hear())
                          : any(wait_for_work(), next("c"), std::exchange(handle, {}));
    const sceneflow::Winner winner = co_await race;
    reason = winner.outcome.reason();
  }
  world_.audit.runs(id_);
  world_.audit.observed(reason);
}

Handle Actor::spawn_something(Part part) {
  const bool runs_flow =
      part.level <= Level::deeper && part.join == Audit::none && world_.one_in(8);
  const bool is_on_its_own = runs_flow && world_.one_in(2);
  Handle handle = is_on_its_own
                      ? Handle{sceneflow::spawn_flow(*this, world_.spawned_flow(), world_)}
                  : runs_flow        ? spawn<sceneflow::RunFlow<World>>(world_.spawned_flow())
                  : world_.one_in(3) ? spawn<UpdatingActor>(part)
                                     : spawn<Actor>(part);
  if (!part.is_branch && world_.one_in(3)) world_.keep(handle);
  return handle;
}

void Actor::do_something(const Part& part) {
  if (!world_.may_grow()) return;
  const int kind = world_.random.between(0, 9);
  if (kind <= 2 && part.depth < deepest_part) {
    const Handle handle = spawn_something(below(part));
    if (kind == 1) handles_.push_back(handle);
    if (kind == 2) world_.watch(handle, id_);
  } else if (kind <= 3) {
    add_callback();
  } else if (kind <= 6) {
    use_own_machine();
  } else if (kind <= 8) {
    try {
      provide<Resource>(world_);
    } catch (const std::runtime_error& error) {
      world_.audit.observed(error.what());
    }
  } else if (part.level <= Level::deeper && world_.loop) {
    provide_machine();
  }
}

void Actor::provide_machine() {
  sceneflow::Loop& loop = *world_.loop;
  const sceneflow::MachineOptions options = world_.options();
  const int kind = world_.random.between(0, 2);
  if (kind == 0) {
    provide<Machine>(loop, world_.provided_flow(), world_, options).start();
  } else if (kind == 1) {
    provide<Machine>(loop, world_, options).apply_state<UpdatingActor>(Part{Level::provided});
  } else {
    auto owned = std::make_unique<Machine>(loop, world_.provided_flow(), world_, options);
    provide<std::unique_ptr<Machine>>(std::move(owned))->start();
  }
}

void Actor::add_callback() {
  const int kind = world_.random.between(0, 2);
  if (kind == 0) {
    listen<Ping>([this] { hook(Place::event_callback); });
  } else if (kind == 1) {
    every(world_.some_time() + std::chrono::milliseconds{40},
          [this] { hook(Place::period_callback); });
  } else {
    listen(*world_.signal, [this](int /*value*/) { hook(Place::signal_callback); });
  }
}

/// Its machine may be an inner flow or a provided one, which the world's deeds do not reach.
void Actor::use_own_machine() {
  const sceneflow::MachineRef own = machine();
  const int kind = world_.random.between(0, 14);
  if (kind == 0 && part_.level != Level::main) {
    own.stop();
  } else if (kind == 1) {
    own.freeze(world_.some_time());
  } else if (kind == 3) {
    sceneflow::send_up(*this, Ping{});
  } else if (kind == 4) {
    world_.draw(own);
  } else if (kind == 5 && part_.level != Level::provided) {
    world_.keep(
        own.execute<Actor>(Part{.level = Level::spawned, .depth = 2, .may_be_of_root = true}));
  } else {
    world_.send_to(own, part_.level, kind == 2);
  }
}

}  // namespace simulation

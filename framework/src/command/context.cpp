#include <sceneflow/detail/context_base.hpp>
#include <sceneflow/detail/end_watcher.hpp>
#include <sceneflow/detail/refuse.hpp>

#include "command/job.hpp"
#include "command/scope.hpp"

// A context may also be used from outside a step, through `Handle::get` or an engine's callback.
// So each call that runs or ends anything is a step.

namespace sceneflow::detail {

namespace {

SCENEFLOW_COLD Handle spawn_from_outside(Job& owner, const Recipe& recipe) {
  const Scheduler::Step step{owner.scheduler()};
  const Execution execution{owner.loop(), owner};  // the constructor may end the owner
  return spawn_command(owner, recipe);
}

}  // namespace

Handle spawn_command(Job& owner, const Recipe& recipe) {
  if (owner.ending()) return {};
  const Execution* current = owner.loop().execution;
  if (current == nullptr || &current->node() != &owner) return spawn_from_outside(owner, recipe);
  Job& job = Job::create(owner.host(), recipe);
  auto handle = Access::make<Handle>(job);
  if (owner.ending()) {
    job.terminate();
  } else {
    job.start(owner, Role::subcommand);
  }
  return handle;
}

void spawn_callback(Job& owner, Task task) {
  if (owner.ending()) return;
  const Scheduler::Step step{owner.scheduler()};
  Job::create(owner.host(), std::move(task)).start(owner, Role::callback);
}

void finish_job(Job& job, Outcome&& outcome) {
  if (job.ending()) return;
  const Scheduler::Step step{job.scheduler()};
  job.finish(std::move(outcome));
}

Host& host_of(Job& job) noexcept { return job.host(); }
LoopCore& loop_of(Job& job) noexcept { return job.loop(); }
Duration time_of(Job& job) noexcept { return job.scheduler().now(); }
Random& random_of(Job& job) noexcept { return job.scheduler().random; }
Delivery send_from(Job& job, const Event& event) { return job.host().send(event); }

Cause cause_of(Job& job) noexcept {
  Node* command = &job;
  while (command->parent() != nullptr && command->parent()->kind() == Node::Kind::job) {
    command = command->parent();
  }
  if (command->parent() == nullptr) return {};  // it has not started
  return Scope::around(*command).cause(static_cast<Job&>(*command));
}

void* provide_resource(Job& job, const ResourceType& type, FunctionRef<void(void*)> construct) {
  if (job.parent() == nullptr) refuse_unbound_context();
  return Scope::around(job).provide(type, construct);
}

void* find_resource(Job& job, const TypeId& type) noexcept {
  for (const Node* node = &job; node != nullptr; node = node->parent()) {
    if (node->kind() != Node::Kind::scope) continue;
    if (void* found = static_cast<const Scope*>(node)->find(type, [](void*) { return true; })) {
      return found;
    }
  }
  return nullptr;
}

void refuse_unbound_context() {
  refuse("a command used its context before it was started; move that code to on_start() or run()");
}

}  // namespace sceneflow::detail

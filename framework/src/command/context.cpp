#include <sceneflow/detail/context_base.hpp>
#include <sceneflow/detail/refuse.hpp>

#include "command/command_node.hpp"
#include "command/saved_texts.hpp"
#include "command/scope.hpp"

namespace sceneflow::detail {
namespace {

/// A context may be used by code that the engine did not start: an engine's callback, or a method
/// called through `Handle::get`. If that ends the command, the method still runs, and the engine
/// cannot see it return. So this message keeps the command's memory until the next frame.
class OutsideCall final : public Message {
 public:
  explicit OutsideCall(CommandNode& node) noexcept : node_(node) {
    node.pin();
    node.scheduler().add_in_flight();
  }

  void arrive() noexcept override {
    LoopCore& loop = node_.loop();
    // If the call has led to the end of the loop itself, that has no next frame.
    if (loop.closed_from_inside() && !loop.has_borrowed_memory() &&
        !std::exchange(strayed_, true)) {
      return LoopCore::deliver_in_any_frame(*this);
    }
    const TeardownLock lock{loop};
    CommandNode& node = node_;
    Scheduler& scheduler = node.scheduler();
    const Scheduler::Step step{scheduler};
    loop.pool.destroy(*this);
    node.unpin();
    scheduler.remove_in_flight();
  }

 private:
  CommandNode& node_;
  bool strayed_ = false;
};

void keep_until_next_frame(CommandNode& node) noexcept {
  if (node.ending() || node.parent() == nullptr || node.is_executing()) return;
  const auto post = [&] {
    node.scheduler().prepare_to_wait();
    node.loop().inbox()->post(node.loop().pool.make<OutsideCall>(node));
  };
  try_allocating(post);
}

/// `spawner` is the command whose own code asks. It is null for a callback, or for other code.
SCENEFLOW_INLINE Handle start_subcommand(CommandNode& owner, const Recipe& recipe,
                                         CommandNode* spawner) {
  SCENEFLOW_ASSERT(owner.is_executing(), "the owner cannot stop before this returns");
  CommandNode& node = CommandNode::create(owner.host(), recipe);
  auto handle = Access::make<Handle>(node);
  node.start_at_once(owner, Role::subcommand, spawner != nullptr ? ++spawner->spawned : 0);
  return handle;
}

SCENEFLOW_NOINLINE Handle spawn_indirectly(CommandNode& command, const Recipe& recipe) {
  keep_until_next_frame(command);
  CommandNode& owner = owner_for(command);
  if (owner.ending()) return {};
  const Scheduler::Step step{owner.scheduler()};
  const Execution execution{owner};
  owner.host().note_activity(Scheduler::StepKind::other);
  const bool is_own_code = execution.outer != nullptr && &execution.outer->node == &owner;
  return start_subcommand(owner, recipe, is_own_code ? &command : nullptr);
}

}  // namespace

CommandNode& owner_for(CommandNode& command) noexcept {
  const ExecutionLink* current = command.scheduler().execution;
  CommandNode* branch = nullptr;
  Node* node = current != nullptr ? &current->node : nullptr;
  for (; node != nullptr && node != &command; node = node->parent()) {
    if (!node->is_command() || !node->as_command().hidden()) return command;
    if (branch == nullptr && node->as_command().role() == Role::branch) {
      branch = &node->as_command();
    }
  }
  return branch != nullptr && node != nullptr ? *branch : command;
}

Handle spawn_command(CommandNode& command, const Recipe& recipe) {
  if (command.ending()) return {};
  const Scheduler& scheduler = command.scheduler();
  if (scheduler.execution == nullptr || &scheduler.execution->node != &command ||
      scheduler.loop.running_client != &scheduler) {
    return spawn_indirectly(command, recipe);
  }
  return start_subcommand(command, recipe, &command);
}

void spawn_callback(CommandNode& command, Task task) {
  if (command.ending()) return;
  CommandNode& owner = owner_for(command);
  if (owner.ending()) return;
  const Scheduler::Step step{owner.scheduler()};
  CommandNode::create(owner.host(), std::move(task)).start(owner, Role::callback);
}

void finish_command(CommandNode& node, Outcome&& outcome) noexcept {
  if (node.ending()) return;
  keep_until_next_frame(node);
  const Scheduler::Step step{node.scheduler()};
  node.finish(std::move(outcome));
}

Host& host_of(CommandNode& node) noexcept {
  keep_until_next_frame(node);
  return node.host();
}

LoopCore& loop_of(CommandNode& node) noexcept { return node.loop(); }
Duration time_of(CommandNode& node) noexcept { return node.scheduler().now(); }
Random& random_of(CommandNode& node) noexcept { return node.scheduler().random; }
Delivery send_from(CommandNode& node, const Event& event) { return host_of(node).send(event); }

Cause cause_of(CommandNode& node) noexcept {
  Node* top = &node;
  while (top->parent() != nullptr && top->parent()->is_command()) top = top->parent();
  if (top->parent() == nullptr) return {};  // it has not started
  const Scope& scope = Scope::around(*top);
  Cause cause = scope.cause(top->as_command());
  if (top != &node) Access::impl(cause).saved = SavedTexts::find(scope, node);
  return cause;
}

void* provide_resource(CommandNode& node, const ResourceType& type,
                       FunctionRef<void(void*)> construct) {
  if (node.parent() == nullptr) refuse_unbound_context();
  keep_until_next_frame(node);
  const Scheduler::Step step{node.scheduler()};
  const Pin pin{node};
  if (node.host().reports_commands) node.host().on_providing(node);
  Scope& scope = Scope::around(node);
  void* resource = scope.provide(type, construct);
  // Running code may provide to a state that has been left.
  if (scope.life() >= Life::stopped && !node.scheduler().drained()) {
    node.host().on_memory_kept(scope);
  }
  return resource;
}

void* find_resource(CommandNode& node, const TypeId& type) noexcept {
  for (const Node* at = &node; at != nullptr; at = at->parent()) {
    if (at->kind() != Node::Kind::scope) continue;
    if (void* found = static_cast<const Scope*>(at)->find(type, [](void*) { return true; })) {
      return found;
    }
  }
  return nullptr;
}

void refuse_unbound_context() {
  refuse("a command used its context before it was started; move that code to on_start() or run()");
}

}  // namespace sceneflow::detail

#include <sceneflow/handle.hpp>

#include "command/command_node.hpp"

namespace sceneflow {

using detail::CommandNode;
using detail::LoopCore;
using detail::Node;
using detail::Scheduler;
using detail::TeardownLock;

namespace {

/// The command whose code, or whose callback, is running. An action of another machine, which that
/// code has sent an event to, does not count as its code.
CommandNode* running_command(const LoopCore& loop) {
  const auto* scheduler = static_cast<const Scheduler*>(loop.running_client);
  Node* node = scheduler && scheduler->execution ? &scheduler->execution->node : nullptr;
  while (node != nullptr && (!node->is_command() || node->as_command().hidden())) {
    node = node->parent();
  }
  return node != nullptr ? &node->as_command() : nullptr;
}

SCENEFLOW_NOINLINE void remove_handle_under_lock(CommandNode& node) noexcept {
  const TeardownLock lock{node.loop()};
  node.remove_handle();
}

}  // namespace

Handle::Handle(CommandNode& node) noexcept : impl_(&node) { node.add_handle(); }

Handle::Handle(const Handle& other) noexcept : impl_(other.impl_) {
  if (impl_ == nullptr) return;
  const TeardownLock lock{impl_->loop()};
  impl_->add_handle();
}

void Handle::release() noexcept {
  if (impl_->loop().closed()) return remove_handle_under_lock(*impl_);
  impl_->remove_handle();
}

RunStatus Handle::status() const noexcept {
  if (impl_ == nullptr) return RunStatus::terminated;
  const TeardownLock lock{impl_->loop()};
  const RunStatus status = impl_->status();
  return status == RunStatus::running && impl_->ending() ? RunStatus::terminated : status;
}

void Handle::terminate() const {
  if (status() != RunStatus::running) return;
  CommandNode& node = *impl_;  // the clean-up may destroy this handle
  const Scheduler::Step step{node.scheduler()};
  node.terminate();
}

detail::CommandBase* Handle::command(const detail::TypeId& type) const noexcept {
  return status() == RunStatus::running && impl_->type()->id == type ? impl_->command() : nullptr;
}

Outcome Handle::observe() const {
  return status() == RunStatus::terminated ? detail::terminated_fault() : impl_->observe();
}

Outcome Handle::take_outcome() const {
  constexpr std::uint32_t temporary_and_awaiter = 2;
  const bool is_last = status() == RunStatus::succeeded && impl_->life() >= detail::Life::stopped &&
                       impl_->handle_count() == temporary_and_awaiter;
  if (!is_last) return observe();
  impl_->observe();
  return std::move(impl_->outcome());
}

bool Handle::suspend(CommandNode& node, std::coroutine_handle<> frame) const {
  if (!node.suspend(frame)) return true;
  if (status() != RunStatus::running) return false;
  if (&impl_->loop() != &node.loop()) {
    detail::misuse(node, "a command awaited a command of another loop");
  } else {
    node.wait_for(*impl_);
  }
  return true;
}

bool Handle::may_call_back() const {
  if (impl_ == nullptr) return false;
  const TeardownLock lock{impl_->loop()};
  const CommandNode* owner = running_command(impl_->loop());
  return owner == nullptr || !owner->ending();
}

void Handle::attach(Task watcher) const {
  if (CommandNode* owner = running_command(impl_->loop())) {
    return spawn_callback(*owner, std::move(watcher));
  }

  detail::Host& host = impl_->host();
  const Scheduler::Step step{host.scheduler};
  host.adopt_callback(std::move(watcher));
}

}  // namespace sceneflow

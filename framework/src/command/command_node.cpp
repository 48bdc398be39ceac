#include "command/command_node.hpp"

#include "command/async_result.hpp"
#include "command/frames.hpp"
#include "command/join.hpp"
#include "command/mistakes.hpp"
#include "command/updater.hpp"

// A command's life, from its start to the end of its record. Its waits are in command_waits.cpp.

namespace sceneflow::detail {
namespace {

const PromiseBase& promise_of(std::coroutine_handle<> frame) {
  return std::coroutine_handle<PromiseBase>::from_address(frame.address()).promise();
}

}  // namespace

CommandNode& CommandNode::create(Host& host, Task task) {
  Outcome outcome =
      Access::impl(task) ? success() : fault(Errc::misuse, "a Task was awaited twice, or is empty");
  LoopCore& loop = host.scheduler.loop;
  auto& node = *::new (loop.pool.take(sizeof(CommandNode)))
                   CommandNode(host, loop, nullptr, nullptr, sizeof(CommandNode));
  node.take_task(std::move(task));
  node.outcome_ = std::move(outcome);
  return node;
}

std::string_view CommandNode::name() const noexcept {
  if (name_ != nullptr) return name_;
  return hidden() ? std::string_view{} : type_->id.short_name();
}

void CommandNode::start(Node& parent, Role role, std::uint32_t position) noexcept {
  start_with_pauses(parent.pause_count(), parent, role, position);
}

void CommandNode::start_with_pauses(unsigned pauses, Node& parent, Role role,
                                    std::uint32_t position) noexcept {
  attach_to(parent, pauses);
  ends_quietly_ = watchers_.empty();
  begin(role, position, !hidden());
}

/// The part of `begin` for a command that has more to it than its `run()`, or less.
void CommandNode::start_in_full() noexcept {
  if (depth_ > scheduler().nesting_limit || !outcome_.ok()) return refuse_to_start();
  if (!hidden()) attempt([this] { start_command(); }, [this](Outcome&& f) { fail(std::move(f)); });
  if (outermost_ && !ending()) run_from(outermost_);
  if (paused()) begin_paused();
}

void CommandNode::start_command() {
  calls_on_stop_ = type_->stops;
  if (host().reports_commands && !host().on_command_starting(*this)) return;
  if (type_->starts && !ending()) command_->on_start();
  if (ending()) return;
  if (type_->updates) Updater::start(*this);
  if (type_->helpers > CommandType::updater) host().start_journal(*this);
  take_task(command_->run());
}

void CommandNode::replace_with(Task task) noexcept {
  SCENEFLOW_ASSERT(command_ != nullptr && !outermost_, "none of its code has run");
  take_task(std::move(task));
  calls_on_stop_ = false;
  name_ = nullptr;  // it may lie in the object
  std::exchange(command_, nullptr)->~CommandBase();
}

void CommandNode::replace_with_stub(Task task) noexcept {
  const char* const name = name_;  // only a lambda's lies in the object, and no stub is for one
  replace_with(std::move(task));
  name_ = name;
  is_stub_ = true;
}

void CommandNode::begin_paused() noexcept {
  call_hook([](CommandBase& command) { command.on_pause(); });
}

/// The command's object goes at once, so that none of its hooks is called.
void CommandNode::refuse_to_start() noexcept {
  Outcome reason = outcome_;
  const auto name_the_limit = [&] {
    reason = fault(Errc::limit, std::string{name()} + " is past the command nesting limit of " +
                                    std::to_string(scheduler().limits().command_nesting));
  };
  if (reason.ok() && !try_allocating(name_the_limit)) reason = out_of_memory_fault();
  name_ = nullptr;  // it may lie in the object
  if (CommandBase* command = std::exchange(command_, nullptr)) command->~CommandBase();
  fail(std::move(reason));
}

void CommandNode::resume() noexcept {
  SCENEFLOW_ASSERT(suspended_ && !suspended_.done(), "it has a coroutine that is suspended");
  const Execution execution{*this};
  run_from(suspended_);
}

void CommandNode::run_on() noexcept {
  while (std::exchange(continues_, false)) suspended_.resume();
}

void CommandNode::ring() noexcept {
  if (wait() != Wait::frame) {
    return wait() == Wait::condition ? ring_for_condition() : ring_for_deadline();
  }
  Scheduler& shared = scheduler();
  // It stays in the frame queue, until it ends or waits for anything else.
  shared.run_frame_step([&] {
    host().note_activity(Scheduler::StepKind::frame);
    const Execution execution{shared, *this};
    run_from(suspended_);
  });
}

inline void CommandNode::decide(Outcome&& outcome) noexcept {
  status_ = outcome.ok() ? RunStatus::succeeded : RunStatus::faulted;
  if (!outcome.ok() && role_ != Role::top) ends_quietly_ = false;
  outcome_ = std::move(outcome);
  custody_ = Custody::itself;
}

void CommandNode::finish(Outcome&& outcome) noexcept {
  if (ending()) return;
  decide(std::move(outcome));
  if (!stop_later_if_executing()) stop();
}

void CommandNode::terminate() noexcept {
  if (!ending() && !stop_later_if_executing()) stop();
}

void CommandNode::fail(Outcome&& fault) noexcept {
  SCENEFLOW_ASSERT(!fault.ok(), "only a fault fails a command");
  if (!ending()) return finish(std::move(fault));
  if (status_ == RunStatus::succeeded && life() < Life::stopped) return decide(std::move(fault));
  loop_.report_unobserved(fault);
}

void CommandNode::return_with(Outcome&& outcome) noexcept {
  if (!ending()) decide(std::move(outcome));
  if (life() > Life::stop_pending) return;
  if (SCENEFLOW_DETAIL_ASSERTS && !scheduler().drained()) warn_of_lent_locals(*this, outermost_);
  stop();
}

void CommandNode::stop() noexcept {
  if (life() < Life::stopped) [[likely]] {
    return stop_as(*this);
  }
  if (custody_ == Custody::owner) pass_fault_to_machine();
}

/// Its owner is ending without having observed its fault, but a handle still may.
void CommandNode::pass_fault_to_machine() noexcept {
  leave_parent();
  custody_ = Custody::machine;
  if (!parent()->scheduler().keep_unobserved(*this)) report_fault();
}

SCENEFLOW_INLINE void CommandNode::stop_waiting() noexcept {
  if (wait() == Wait::nothing) return;
  if (wait() != Wait::timer || !linked()) return give_up_wait();
  loop_.cancel(*this);
  clear_wait();
}

SCENEFLOW_INLINE void CommandNode::stop_children() noexcept {
  if (has_had_faulted_child_ && status_ == RunStatus::succeeded) fail_for_unobserved_fault();
  Node::stop_children();
}

/// A subcommand's fault that nobody has observed takes the place of its owner's success.
void CommandNode::fail_for_unobserved_fault() noexcept {
  for (const Node* child = youngest_child(); child != nullptr; child = child->older_sibling()) {
    if (child->life() >= Life::stopped) return decide(*claim_unobserved_fault(*this));
  }
}

SCENEFLOW_INLINE void CommandNode::clean_up() noexcept {
  if (!calls_on_stop_) return;
  attempt([this] { command_->on_stop(status_); },
          [this](Outcome fault) { fail_in_clean_up(std::move(fault)); });
}

/// The fault goes to the nearest node whose outcome can still become a fault.
void CommandNode::fail_in_clean_up(Outcome&& fault) noexcept {
  Node* node = this;
  while (node->is_command() && node->ending() &&
         node->as_command().status_ != RunStatus::succeeded &&
         node->as_command().status_ != RunStatus::faulted) {
    node = node->parent();
  }
  node->fail(std::move(fault));
}

SCENEFLOW_INLINE void CommandNode::announce_end() noexcept {
  if (!ends_quietly_ || host().reports_commands || !scheduler().drained()) [[unlikely]] {
    return announce_end_in_full();
  }
  leave_parent();
  if (!parent()->ending()) {
    parent()->on_child_ended(*this);
  } else if (status_ == RunStatus::faulted && custody_ == Custody::itself) {
    report_fault();
  }
}

void CommandNode::announce_end_in_full() noexcept {
  if (parent() == nullptr) {  // it was never started
    if (!watchers_.empty()) wake_watchers();
    if (!outcome_.ok()) loop_.report_unobserved(outcome_);
    return;
  }
  const bool is_unobserved = status_ == RunStatus::faulted && custody_ == Custody::itself;
  const bool stays = is_unobserved && role_ != Role::top && role_ != Role::branch;
  if (stays) {
    custody_ = Custody::owner;
    if (parent()->is_command()) parent()->as_command().has_had_faulted_child_ = true;
  } else {
    leave_parent();
  }
  if (host().reports_commands && (command_ != nullptr || is_stub_)) {
    host().on_command_stopped(*this);
  }
  if (!scheduler().drained()) host().on_memory_kept(*this);
  if (!watchers_.empty()) wake_watchers();
  if (stays) {
    if (handles_ == 0) escalate();
  } else if (!parent()->ending()) {
    parent()->on_child_ended(*this);
  } else if (is_unobserved && custody_ == Custody::itself) {
    report_fault();
  }
}

void CommandNode::wake_watchers() noexcept {
  while (Node* watcher = watchers_.front()) watcher->wake();
}

void CommandNode::on_child_ended(CommandNode& child) noexcept {
  if (child.role_ != Role::branch || child.status_ == RunStatus::terminated) return;
  if (wait() == Wait::branches) {
    awaited_join().on_branch_ended(child);
  } else if (child.status_ == RunStatus::faulted) {
    child.report_fault();
  }
}

/// Nobody can observe its fault any more, so that becomes the owner's.
void CommandNode::escalate() noexcept {
  if (custody_ == Custody::machine) return report_fault();
  if (custody_ != Custody::owner) return;
  Node& owner = *parent();
  if (owner.ending() && !owner.is_command()) return report_fault();
  const Scheduler::Step step{owner.scheduler()};
  owner.fail(Outcome{observe()});
}

const Outcome& CommandNode::observe() noexcept {
  if (custody_ == Custody::owner) leave_parent();
  if (custody_ == Custody::machine) unlink();
  custody_ = Custody::observer;
  return outcome_;
}

void CommandNode::report_fault() noexcept {
  const Outcome fault = observe();  // the handler may drop the last handle
  loop_.report_unobserved(fault);
}

std::optional<Outcome> CommandNode::claim_unobserved_fault(const Node& parent) noexcept {
  Node* oldest = nullptr;
  for (Node* child = parent.youngest_; child != nullptr; child = child->older_) {
    if (child->life_ >= Life::stopped) oldest = child;
  }
  if (oldest == nullptr) return std::nullopt;
  return oldest->as_command().observe();
}

void CommandNode::remove_last_handle() noexcept {
  if (status_ == RunStatus::faulted) escalate();
  if (--handles_ > 0 || life() != Life::disposed) return;
  LoopCore& loop = loop_;
  free_record();
  const TeardownLock lock{loop};
  loop.release();
}

SCENEFLOW_INLINE void CommandNode::dispose() noexcept {
  SCENEFLOW_ASSERT(life() == Life::stopped, "a node pins itself until it has stopped");
  if (outermost_) outermost_.destroy();
  if (CommandBase* command = std::exchange(command_, nullptr)) command->~CommandBase();
  Node* above = parent();
  if (handles_ == 0) [[likely]] {
    free_record();
  } else {
    move_on_to(Life::disposed);
    loop_.retain();  // the record may outlive the machine
  }
  if (above != nullptr) above->unpin();
}

inline void CommandNode::free_record() noexcept {
  SCENEFLOW_ASSERT(custody_ == Custody::itself || custody_ == Custody::observer,
                   "a fault is passed on before its record goes");
  Pool& pool = loop_.pool;
  const std::size_t size = size_;
  this->~CommandNode();
  pool.give(this, size);
}

void CommandNode::for_each_object(MemoryVisitor visit) const noexcept {
  visit(reinterpret_cast<const std::byte*>(this) + sizeof(CommandNode),
        size_ - sizeof(CommandNode));
  if (!outermost_) return;
  visit(outermost_.address(), frame_size(outermost_));
  // `suspended_` is out of date if it has returned, or if more of it than its stop is on the stack.
  SCENEFLOW_ASSERT(&scheduler().execution->node == this, "the command is being stopped");
  if (promise_of(outermost_).returned) return;
  for (const ExecutionLink* at = scheduler().execution->outer; at != nullptr; at = at->outer) {
    if (&at->node == this) return;
  }
  for (auto helper = suspended_; helper && helper != outermost_;) {
    visit(helper.address(), frame_size(helper));
    helper = promise_of(helper).slot->caller;
  }
}

void CommandNode::warm_up() const noexcept {
  prefetch(this, size_);
  prefetch(suspended_.address(), 64);
  prefetch(parent(), sizeof(Node));
  prefetch_host();
}

}  // namespace sceneflow::detail

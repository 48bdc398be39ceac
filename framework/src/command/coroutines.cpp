#include <sceneflow/detail/promise.hpp>
#include <sceneflow/detail/waits.hpp>

#include "command/command_node.hpp"
#include "command/frames.hpp"

namespace sceneflow::detail {

namespace {

SCENEFLOW_COLD void* allocate_heap_frame(std::size_t size) {
  return ::new (::operator new(sizeof(FrameHeader) + size)) FrameHeader{nullptr, size} + 1;
}

void* frame_in(void* block, LoopCore& loop, std::size_t size) noexcept {
  loop.retain();  // the game may keep a helper that it never awaits
  return ::new (block) FrameHeader{&loop, size} + 1;
}

SCENEFLOW_NOINLINE void* allocate_new_frame(LoopCore& loop, std::size_t size) {
  return frame_in(loop.pool.take(sizeof(FrameHeader) + size), loop, size);
}

/// The rare cases of `suspend_for`. Without them, that needs no stack frame.
SCENEFLOW_NOINLINE void suspend_in_full(CommandNode& node, std::coroutine_handle<> frame,
                                        AnyDuration delay, bool scaled) noexcept {
  if (!node.suspend(frame)) return;
  if (!delay.is_number()) return misuse(node, "wait() was given a NaN");
  node.wait_for(delay.value(), scaled);
}

}  // namespace

void* allocate_frame(CommandNode* node, std::size_t size) {
  if (node == nullptr) return allocate_heap_frame(size);
  LoopCore& loop = node->loop();
  void* block = loop.pool.take_if_free(sizeof(FrameHeader) + size);
  return block != nullptr ? frame_in(block, loop, size) : allocate_new_frame(loop, size);
}

void free_frame(void* frame, std::size_t size) noexcept {
  FrameHeader* header = static_cast<FrameHeader*>(frame) - 1;
  LoopCore* loop = header->loop;
  if (loop == nullptr) return ::operator delete(header);
  loop->pool.give(header, sizeof(FrameHeader) + size);
  loop->release();
}

void PromiseBase::unhandled_exception() noexcept {
  returned = true;
  if (slot != nullptr) {
    slot->exception = std::current_exception();
    return;
  }
  node->fail(fault_from(std::current_exception()));
  if (node->life() == Life::stop_pending) node->stop();
}

bool PromiseBase::call(std::coroutine_handle<> self, std::coroutine_handle<> caller) {
  if (!node->suspend(caller)) return true;
  self.resume();
  if (returned) return false;
  slot->caller = caller;
  return true;
}

void PromiseBase::end_command(Outcome&& outcome) noexcept {
  returned = true;
  node->return_with(std::move(outcome));
}

void PromiseBase::leave() noexcept {
  if (!returned) {
    misuse(*node, "a coroutine reached its end without co_return");
  } else if (slot->caller) {
    node->continue_with(slot->caller);
  }
}

void misuse(CommandNode& node, const char* reason) noexcept {
  Outcome outcome = out_of_memory_fault();
  try_allocating([&] { outcome = fault(Errc::misuse, reason); });
  finish_command(node, std::move(outcome));
}

void suspend_for(CommandNode& node, std::coroutine_handle<> frame, AnyDuration delay,
                 bool scaled) noexcept {
  if (node.wait() == Wait::frame || !delay.is_number()) [[unlikely]] {
    return suspend_in_full(node, frame, delay, scaled);
  }
  if (node.suspend(frame)) node.wait_for(delay.value(), scaled);
}

void suspend_for_frame(CommandNode& node, std::coroutine_handle<> frame) noexcept {
  node.suspend_for_frame(frame);
}

void ConditionAwaiter::await_suspend(std::coroutine_handle<> frame) {
  if (node_.suspend(frame)) node_.wait_for(*this);
}

}  // namespace sceneflow::detail

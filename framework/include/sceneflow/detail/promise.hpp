#pragma once

#include <coroutine>
#include <cstddef>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/detail/config.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow::detail {

/// A node of the command tree that runs code: a command, a callback or a branch of a race.
class CommandNode;
class ContextBase;

/// A coroutine's parameter, looked at for the loop whose pool should hold the frame.
struct FrameOwner {
  FrameOwner() noexcept = default;

  template <class T>
  FrameOwner([[maybe_unused]] T& parameter) noexcept {
    if constexpr (std::is_same_v<T, CommandNode>) {
      node = &parameter;
    } else if constexpr (std::is_convertible_v<T*, const ContextBase*>) {
      node = Access::impl(static_cast<const std::conditional_t<true, ContextBase, T>&>(parameter))
                 .node;
    }
  }

  template <class T>
    requires(!std::is_reference_v<T>)
  FrameOwner(T&& /*parameter*/) noexcept {}  // NOLINT(bugprone-forwarding-reference-overload)

  CommandNode* node = nullptr;
};

/// Without a node the frame comes from the heap.
SCENEFLOW_API void* allocate_frame(CommandNode* node, std::size_t size);
SCENEFLOW_API void free_frame(void* frame, std::size_t size) noexcept;

/// Where a helper coroutine leaves its result for the one that awaits it.
struct SlotBase {
  std::coroutine_handle<> caller;  // set only once the helper has suspended
  std::exception_ptr exception;
};

template <class T>
struct Slot : SlotBase {
  std::optional<T> value;
};

template <>
struct Slot<void> : SlotBase {};

class SCENEFLOW_API PromiseBase {
 public:
  // Not a template, for which GCC would warn of a mismatched delete.
  static void* operator new(std::size_t size, FrameOwner a = {}, FrameOwner b = {},
                            FrameOwner c = {}, FrameOwner d = {}, FrameOwner e = {},
                            FrameOwner f = {}, FrameOwner g = {}, FrameOwner h = {}) {
    const auto either = [](CommandNode* left, CommandNode* right) {
      return left != nullptr ? left : right;
    };
    return allocate_frame(either(either(either(a.node, b.node), either(c.node, d.node)),
                                 either(either(e.node, f.node), either(g.node, h.node))),
                          size);
  }
  static void operator delete(void* frame, std::size_t size) noexcept { free_frame(frame, size); }

  [[nodiscard]] std::suspend_always initial_suspend() const noexcept { return {}; }

  [[nodiscard]] std::suspend_always final_suspend() noexcept {
    if (slot != nullptr || !returned) leave();
    return {};
  }

  void unhandled_exception() noexcept;

  template <class A>
  auto await_transform(A&& awaitable) {
    if constexpr (requires { Access::awaiter(std::forward<A>(awaitable), *node); }) {
      return Access::awaiter(std::forward<A>(awaitable), *node);
    } else {
      static_assert(sizeof(A) == 0,
                    "sceneflow: a command cannot await this, since it could not be terminated "
                    "safely. Use spawn<S>() for a command, completion<T>() for a callback, or "
                    "use_command for Asio");
      return std::suspend_never{};
    }
  }

  /// Runs this helper for `caller`, and tells whether the caller has to suspend. Control never
  /// moves by symmetric transfer, which needs a tail call that not every build makes.
  bool call(std::coroutine_handle<> self, std::coroutine_handle<> caller);

  CommandNode* node = nullptr;
  SlotBase* slot = nullptr;  // null in a command's outermost coroutine
  bool returned = false;

 protected:
  /// Ends the command now, while the coroutine's locals are still alive.
  void end_command(Outcome&& outcome) noexcept;

 private:
  void leave() noexcept;
};

template <class T>
class Returning : public PromiseBase {
 public:
  template <class U = T>
    requires std::is_convertible_v<U, T>
  void return_value(U&& value) {
    if constexpr (std::is_same_v<T, Outcome>) {
      if (slot == nullptr) {
        if constexpr (std::is_same_v<U, Outcome>) {
          return end_command(std::forward<U>(value));
        } else {
          return end_command(Outcome(std::forward<U>(value)));
        }
      }
    }
    static_cast<Slot<T>*>(slot)->value.emplace(std::forward<U>(value));
    returned = true;
  }
};

template <>
class Returning<void> : public PromiseBase {
 public:
  void return_void() noexcept { returned = true; }
};

/// Ends the command with an `Errc::misuse` fault at its next suspension.
SCENEFLOW_API void misuse(CommandNode& node, const char* reason) noexcept;

}  // namespace sceneflow::detail

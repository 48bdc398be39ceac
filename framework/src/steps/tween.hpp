#pragma once

#include "command/command_node.hpp"

namespace sceneflow::detail {

/// Calls a tween's function in each frame, while its parent waits for the tween's deadline.
class Tweener final : public Node {
 public:
  Tweener(CommandNode& waiting, Duration length, FunctionRef<void(double)> move) noexcept;

  /// Tells the function how far the tween has come.
  void call() noexcept;

 private:
  SCENEFLOW_INLINE void call(Scheduler& shared) noexcept;

  void ring() noexcept override;
  void dispose() noexcept override { dispose_of(*this); }

  Duration length_;
  FunctionRef<void(double)> move_;
};

}  // namespace sceneflow::detail

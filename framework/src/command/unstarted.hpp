#pragma once

#include <utility>

#include <sceneflow/handle.hpp>

#include "command/command_node.hpp"

namespace sceneflow::detail {

/// Does nothing to a command that has started.
inline void terminate_if_unstarted(const Handle& command) {
  if (command.status() == RunStatus::running && Access::impl(command)->parent() == nullptr) {
    command.terminate();
  }
}

/// A command that has been constructed for a later start. If that never comes, it is terminated.
class Unstarted {
 public:
  Unstarted() noexcept = default;
  explicit Unstarted(CommandNode& made) noexcept : handle(Access::make<Handle>(made)) {}
  Unstarted(Unstarted&&) noexcept = default;
  ~Unstarted() { terminate_if_unstarted(handle); }

  Handle handle;
};

}  // namespace sceneflow::detail

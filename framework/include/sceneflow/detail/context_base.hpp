#pragma once

#include <cstddef>
#include <string_view>

#include <sceneflow/async.hpp>
#include <sceneflow/cause.hpp>
#include <sceneflow/detail/command_type.hpp>
#include <sceneflow/detail/function_ref.hpp>
#include <sceneflow/detail/held_machines.hpp>
#include <sceneflow/duration.hpp>
#include <sceneflow/handle.hpp>
#include <sceneflow/random.hpp>

// The untyped calls behind `Context<C>`.

namespace sceneflow::detail {

class Host;
class LoopCore;

/// A command that is about to be constructed.
struct Recipe {
  const CommandType& type;
  FunctionRef<Constructed(void* place)> construct;
  const char* (*name)(const CommandBase&) = nullptr;  // by default, the type's name
};

SCENEFLOW_API Handle spawn_command(CommandNode& command, const Recipe& recipe);

/// Starts a subcommand that observers and traces do not show.
SCENEFLOW_API void spawn_callback(CommandNode& command, Task task);

SCENEFLOW_API void finish_command(CommandNode& node, Outcome&& outcome) noexcept;
SCENEFLOW_API Host& host_of(CommandNode& node) noexcept;
SCENEFLOW_API LoopCore& loop_of(CommandNode& node) noexcept;
SCENEFLOW_API Duration time_of(CommandNode& node) noexcept;
SCENEFLOW_API Random& random_of(CommandNode& node) noexcept;
SCENEFLOW_API Cause cause_of(CommandNode& node) noexcept;
SCENEFLOW_API Delivery send_from(CommandNode& node, const Event& event);

/// What a state owns on behalf of its commands.
struct ResourceType {
  TypeId id;
  std::size_t alignment;
  void (*destroy)(void*) noexcept;
  ForEachMachine for_each_machine;
  const RoleCast* roles;
};

template <class T>
inline constexpr ResourceType resource_type{
    type_id<T>, alignof(T), [](void* object) noexcept { static_cast<T*>(object)->~T(); },
    machine_finder<T>(), roles_of<T>()};

SCENEFLOW_API void* provide_resource(CommandNode& node, const ResourceType& type,
                                     FunctionRef<void(void* place)> construct);
SCENEFLOW_API void* find_resource(CommandNode& node, const TypeId& type) noexcept;

[[noreturn]] SCENEFLOW_API void refuse_unbound_context();

class ContextBase {
 public:
  ContextBase(const ContextBase&) = delete;
  ContextBase& operator=(const ContextBase&) = delete;

 protected:
  ContextBase() = default;
  ~ContextBase() = default;

 private:
  friend struct Access;

  struct Binding {
    CommandNode* node = nullptr;
    void* controller = nullptr;
  };
  Binding impl_;
};

inline CommandNode& command_node_of(const ContextBase& context) {
  CommandNode* node = Access::impl(context).node;
  if (node == nullptr) refuse_unbound_context();
  return *node;
}

}  // namespace sceneflow::detail

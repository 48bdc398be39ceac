#pragma once

#include <cstddef>

#include <sceneflow/detail/roles.hpp>
#include <sceneflow/detail/type_id.hpp>

namespace sceneflow::detail {

class CommandBase;

/// What the engine knows of a command class. `id.size` is the size of its objects.
struct CommandType {
  TypeId id;
  std::size_t alignment;
  bool starts;        // it overrides on_start
  bool updates;       // it overrides on_update
  bool stops;         // it overrides on_stop
  bool hears_pauses;  // it overrides on_pause or on_resume
  const RoleCast* roles;
};

}  // namespace sceneflow::detail

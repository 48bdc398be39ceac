#pragma once

#include <cstddef>

#include <sceneflow/detail/roles.hpp>
#include <sceneflow/detail/type_id.hpp>

namespace sceneflow {

template <class C>
class Command;

namespace detail {

class CommandBase;
class ContextBase;

/// The two sides of a command object that has just been constructed.
struct Constructed {
  template <class C>
  Constructed(Command<C>* made) noexcept : command(made), context(made) {}

  CommandBase* command;
  ContextBase* context;
};

/// What the engine knows of a command class. `id.size` is the size of its objects.
struct CommandType {
  TypeId id;
  std::size_t alignment;
  bool starts;        // it overrides on_start
  bool updates;       // it overrides on_update
  bool stops;         // it overrides on_stop
  bool hears_pauses;  // it overrides on_pause or on_resume
  const RoleCast* roles;

  // The helpers that start with it, as bits. The last three are added as the program loads, if the
  // class passes `*this` to `first`, `elapsed` or `step`.
  static constexpr unsigned char updater = 1;
  static constexpr unsigned char journal = 2;
  static constexpr unsigned char saved_age = 4;
  static constexpr unsigned char script = 8;
  mutable unsigned char helpers = updates ? updater : 0;
};

}  // namespace detail
}  // namespace sceneflow

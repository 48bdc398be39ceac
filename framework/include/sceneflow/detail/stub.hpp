#pragma once

#include <sceneflow/detail/command_spec.hpp>
#include <sceneflow/detail/recipes.hpp>
#include <sceneflow/duration.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow::detail {

/// A command that ends with `outcome` after `delay`: at once for zero, and not at all for `never`.
/// A restore begins the delay again.
CommandSpec stub_command(Outcome outcome, AnyDuration delay);

/// The same as a script, whose delay goes on after a restore.
CommandSpec stub_script(Outcome outcome, AnyDuration delay);

/// Such a script in place of every command of one type.
struct TypeStub {
  TypeStub(const TypeId& stubbed, Outcome given, AnyDuration after);

  template <class S>
  static TypeStub of(Outcome given, AnyDuration after) {
    static_assert(std::is_convertible_v<S*, CommandBase*>,
                  "sceneflow: stub_command<S> takes the type of a command");
    return {type_id<S>, std::move(given), after};
  }

  const TypeId* type;
  Outcome outcome;
  Duration delay;
};

}  // namespace sceneflow::detail

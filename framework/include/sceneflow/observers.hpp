#pragma once

#include <string_view>

#include <boost/signals2/signal.hpp>

#include <sceneflow/cause.hpp>
#include <sceneflow/machine_ref.hpp>
#include <sceneflow/outcome.hpp>

namespace sceneflow {

/// What `machine.observers()` gives. A slot runs inside the machine's step, and its arguments last
/// for that call. An exception that escapes one is a fault of the flow itself.
struct Observers {
  /// Before the state's entry actions. Every state of the flow is reported, at any depth.
  boost::signals2::signal<void(std::string_view state)> entered;

  /// After the state's exit actions.
  boost::signals2::signal<void(std::string_view state)> exited;

  /// After all entries of a transition that moved something. `from` is the innermost state that it
  /// came from, and `to` is its target.
  boost::signals2::signal<void(std::string_view from, std::string_view to, const Cause& cause)>
      transitioned;

  /// Subcommands too, and the commands of inner flows.
  boost::signals2::signal<void(std::string_view command)> command_started;
  boost::signals2::signal<void(std::string_view command, RunStatus status)> command_stopped;

  /// After the last exit, however the machine ended. `outcome()` is set by then.
  boost::signals2::signal<void(RunStatus status)> finished;
};

}  // namespace sceneflow

#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/machine_ref.hpp>

namespace sceneflow {

/// Tells in words what a machine does, for as long as this object lives: events, transitions with
/// their causes, entries, exits, suspensions, and commands that start and stop. Inner flows too.
/// It may outlive the machine.
class SCENEFLOW_API Tracer {
 public:
  /// What it tells beyond that.
  struct Options {
    /// Under each event that was ignored, says why, as `explain` does. Of a transition with several
    /// guards or with a `pop`, `push` or the like, that asks the guards a second time.
    bool reasons = false;
  };

  /// `write` gets each line, without a line end, from inside the machine's macrostep. A line begins
  /// with the loop's time.
  Tracer(const MachineRef& machine, std::function<void(std::string_view line)> write);
  /// The same, as in `{.reasons = true}`.
  Tracer(const MachineRef& machine, std::function<void(std::string_view line)> write,
         const Options& options);
  Tracer(Tracer&& other) noexcept;
  Tracer& operator=(Tracer&& other) noexcept;
  ~Tracer();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace sceneflow

#pragma once

#include <functional>
#include <string>
#include <vector>

#include <sceneflow/event.hpp>
#include <sceneflow/loop.hpp>
#include <sceneflow/machine_ref.hpp>
#include <sceneflow/result.hpp>
#include <sceneflow/state_machine.hpp>

#include "script/step.hpp"

namespace sceneflow::detail {

/// Applies steps to a machine that has been started, and to its stepped loop.
class SCENEFLOW_API ScriptPlayer {
 public:
  /// What the steps that name a file do, since the core reads none, and `checkpoint`, which takes
  /// more than a `MachineRef`. `answer` gets the lines of `why` and `vars`. One without a hook
  /// fails.
  struct Hooks {
    using Hook = std::function<Result<void>(const std::string& file)>;
    Hook save{};
    Hook restore{};
    Hook reload{};
    std::function<Result<void>()> checkpoint{};
    std::function<void(std::vector<std::string> lines)> answer{};
  };

  /// Make it before the machine starts. The loop must outlive it. Destroying it ends its pauses.
  ScriptPlayer(Loop& loop, MachineRef machine, Hooks hooks);
  ScriptPlayer(Loop& loop, MachineRef machine);

  /// Lets `send` make an event of a type that the flow does not name.
  void add_event_kind(const EventKind& kind) { kinds_.push_back(&kind); }

  /// Gives the machine that seed, unless it has it. That fails once it has drawn a number.
  Result<void> use_seed(std::uint64_t seed);

  /// A step that cannot be taken, or an `expect` that does not hold, gives a problem at the step's
  /// place. Once the machine has ended, only `restore` changes it.
  Result<void> apply(const Step& step);

  /// Whether a `pause` has had no `resume` yet. Pauses nest.
  [[nodiscard]] bool is_pausing() const noexcept { return !pauses_.empty(); }

  /// What `succeed` or `fail` can end now, outermost first: a state's name for its own command, and
  /// else the command's. The second running command of one name is `Name#2`.
  [[nodiscard]] std::vector<std::string> targets() const;

 private:
  // Each returns an error message, which is empty on success.
  std::string make_event(const Step& step, std::optional<Event>& event) const;
  std::string send_event(const Step& step);
  std::string explain_event(const Step& step) const;
  std::string pass_time(const Step& step);
  std::string end_command(const Step& step);
  std::string skip_state(const Step& step);
  std::string set_value(const Step& step);
  [[nodiscard]] std::string no_target(const Step& step) const;
  [[nodiscard]] std::string check_states(const Step& step) const;

  Loop& loop_;
  MachineRef machine_;
  Hooks hooks_;
  std::uint64_t seed_;
  std::vector<const EventKind*> kinds_;
  std::vector<PauseToken> pauses_;
};

/// Saves the machine and restores it in place. It gives the warnings of both.
SCENEFLOW_API Result<void> checkpoint(MachineBase& machine);

}  // namespace sceneflow::detail

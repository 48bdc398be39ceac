#pragma once

#include <memory>

#include <sceneflow/detail/result_text.hpp>

#include "command/node.hpp"

namespace sceneflow::detail {

class Journals;
struct Progress;
using SharedProgress = std::shared_ptr<Progress>;

/// What scripts and skips ask of the flow that a command runs in. Every host is one.
class ScriptHost : public Host {
 public:
  /// Only the first call may need memory.
  virtual Journals& journals() = 0;
  /// Null before that.
  [[nodiscard]] virtual Journals* find_journals() const noexcept = 0;
  /// It has got its first journal, or lost its last. While it has any, they hear of its commands.
  virtual void on_journals_changed() noexcept = 0;
  /// A script that its scope has started is ending.
  virtual void on_script_ended(const CommandNode& command,
                               const SharedProgress& progress) noexcept = 0;

  /// A skip has been asked of one of its commands. Called only if `reports_commands`.
  virtual void on_skip(const CommandNode& command, bool from_outside) noexcept = 0;

  /// It must have had a journal.
  [[nodiscard]] virtual const EventKinds& event_kinds() = 0;

  /// Does the next piece of work for a flow that runs below `node`, or for a modal over its state.
  virtual bool do_work_below(Node& node) = 0;
  /// Visits what moves the flow on: its states' own commands and timers, and its conditions. False
  /// if a state offers a choice between an event and a deadline.
  virtual bool for_each_awaited(NodeVisitor visit) = 0;

 protected:
  using Host::Host;
  ~ScriptHost() = default;
};

inline ScriptHost& script_host_of(const Node& node) noexcept {
  return static_cast<ScriptHost&>(node.host());
}

}  // namespace sceneflow::detail

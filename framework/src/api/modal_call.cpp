#include <sceneflow/screens.hpp>

#include "command/unstarted.hpp"
#include "machine/modal.hpp"

namespace sceneflow::detail {
namespace {

Task await_dialog(CommandNode& caller, Unstarted dialog) {
  CommandNode& owner = owner_for(caller);
  if (!owner.ending()) Modal::request(owner, dialog.handle);
  co_return co_await std::move(dialog.handle);
}

Task end_with(CommandNode& /*pool*/, Outcome outcome) { co_return std::move(outcome); }

}  // namespace

Task make_modal(CommandNode& caller, const Recipe& recipe) {
  if (caller.life() >= Life::stopping_children) {
    const Outcome misuse = fault(Errc::misuse,
                                 "a modal cannot open while its caller cleans up, since nothing "
                                 "waits then; open it from a via or an exit_via command");
    caller.fail(Outcome{misuse});
    return end_with(caller, misuse);
  }
  const Scheduler::Step step{caller.scheduler()};
  const Execution execution{caller};  // the constructor may end it
  return await_dialog(caller, Unstarted{CommandNode::create(caller.host(), recipe)});
}

}  // namespace sceneflow::detail

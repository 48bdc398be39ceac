#include "command/pauses.hpp"

#include <algorithm>

#include "command/command_node.hpp"
#include "loop/scratch_list.hpp"

namespace sceneflow::detail {
namespace {

using Commands = ScratchList<CommandNode*>;

/// Notes a command that has the hooks. If that fails the machine ends, so it need not be told.
void note(Commands& commands, Node& node) noexcept {
  if (!node.is_command() || !node.as_command().has_pause_hooks()) return;
  if (!try_allocating([&] { commands.push_back(&node.as_command()); })) {
    node.scheduler().on_out_of_memory();
  }
}

/// A hook may end any of the commands, so all are pinned until the last has been told.
template <class Hook>
void tell(const Commands& commands, const Hook& hook) noexcept {
  for (CommandNode* command : commands) command->pin();
  for (CommandNode* command : commands) command->call_hook(hook);
  for (CommandNode* command : commands) command->unpin();
}

/// `for_each` visits the nodes, parents before children.
template <class ForEach>
SCENEFLOW_INLINE void pause_each(Pool& pool, const ForEach& for_each) noexcept {
  Commands commands{pool};
  for_each([&](Node& node) {
    if (node.add_pause()) note(commands, node);
  });
  if (commands.empty()) return;
  std::reverse(commands.begin(), commands.end());
  tell(commands, [](CommandBase& command) { command.on_pause(); });
}

template <class ForEach>
SCENEFLOW_INLINE void resume_each(Scheduler& scheduler, const Cause& cause,
                                  const ForEach& for_each) noexcept {
  Commands commands{scheduler.pool()};
  List<Node> woken;
  for_each([&](Node& node) {
    if (!node.remove_pause()) return;
    note(commands, node);
    if (node.woken()) woken.push_back(node);
  });
  if (!woken.empty()) {
    // The results that came meanwhile are taken in the order in which they came.
    woken.sort([](const Node& a, const Node& b) { return a.order < b.order; });
    scheduler.ready().splice(woken);
    scheduler.request_settle();
  }
  if (!commands.empty()) tell(commands, [&](CommandBase& command) { command.on_resume(cause); });
}

}  // namespace

void pause_nodes(Node& top) noexcept {
  pause_each(top.scheduler().pool(), [&](const auto& visit) { top.for_each_node(visit); });
}

void pause_nodes(Scheduler& scheduler) noexcept {
  pause_nodes(scheduler, [&](NodeVisitor visit) { scheduler.owner().for_each_node(visit); });
}

void pause_nodes(Scheduler& scheduler, NodeSelection for_each) noexcept {
  pause_each(scheduler.pool(), for_each);
}

void resume_nodes(Node& top, const Cause& cause) noexcept {
  resume_each(top.scheduler(), cause, [&](const auto& visit) { top.for_each_node(visit); });
}

void resume_nodes(Scheduler& scheduler) noexcept {
  resume_nodes(scheduler, [&](NodeVisitor visit) { scheduler.owner().for_each_node(visit); }, {});
}

void resume_nodes(Scheduler& scheduler, NodeSelection for_each, const Cause& cause) noexcept {
  resume_each(scheduler, cause, for_each);
}

}  // namespace sceneflow::detail

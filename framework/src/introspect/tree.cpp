#include "introspect/tree.hpp"

#include "core/duration_text.hpp"
#include "introspect/view_queries.hpp"

namespace sceneflow::detail {
namespace {

std::string tree_of(const StateView& view, std::string indent);

std::string tree_of(const CommandView& command, const std::string& indent) {
  std::string text = indent + std::string{command.name} + (command.modal ? ", modal" : "") +
                     ", for " + format_duration(command.age);
  const std::string waits = describe_waits(command);
  text += waits.empty() ? "\n" : ", waits for " + waits + '\n';
  for (const CommandView* below : subcommands_of(command)) text += tree_of(*below, indent + "  ");
  for (const FlowView& inner : command.inner_flow) text += tree_of(inner.root, indent + "  ");
  return text;
}

std::string tree_of(const StateView& view, std::string indent) {
  std::string text;
  if (view.state->parent != nullptr) {
    text = indent + '[' + std::string{view.state->name} + ']';
    if (view.suspended) text += view.covered ? " covered" : " suspended";
    if (view.exiting) text += " leaving";
    if (view.next_timer != never) text += " with a timer in " + format_duration(view.next_timer);
    text += '\n';
    indent += "  ";
  }
  for (const CommandView* command : commands_of(view)) text += tree_of(*command, indent);
  for (const StateView& child : view.children) text += tree_of(child, indent);
  return text;
}

}  // namespace

std::string print_tree(const MachineRef& machine, const std::string& indent) {
  const FlowView view = inspect(machine);
  std::string text = view.running ? tree_of(view.root, indent) : "";
  if (!text.empty()) return text;
  const bool has_started = !is_unstarted(machine);
  return indent + (has_started ? "nothing\n" : "nothing: the machine has not been started\n");
}

}  // namespace sceneflow::detail

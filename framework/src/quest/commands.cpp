#include "quest/commands.hpp"

#include <sceneflow/command.hpp>
#include <sceneflow/detail/make_command.hpp>

namespace sceneflow::detail {
namespace {

struct AnyController {};

struct ScriptCommand final : Command<AnyController> {};

}  // namespace

CommandSpec script_command(std::vector<Line> lines) {
  CommandSpec spec = make_command<AnyController, ScriptCommand>();
  spec.name = "script";
  spec.script = std::make_shared<Lines>(Lines{std::move(lines)});
  return spec;
}

CommandSpec with_variables(CommandSpec command, std::function<CommandSpec(const Args&)> make) {
  command.remake = std::move(make);
  return command;
}

CommandSpec with_first_values(CommandSpec run_flow, Args args) {
  run_flow.args = std::move(args);
  return run_flow;
}

}  // namespace sceneflow::detail

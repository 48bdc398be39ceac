#pragma once

#include <functional>
#include <memory>
#include <string>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/box.hpp>
#include <sceneflow/detail/command_type.hpp>

namespace sceneflow::detail {

class Definition;
struct Lines;

/// A command of a flow with its arguments: all that is needed to start it any number of times.
struct CommandSpec {
  std::string name;
  const CommandType* type = nullptr;
  Box arguments;
  Constructed (*construct)(void* place, const CommandSpec& spec) = nullptr;
  /// Compares two boxes of the same type. Null if the arguments cannot be compared.
  bool (*equal)(const Box& left, const Box& right) = nullptr;
  Args args;                                       // as a flow file gave them
  std::shared_ptr<const Definition> flow;          // set if the command is RunFlow
  std::string flow_file;                           // as a flow file named that flow
  std::string success_event;                       // raised when it succeeds as a `with` command
  std::shared_ptr<Lines> script;                   // set if the command is a flow file's `script`
  std::function<CommandSpec(const Args&)> remake;  // set if `args` have a `$`
};

}  // namespace sceneflow::detail

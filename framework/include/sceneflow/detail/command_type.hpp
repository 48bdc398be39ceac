#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <sceneflow/args.hpp>
#include <sceneflow/detail/box.hpp>
#include <sceneflow/detail/type_id.hpp>

namespace sceneflow::detail {

class CommandBase;
class Definition;

/// What the engine knows of a command class. `id.size` is the size of its objects.
struct CommandType {
  TypeId id;
  std::size_t alignment;
  bool updates;  // it overrides on_update
};

/// A command of a flow with its arguments: all that is needed to start it any number of times.
struct CommandSpec {
  std::string name;
  const CommandType* type = nullptr;
  Box arguments;
  CommandBase* (*construct)(void* place, const CommandSpec& spec) = nullptr;
  /// Compares two boxes of the same type. Null if the arguments cannot be compared.
  bool (*equal)(const Box& left, const Box& right) = nullptr;
  Args args;                               // as a flow file gave them
  std::shared_ptr<const Definition> flow;  // set if the command is RunFlow
  std::string flow_file;                   // as a flow file named that flow
};

}  // namespace sceneflow::detail

// The tests' library has no debug information for its types, which would slow every build. This
// file gives gdb those of the engine, from the engine's own headers.

#include "command/command_node.hpp"
#include "machine/chart.hpp"

const sceneflow::detail::Chart* chart_type = nullptr;
const sceneflow::detail::CommandNode* command_node_type = nullptr;
const sceneflow::Result<void>* result_type = nullptr;
const sceneflow::Problem* problem_type = nullptr;

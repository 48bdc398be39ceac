#pragma once

#include <string>
#include <string_view>

#include <sceneflow/result.hpp>

namespace sceneflow::cli {

/// The image, of a type such as "svg", that Graphviz's `dot` makes of the graph. No shell is
/// involved, and `dot` sees no file name.
Result<std::string> render_with_graphviz(std::string_view graph, const std::string& type);

}  // namespace sceneflow::cli

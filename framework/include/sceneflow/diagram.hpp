#pragma once

#include <string>

#include <sceneflow/detail/config.hpp>
#include <sceneflow/flow.hpp>

namespace sceneflow {

/// The flow as a Graphviz graph, for `dot -Tsvg`. Success routes are green, fault routes red, and
/// timed and polled ones dashed. A guard or action shows by name if it is `named`.
[[nodiscard]] SCENEFLOW_API std::string to_dot(const AnyFlow& flow);

/// The same picture as a Mermaid flowchart, which GitHub and GitLab draw inside Markdown.
[[nodiscard]] SCENEFLOW_API std::string to_mermaid(const AnyFlow& flow);

}  // namespace sceneflow

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sceneflow/detail/model_terms.hpp>
#include <sceneflow/flow.hpp>

namespace sceneflow::detail {

/// What an exploration never reached, in any order.
struct Uncovered {
  std::vector<StateId> states;
  std::vector<std::uint32_t> transitions;  // by Transition::number
};

/// The diagrams of `to_dot` and `to_mermaid`, with those states and transitions marked.
SCENEFLOW_API std::string draw_dot(const AnyFlow& flow, const Uncovered& uncovered);
SCENEFLOW_API std::string draw_mermaid(const AnyFlow& flow, const Uncovered& uncovered);

}  // namespace sceneflow::detail

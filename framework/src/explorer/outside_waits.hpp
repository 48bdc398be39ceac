#pragma once

#include <compare>
#include <string>
#include <vector>

#include "introspect/machine_view.hpp"

namespace sceneflow::detail::exploring {

/// A command that holds its state up, and that nothing the explorer can do will move on.
struct OutsideWait {
  bool is_guess;       // it awaits nothing, so it may be meant never to end
  std::string advice;  // what it waits for, and the stub that is missing

  auto operator<=>(const OutsideWait&) const = default;
};

std::vector<OutsideWait> outside_waits(const FlowView& view);

}  // namespace sceneflow::detail::exploring

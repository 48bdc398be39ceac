#pragma once

#include "machine/selector.hpp"

namespace sceneflow::detail {

/// Lets the selector fill `plans` from all active states, with or without regions. It takes none.
template <class Witness>
Verdict choose_plans(const Selector<Topic::event, Witness>& selector, Chart& chart, Plans& plans) {
  Activation& top = chart.root.leaf_or_fork();
  if (top.child != nullptr) {
    bool are_fixed = false;
    return selector.choose(top, plans, are_fixed);
  }
  Activation* asked = &top;
  const auto add = [&plans](const Plan& plan, bool /*is_fixed*/) { plans.push_back(plan); };
  return selector.climb(asked, top, nullptr, add);
}

}  // namespace sceneflow::detail

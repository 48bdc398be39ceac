#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "persist/save.hpp"
#include "prover/layout.hpp"

// A save numbers all waits in one sequence of ranks, so a step in one region would renumber the
// waits of the others and change their cells. But the order counts only among waits that can end at
// once. So each region gets ranks of its own, and the order cell says how the regions interleave
// where their waits compete.

namespace sceneflow::detail::proving {

struct WaitOrder {
  /// The machine has just been saved. Unless `are_regions_coupled`, no rule without an event may
  /// be ready in an inner flow.
  WaitOrder(Chart& outermost, const Layout& layout, bool are_regions_coupled);

  /// Gives that machine's save the regions' own ranks.
  void localize(Save& save) const;

  std::string interleaving;  // for the order cell: the region and kind of each competing wait

 private:
  std::vector<std::uint32_t> ranks_;  // the region's own rank, by the rank in the save
};

/// Gives a save ranks again that a restore can go by.
void interleave(Save& save, const Layout& layout, std::string_view interleaving);

}  // namespace sceneflow::detail::proving

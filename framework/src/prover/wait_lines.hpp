#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "persist/save.hpp"
#include "prover/layout.hpp"

// A save ranks all that waits in one row, so a step in one region would renumber the others. But
// the order counts only among those that can wake at once. So each region gets ranks of its own,
// and where regions have rivals in others, one text says how they take turns.

namespace sceneflow::detail::proving {

struct WaitLines {
  /// Of a machine that has just been saved. Unless it `is_entangled`, no rule without an event may
  /// be ready in an inner flow.
  WaitLines(Chart& outermost, const Layout& layout, bool is_entangled);

  /// Gives that machine's save the regions' own ranks.
  void localize(Save& save) const;

  std::string turns;

 private:
  std::vector<std::uint32_t> ranks_;  // by the save's
};

/// Gives a save ranks again that a restore can go by.
void interleave(Save& save, const Layout& layout, std::string_view turns);

}  // namespace sceneflow::detail::proving

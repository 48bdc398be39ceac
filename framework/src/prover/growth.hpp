#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "explorer/payloads.hpp"
#include "prover/cell_codec.hpp"

namespace sceneflow::detail::proving {

/// The values that each cell has had, up to a limit.
class Growth {
 public:
  Growth(const Layout& layout, const CellCodec& codec);

  void note(CellId cell, std::uint32_t number);

  /// The first values of each variable. An inner flow's go by their own names.
  [[nodiscard]] exploring::SeenValues samples(std::size_t most) const;
  /// Sentences on the cells with the most values, without the last full stop. It may be empty.
  [[nodiscard]] std::string describe(std::size_t most) const;

 private:
  struct Seen {
    std::string_view variable;  // empty for another cell
    std::string_view region;    // of an inner flow's variable
    std::vector<std::uint32_t> in_order;
    std::unordered_set<std::uint32_t> all;
  };

  [[nodiscard]] std::string describe_cell(CellId cell) const;

  const Layout& layout_;
  const CellCodec& codec_;
  std::vector<Seen> seen_;  // by cell
};

}  // namespace sceneflow::detail::proving

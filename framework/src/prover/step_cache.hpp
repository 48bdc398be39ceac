#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "prover/byte_table.hpp"
#include "prover/layout.hpp"

namespace sceneflow::detail::proving {

/// Remembers the interpreter's answer to a query, such as where a move leads, under the values of
/// the cells that the interpreter read for it.
///
/// An answer also holds in any other situation that has the same values in those cells, because:
///
/// - The interpreter is deterministic, and an answer covers every combination of the game's guards
///   and of draws. So two runs can only part where they read different values.
/// - `Footprint` records every variable and region that a run reads. The regions that may act
///   without a sign count as read from the start, and the query names them.
/// - An answer holds the new value of each cell that the run wrote. A cell whose new value may
///   depend on its old one counts as read, and all other cells stay as they are.
/// - One read gives no sign: a region that completes looks whether its siblings have. `make_key`
///   covers that.
///
/// Each query has one mask, the union of all cells that its runs have read. More cells in a key
/// only cost hits. A key names its mask, so an entry made under a narrower one is never found
/// again.
class StepCache {
 public:
  /// The cache forgets everything when it is past `most_bytes`.
  StepCache(const Layout& layout, std::size_t most_bytes) : layout_(layout), most_(most_bytes) {}

  struct Situation {
    Cells cells;
    std::vector<bool> is_unfinished;  // by region: as in its `Offer`
  };

  /// Valid until the next call.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view query,
                                                     const Situation& situation);
  /// For the query that `find` has just missed.
  void store(const Situation& situation, const std::vector<bool>& reads, std::string_view answer);

  [[nodiscard]] std::size_t memory() const noexcept;

 private:
  static constexpr std::uint32_t no_mask = ~std::uint32_t{0};

  struct Mask {
    std::vector<bool> has;
    std::vector<CellId> cells;
  };

  struct Tables {
    ByteTable queries;
    std::vector<std::uint32_t> masks_of;  // by query
    std::vector<Mask> masks;
    std::map<std::vector<bool>, std::uint32_t> mask_ids;
    ByteTable keys;                         // a query, its mask and the values under that
    std::vector<std::uint32_t> answers_of;  // by key
    ByteTable answers;
  };

  void make_key(const Situation& situation);

  const Layout& layout_;
  std::size_t most_;
  Tables tables_;
  std::uint32_t query_ = 0;
  std::string key_;
};

}  // namespace sceneflow::detail::proving

#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "prover/byte_table.hpp"
#include "prover/layout.hpp"

namespace sceneflow::detail::proving {

/// Remembers what the interpreter has answered to a question, such as where a move leads, by the
/// cells that it read for that. Each question has one set of cells: all that it has ever read.
class StepCache {
 public:
  /// It forgets everything when it is past `most_bytes`.
  StepCache(const Layout& layout, std::size_t most_bytes) : layout_(layout), most_(most_bytes) {}

  struct Situation {
    Cells cells;
    std::vector<bool> is_unfinished;  // by region: it keeps its parent from completing
  };

  /// Valid until the next call.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view question,
                                                     const Situation& situation);
  /// For the question that `find` has just missed.
  void store(const Situation& situation, const std::vector<bool>& reads, std::string_view answer);

  [[nodiscard]] std::size_t memory() const noexcept;

 private:
  static constexpr std::uint32_t no_mask = ~std::uint32_t{0};

  struct Mask {
    std::vector<bool> has;
    std::vector<CellId> cells;
  };

  struct Tables {
    ByteTable questions;
    std::vector<std::uint32_t> masks_of;  // by question
    std::vector<Mask> masks;
    std::map<std::vector<bool>, std::uint32_t> mask_ids;
    ByteTable cases;                        // a question with the values of its cells
    std::vector<std::uint32_t> answers_of;  // by case
    ByteTable answers;
  };

  void make_case(const Situation& situation);

  const Layout& layout_;
  std::size_t most_;
  Tables tables_;
  std::uint32_t question_ = 0;
  std::string case_;
};

}  // namespace sceneflow::detail::proving

#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "persist/save.hpp"
#include "prover/byte_table.hpp"
#include "prover/layout.hpp"

namespace sceneflow::detail::proving {

/// Keeps each distinct value once, and numbers them.
template <class T>
class InternTable {
 public:
  /// Moves from `value` if it is new. Equal values must have equal hashes.
  std::uint32_t add(std::size_t hash, T& value) {
    const auto [first, end] = ids_.equal_range(hash);
    for (auto at = first; at != end; ++at) {
      if (values_[at->second] == value) return at->second;
    }
    values_.push_back(std::move(value));
    return ids_.emplace(hash, static_cast<std::uint32_t>(values_.size() - 1))->second;
  }

  const T& operator[](std::uint32_t id) const noexcept { return values_[id]; }
  [[nodiscard]] std::size_t size() const noexcept { return values_.size(); }

 private:
  std::deque<T> values_;
  std::unordered_multimap<std::size_t, std::uint32_t> ids_;
};

/// Turns saves into cells and back. A cell's number stands for a string of bytes: a variable's
/// value, or for a region the numbers of its saved states and of the "rest" of each of its flows,
/// which is a save without its states and the values of its variables.
///
/// The codec drops from a save what cannot change the future, such as the clock. It compares all
/// else as a whole, so a new member of `Save` counts with no change here.
class CellCodec {
 public:
  CellCodec(const Layout& layout, bool keeps_ways_back);

  /// Consumes the save. Its ranks and `interleaving` come from one `WaitOrder`.
  void encode(Save& save, std::string_view interleaving, Cells& cells);
  /// The cells are those of a running machine. The save is valid until the next call.
  [[nodiscard]] const Save& decode(const Cells& cells);

  /// What the cell of a variable of the outermost flow holds for that value.
  [[nodiscard]] std::uint32_t number_of(const Value& value);
  /// A cell of inner flows may hold several values, or none.
  void for_each_value(std::uint32_t number, FunctionRef<void(Value&&)> visit) const;

  [[nodiscard]] std::size_t memory() const noexcept { return texts_.memory() + interned_bytes_; }

 private:
  void store_rest(Save& save, RegionId region, bool is_inner);
  void store_state(Save::State& state, RegionId region);
  void fetch_region(RegionId region, std::size_t& count);
  void fetch_rest(Save& save, RegionId region, bool is_inner);
  void fetch_state(Save::State& state, RegionId region);
  [[nodiscard]] CellId cell_of(const Save& save, std::size_t variable, RegionId region,
                               bool is_inner) const;

  const Layout& layout_;
  bool keeps_ways_back_;
  ByteTable texts_;  // that the numbers in cells stand for
  InternTable<Save::State> states_;
  InternTable<Save> rests_;
  std::size_t interned_bytes_ = 0;
  // Of the save at hand, by cell.
  std::vector<std::string> written_;
  std::vector<std::string_view> unread_;
  Save save_;
};

}  // namespace sceneflow::detail::proving

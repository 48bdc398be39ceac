#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "persist/save.hpp"
#include "prover/byte_table.hpp"
#include "prover/graph.hpp"

namespace sceneflow::detail::proving {

/// A save without the values of its variables. Most situations share theirs with many others.
using ControlId = std::uint32_t;

/// The control of a machine that is not running.
inline constexpr ControlId no_control = 0;

/// Keeps each distinct value once, and numbers them.
template <class T>
class Shelf {
 public:
  /// Equal values have equal hashes.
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

/// All situations that have been found, in a few bytes each: the number of a control, and the
/// values. A control in turn is the numbers of its saved states, and of the rest of each flow's
/// save.
///
/// It drops from a save what cannot change the future, such as the clock. All else is compared as a
/// whole, so whatever a save holds counts.
class Situations {
 public:
  /// It begins with node 0, the machine before its start.
  explicit Situations(bool keeps_ways_back);

  // These give its number, and whether it is new.
  /// It takes the save apart.
  std::pair<NodeId, bool> add(Save& save);
  /// For a control with one flow.
  std::pair<NodeId, bool> add(ControlId control, std::span<const Value> variables);
  /// All ends are alike, except that some are the goal.
  std::pair<NodeId, bool> add_end(bool is_goal);

  [[nodiscard]] ControlId control_of(NodeId node) const noexcept;

  /// Of a machine that runs. It is valid until the next call.
  [[nodiscard]] const Save& save_of(NodeId node);

  [[nodiscard]] NodeId size() const noexcept { return keys_.size(); }
  [[nodiscard]] std::size_t controls() const noexcept { return controls_.size(); }
  [[nodiscard]] std::size_t memory() const noexcept;

 private:
  struct Built {
    ControlId control = no_control;
    Save save;
  };

  void take_apart(Save& save);
  void put_value(const Value& value);
  void put_together(Save& save, std::string_view& control) const;
  void fill_values(Save& save, std::string_view& values) const;

  bool keeps_ways_back_;
  ByteTable keys_;
  ByteTable controls_;
  ByteTable texts_;
  Shelf<Save::State> states_;
  Shelf<Save> rests_;
  std::size_t shelved_bytes_ = 0;
  std::vector<Built> built_;  // the saves of recent controls
  std::string key_, values_, control_;
};

/// Visits the saves of the flows that run directly inside a saved state.
void for_each_inner_save(const Save::State& state, FunctionRef<void(const Save&)> visit);

}  // namespace sceneflow::detail::proving

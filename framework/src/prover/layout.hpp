#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "machine/chart.hpp"

namespace sceneflow::detail::proving {

using CellId = std::uint32_t;
/// A region's number is also that of its cell.
using RegionId = CellId;

/// A situation, as one number for each cell. Zero stands for what is not there.
using Cells = std::vector<std::uint32_t>;

/// What lies in no region counts as one.
inline constexpr RegionId trunk = 0;
inline constexpr RegionId no_region = ~RegionId{0};

/// Cuts a flow's situations into cells, so that most steps depend on few. There is one for each
/// region of the outermost flow, with its commands and inner flows, one for the order in which
/// regions wait for the same thing, and one for each variable.
class Layout {
 public:
  struct Region {
    const CompiledState* top;
    RegionId parent;
    RegionId end;  // the regions inside it lie between its own number and this
    /// The variables of its inner flows. Those of one name share a cell.
    std::map<std::string, CellId, std::less<>> variables{};
    /// Whatever it is in, to leave it has no effect on the rest.
    bool leaves_quietly = true;
    /// Any step may depend on it, without a sign of that.
    bool is_tied = false;
    /// Its commands may hear an event that those of another region hear too.
    bool has_rivals = false;
  };

  explicit Layout(const Definition& outermost);

  [[nodiscard]] CellId size() const noexcept { return size_; }
  [[nodiscard]] CellId order_cell() const noexcept { return static_cast<CellId>(regions.size()); }
  [[nodiscard]] CellId cell_of(VariableId variable) const noexcept {
    return order_cell() + 1 + variable;
  }

  /// Of a state of the outermost flow.
  [[nodiscard]] RegionId region_of(StateId state) const noexcept { return regions_of_[state]; }
  // These give `no_region` for what has lost its state.
  [[nodiscard]] RegionId region_of(const Chart& chart, const CompiledState& state) const noexcept;
  [[nodiscard]] RegionId region_of(const Node& node) const noexcept;

  /// The regions in which anything might take the event.
  [[nodiscard]] std::vector<RegionId> hearers_of(std::string_view event) const;

  const Definition& flow;
  std::vector<Region> regions;
  std::vector<std::vector<RegionId>> forks;     // the regions of each parallel state
  std::vector<std::vector<RegionId>> watchers;  // by variable: those with a `when` that reads it

 private:
  using RegionsByEvent = std::map<std::string, std::set<RegionId>, std::less<>>;

  void add_regions();
  void look_at(const CompiledState& state, RegionId id);
  void watch(const Guard& guard, RegionId id);
  void find_rivals(const RegionsByEvent& listeners);

  std::vector<RegionId> regions_of_;
  RegionsByEvent hearers_;
  CellId size_ = 0;
};

}  // namespace sceneflow::detail::proving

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

/// The root, with the states that lie in no region of a parallel state.
inline constexpr RegionId root_region = 0;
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
    /// No state in it has an exit action that the flow could notice, and no history records it.
    /// So a step that leaves it need not read it.
    bool has_inert_exit = true;
    /// Any step may depend on it, and the machine reports no read: it defers events, has an
    /// `exit_via` or a `when` that asks for a state, or is the target of a transition from outside.
    bool is_in_every_step = false;
    /// Its commands may hear an event that those of another region hear too.
    bool shares_awaited_event = false;
  };

  explicit Layout(const Definition& outermost);

  [[nodiscard]] CellId size() const noexcept { return size_; }
  [[nodiscard]] CellId order_cell() const noexcept { return static_cast<CellId>(regions.size()); }
  [[nodiscard]] CellId cell_of(VariableId variable) const noexcept {
    return order_cell() + 1 + variable;
  }

  /// Of a state of the outermost flow.
  [[nodiscard]] RegionId region_of(StateId state) const noexcept { return regions_of_[state]; }
  // These give `no_region` if the state that runs the chart or the node has been left.
  [[nodiscard]] RegionId region_of(const Chart& chart, const CompiledState& state) const noexcept;
  [[nodiscard]] RegionId region_of(const Node& node) const noexcept;

  /// The regions in which anything might take the event.
  [[nodiscard]] std::vector<RegionId> hearers_of(std::string_view event) const;

  const Definition& flow;
  std::vector<Region> regions;
  std::vector<std::vector<RegionId>> parallels;  // the regions of each parallel state
  std::vector<std::vector<RegionId>> watchers;   // by variable: the regions whose `when` reads it

 private:
  using RegionsByEvent = std::map<std::string, std::set<RegionId>, std::less<>>;

  void add_regions();
  void look_at(const CompiledState& state, RegionId id);
  void watch(const Guard& guard, RegionId id);
  void mark_shared_events(const RegionsByEvent& listeners);

  std::vector<RegionId> regions_of_;
  RegionsByEvent hearers_;
  CellId size_ = 0;
};

}  // namespace sceneflow::detail::proving

#pragma once

#include <span>
#include <vector>

#include "prover/layout.hpp"

namespace sceneflow::detail::proving {

/// Works out which cells a step has read and written, from what the machine tells during it. The
/// step does the same in each situation that has those it read, given what `StepCache` adds.
///
/// A region that the step does not read must stay as it is, or be replaced as a whole. So the
/// caller names those that take the move itself, or that may act without one. Any other acts only
/// on an event that it might hear, or on a variable that one of its `when` rules reads.
class Footprint {
 public:
  explicit Footprint(const Layout& layout) : layout_(layout) {}

  /// For a move, which may be played several times, with other answers of the game.
  void begin(std::span<const RegionId> concerned);
  void begin_play();
  /// Gives the cells that this play has written. Those that it read are added to `reads`.
  const std::vector<CellId>& end_play(const Cells& before, const Cells& after);
  [[nodiscard]] const std::vector<bool>& reads() const noexcept { return reads_; }

  /// A region is read with those around it.
  void read(CellId cell);

  void on_read(const Chart& chart, const Term& term, const Activation& reader);
  void on_read_variable(const Chart& chart, VariableId variable);
  void on_read_state(const Chart& chart, StateId state);
  void on_set(const Chart& chart, VariableId variable);
  void on_event(std::string_view name);
  void on_state(const Chart& chart, const CompiledState& state, Moment moment);
  void on_finished(const Chart& inner);

  /// What divides all durations that a `$name` has given so far.
  [[nodiscard]] Duration::rep unit_of_variables() const noexcept { return unit_of_variables_; }

 private:
  struct Use {
    RegionId by;
    CellId cell;
  };

  /// `no_region` if the chart has lost its place.
  [[nodiscard]] CellId cell_of(const Chart& chart, VariableId variable) const;
  void replace(RegionId region);

  const Layout& layout_;
  std::vector<bool> reads_;
  Duration::rep unit_of_variables_ = 0;
  // Of one play.
  std::vector<bool> overwritten_;  // by cell: what it held does not show in what it holds
  std::vector<Use> uses_;          // these count if their region has had a part in the step
  std::vector<CellId> changed_;    // these are read unless they are overwritten
  std::vector<CellId> writes_;
};

}  // namespace sceneflow::detail::proving

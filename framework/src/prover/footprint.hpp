#pragma once

#include <span>
#include <vector>

#include "prover/layout.hpp"

namespace sceneflow::detail::proving {

/// Works out which cells a step has read and written, from what the machine reports during it.
/// `StepCache` relies on no read being missed; a read too many is harmless.
///
/// A region that is not read must stay as it is, or be replaced as a whole. A region can act for
/// four reasons, and each makes it read: it takes the move, or may act in any step (the caller
/// names both kinds in `begin`); it might hear an event that is sent during the step (`on_event`);
/// or one of its `when` rules reads a variable that is set (`on_set`).
class Footprint {
 public:
  explicit Footprint(const Layout& layout) : layout_(layout) {}

  /// Begins a move. Its reads add up over its plays, one for each combination of answers.
  void begin(std::span<const RegionId> concerned);
  void begin_play();
  /// Gives the cells that this play has written. Those that it read are added to `reads`.
  const std::vector<CellId>& end_play(const Cells& before, const Cells& after);
  [[nodiscard]] const std::vector<bool>& reads() const noexcept { return reads_; }

  /// Reading a region also reads the regions around it. `no_region` stands for all cells.
  void read(CellId cell);

  void on_read(const Chart& chart, const Term& term, const Activation& reader);
  void on_read_variable(const Chart& chart, VariableId variable);
  void on_read_state(const Chart& chart, StateId state);
  void on_set(const Chart& chart, VariableId variable);
  void on_event(std::string_view name);
  void on_state(const Chart& chart, const CompiledState& state, Moment moment);
  void on_finished(const Chart& inner);

  /// The greatest common divisor of all durations that a `$name` has given so far.
  [[nodiscard]] Duration::rep unit_of_variables() const noexcept { return unit_of_variables_; }

 private:
  /// An expression of the region `by` has read the cell.
  struct Use {
    RegionId by;
    CellId cell;
  };

  /// `no_region` for an inner flow whose outer state has been left.
  [[nodiscard]] CellId cell_of(const Chart& chart, VariableId variable) const;
  void replace(RegionId region);

  const Layout& layout_;
  std::vector<bool> reads_;
  Duration::rep unit_of_variables_ = 0;
  // Of one play.
  std::vector<bool> overwritten_;  // by cell: its new value does not depend on its old one
  std::vector<Use> uses_;          // reads, if their region is read or replaced
  std::vector<CellId> changed_;    // reads, unless they are overwritten
  std::vector<CellId> writes_;
};

}  // namespace sceneflow::detail::proving

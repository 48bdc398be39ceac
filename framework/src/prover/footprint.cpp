#include "prover/footprint.hpp"

#include <numeric>

#include "expression/term.hpp"
#include "machine/variables.hpp"

namespace sceneflow::detail::proving {

void Footprint::begin(std::span<const RegionId> concerned) {
  reads_.assign(layout_.size(), false);
  for (const RegionId region : concerned) read(region);
}

void Footprint::begin_play() {
  overwritten_.assign(layout_.size(), false);
  uses_.clear();
  changed_.clear();
}

const std::vector<CellId>& Footprint::end_play(const Cells& before, const Cells& after) {
  writes_.clear();
  for (CellId cell = 0; cell < layout_.size(); ++cell) {
    if (before[cell] == after[cell] && !overwritten_[cell]) continue;
    writes_.push_back(cell);
    changed_.push_back(cell);
  }
  for (const CellId cell : changed_) {
    if (cell == no_region || !overwritten_[cell]) read(cell);
  }
  // Every step asks the `when` rules of all regions. In a region that is neither read nor replaced,
  // they said no before the step, and none of their variables was set, so they say no again.
  for (const auto& [by, cell] : uses_) {
    if (by == no_region || reads_[by] || overwritten_[by]) read(cell);
  }
  return writes_;
}

void Footprint::read(CellId cell) {
  if (cell == no_region) return reads_.assign(layout_.size(), true);
  for (; cell < layout_.order_cell(); cell = layout_.regions[cell].parent) reads_[cell] = true;
  if (cell != no_region) reads_[cell] = true;
}

CellId Footprint::cell_of(const Chart& chart, VariableId variable) const {
  if (!chart.is_inner) return layout_.cell_of(variable);
  const RegionId region = layout_.region_of(chart, chart.table()[root_state]);
  if (region == no_region) return no_region;
  return layout_.regions[region].variables.at(chart.definition()->model.variables[variable].name);
}

void Footprint::on_read(const Chart& chart, const Term& term, const Activation& reader) {
  const RegionId by = layout_.region_of(chart, *reader.compiled);
  for (const Operation& operation : term.operations) {
    if (reads_variable(operation.op)) {
      uses_.push_back({by, cell_of(chart, operation.index)});
    } else if (operation.op == Operator::in_state && !chart.is_inner) {
      uses_.push_back({by, layout_.region_of(operation.index)});
    }
  }
}

void Footprint::on_read_variable(const Chart& chart, VariableId variable) {
  read(cell_of(chart, variable));
  if (const Value& value = variables_of(chart)[variable]; value.type == ValueType::duration) {
    unit_of_variables_ = std::gcd(unit_of_variables_, value.whole);
  }
}

void Footprint::on_read_state(const Chart& chart, StateId state) {
  if (!chart.is_inner) read(layout_.region_of(state));
}

void Footprint::on_set(const Chart& chart, VariableId variable) {
  // Several inner flows may share the cell, so a set does not overwrite all of it.
  if (chart.is_inner) return read(cell_of(chart, variable));
  overwritten_[layout_.cell_of(variable)] = true;
  for (const RegionId region : layout_.watchers[variable]) read(region);
}

void Footprint::on_event(std::string_view name) {
  for (const RegionId region : layout_.hearers_of(name)) read(region);
}

void Footprint::on_state(const Chart& chart, const CompiledState& state, Moment moment) {
  const RegionId id = layout_.region_of(chart, state);
  if (id == no_region || moment == Moment::suspend || moment == Moment::resume) return read(id);
  const Layout::Region& region = layout_.regions[id];
  // Entering or leaving a region's top state replaces the region. Any other state changes a part.
  if (&state != region.top) return changed_.push_back(id);
  if (moment == Moment::exit && !region.has_inert_exit) read(id);
  replace(id);
}

void Footprint::replace(RegionId region) {
  for (RegionId id = region; id < layout_.regions[region].end; ++id) {
    overwritten_[id] = true;
    for (const auto& [name, cell] : layout_.regions[id].variables) overwritten_[cell] = true;
  }
}

/// The variables of an inner flow leave their cells when it ends.
void Footprint::on_finished(const Chart& inner) {
  for (VariableId id = 0; id < inner.definition()->model.variables.size(); ++id) {
    changed_.push_back(cell_of(inner, id));
  }
}

}  // namespace sceneflow::detail::proving

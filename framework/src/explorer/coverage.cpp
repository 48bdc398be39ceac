#include <algorithm>
#include <ostream>

#include <sceneflow/testing/coverage.hpp>

#include "core/text.hpp"
#include "diagram/captions.hpp"
#include "diagram/uncovered.hpp"
#include "explorer/totals.hpp"
#include "flow/definition.hpp"

namespace sceneflow {
namespace detail {
namespace {

const Model& model_of(const testing::Coverage& coverage) {
  return definition_of(Access::impl(coverage).flow)->model;
}

bool is_counted(const State& state) { return state.parent != no_state && !state.is_history(); }

std::string line_for(const Model& model, const Transition& transition) {
  std::string line =
      transition.source == root_state ? "anywhere" : model.states[transition.source].name;
  line += ':';
  for (const std::string& phrase : phrases_of(transition, nullptr)) line += ' ' + phrase;
  if (transition.targets.empty()) return line;
  return line + " -> " +
         join_text(transition.targets, picks_a_target(transition.move) ? " or " : " and ",
                   [](const Target& target) { return target.state.name; });
}

/// A line of the table.
struct Counted {
  std::string name;
  std::uint64_t count;
};

std::vector<Counted> counted_states(const testing::Coverage& coverage) {
  const Model& model = model_of(coverage);
  std::vector<Counted> lines;
  for (StateId id = 0; id < model.states.size(); ++id) {
    const State& state = model.states[id];
    if (is_counted(state)) lines.push_back({state.name, Access::impl(coverage).states[id]});
  }
  return lines;
}

std::vector<Counted> counted_transitions(const testing::Coverage& coverage) {
  const Model& model = model_of(coverage);
  std::vector<Counted> lines;
  for (const State& state : model.states) {
    for (const Transition& transition : state.transitions) {
      lines.push_back(
          {line_for(model, transition), Access::impl(coverage).transitions[transition.number]});
    }
  }
  return lines;
}

std::vector<std::string> never_counted(std::vector<Counted> lines) {
  std::vector<std::string> names;
  for (Counted& line : lines) {
    if (line.count == 0) names.push_back(std::move(line.name));
  }
  return names;
}

bool are_of_one_flow(const testing::Coverage& left, const testing::Coverage& right) {
  if (&model_of(left) == &model_of(right)) return true;
  return std::ranges::equal(model_of(left).states, model_of(right).states, {}, &State::name,
                            &State::name) &&
         std::ranges::equal(counted_transitions(left), counted_transitions(right), {},
                            &Counted::name, &Counted::name);
}

Uncovered uncovered_in(const testing::Coverage& coverage) {
  const auto& counts = Access::impl(coverage);
  Uncovered uncovered;
  for (StateId id = 0; id < counts.states.size(); ++id) {
    if (counts.states[id] == 0 && is_counted(model_of(coverage).states[id])) {
      uncovered.states.push_back(id);
    }
  }
  for (std::uint32_t number = 0; number < counts.transitions.size(); ++number) {
    if (counts.transitions[number] == 0) uncovered.transitions.push_back(number);
  }
  return uncovered;
}

void print_counts(std::ostream& out, const std::vector<Counted>& lines) {
  for (const auto& [name, count] : lines) {
    out.width(8);
    out << (count == 0 ? "never" : std::to_string(count)) << "  " << name << '\n';
  }
}

}  // namespace

CoverageTotals totals_of(const testing::Coverage& coverage) {
  const Uncovered uncovered = uncovered_in(coverage);
  const auto states =
      static_cast<std::size_t>(std::ranges::count_if(model_of(coverage).states, is_counted));
  const std::size_t transitions = Access::impl(coverage).transitions.size();
  return {states - uncovered.states.size(), states, transitions - uncovered.transitions.size(),
          transitions};
}

}  // namespace detail

namespace testing {

Coverage::Coverage(const AnyFlow& flow) : impl_{flow, {}, {}} {
  const detail::Definition& definition = *detail::definition_of(flow);
  impl_.states.resize(definition.model.states.size());
  impl_.transitions.resize(definition.table.transition_count());
}

Coverage& Coverage::operator+=(const Coverage& other) {
  if (!detail::are_of_one_flow(*this, other)) {
    detail::refuse("coverage: these are of two flows whose states or transitions differ");
  }
  const auto add = [](std::vector<std::uint64_t>& sums, const std::vector<std::uint64_t>& more) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += more[i];
  };
  add(impl_.states, other.impl_.states);
  add(impl_.transitions, other.impl_.transitions);
  return *this;
}

bool Coverage::complete() const {
  const detail::Uncovered uncovered = detail::uncovered_in(*this);
  return uncovered.states.empty() && uncovered.transitions.empty();
}

std::vector<std::string> Coverage::uncovered_states() const {
  return detail::never_counted(detail::counted_states(*this));
}

std::vector<std::string> Coverage::uncovered_transitions() const {
  return detail::never_counted(detail::counted_transitions(*this));
}

std::string Coverage::to_dot() const {
  return detail::draw_dot(impl_.flow, detail::uncovered_in(*this));
}

std::string Coverage::to_mermaid() const {
  return detail::draw_mermaid(impl_.flow, detail::uncovered_in(*this));
}

std::ostream& operator<<(std::ostream& out, const Coverage& coverage) {
  const detail::CoverageTotals totals = detail::totals_of(coverage);
  out << "States: " << totals.states_covered << " of " << totals.states << '\n';
  detail::print_counts(out, detail::counted_states(coverage));
  out << "Transitions: " << totals.transitions_covered << " of " << totals.transitions << '\n';
  detail::print_counts(out, detail::counted_transitions(coverage));
  return out;
}

}  // namespace testing
}  // namespace sceneflow

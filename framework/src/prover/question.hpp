#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prover/layout.hpp"
#include "prover/prover.hpp"

namespace sceneflow::detail::proving {

/// A state of the outermost flow, or of one of its inner flows. Those may share their definition,
/// so it takes the path to tell them apart.
struct StatePath {
  const CompiledState* state;
  std::string prefix;  // such as "quest/"
  StateId outer;       // the state of the outermost flow that it is, or that it lies in

  [[nodiscard]] bool is(const Chart& chart, const CompiledState& other) const;
  [[nodiscard]] bool is_active_in(Chart& outermost) const;
};

struct Invariant {
  struct Variable {
    std::string path;
    StateId outer;  // the state that runs its flow, or `no_state` in the outermost flow
  };

  /// False too if it cannot be worked out.
  [[nodiscard]] bool holds_in(Chart& outermost) const;
  [[nodiscard]] std::vector<CellId> cells_in(const Layout& layout) const;

  Expression expression;
  // The expression's operations index these two.
  std::vector<Variable> variables{};
  std::vector<StatePath> states{};
};

/// What is to be proved, with its names looked up.
struct Question {
  std::optional<StatePath> goal;  // nothing for the end
  std::vector<StatePath> unless_states;
  std::vector<Invariant> invariants;
};

Result<Question> read_question(const Definition& flow, const ProofSettings& settings);

}  // namespace sceneflow::detail::proving

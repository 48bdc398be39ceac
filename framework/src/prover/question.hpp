#pragma once

#include <vector>

#include "machine/chart.hpp"
#include "prover/prover.hpp"

namespace sceneflow::detail::proving {

/// What is to be proved, with its names looked up.
struct Question {
  const CompiledState* goal = nullptr;  // null for the end
  std::vector<Expression> invariants;

  /// The first invariant that does not hold, or cannot be worked out. Null if all hold.
  [[nodiscard]] const Expression* broken_in(Chart& outermost) const;
};

Result<Question> read_question(const Definition& flow, const ProofSettings& settings);

}  // namespace sceneflow::detail::proving

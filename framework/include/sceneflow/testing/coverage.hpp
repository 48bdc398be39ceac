#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <sceneflow/detail/access.hpp>
#include <sceneflow/flow.hpp>

namespace sceneflow::testing {

/// How often each state of a flow was entered and each transition taken. Histories do not count as
/// states, and an inner flow counts as one command.
class Coverage {
 public:
  /// Nothing is covered yet.
  explicit Coverage(const AnyFlow& flow);

  /// Sums up tests. `other` may be of another build of the same flow; any other flow is refused.
  Coverage& operator+=(const Coverage& other);

  /// Whether every state was entered and every transition taken.
  [[nodiscard]] bool complete() const;

  /// In declaration order.
  [[nodiscard]] std::vector<std::string> uncovered_states() const;

  /// In declaration order. Each reads as in `play: hit [is_dead] -> lost`.
  [[nodiscard]] std::vector<std::string> uncovered_transitions() const;

  /// The flow's diagram, with what is uncovered marked.
  [[nodiscard]] std::string to_dot() const;

  /// The same as a Mermaid flowchart.
  [[nodiscard]] std::string to_mermaid() const;

  /// A table of every state and transition with its count.
  friend std::ostream& operator<<(std::ostream& out, const Coverage& coverage);

 private:
  friend struct detail::Access;

  struct Counts {
    AnyFlow flow;
    std::vector<std::uint64_t> states;       // by StateId
    std::vector<std::uint64_t> transitions;  // by Transition::number
  };
  Counts impl_;
};

}  // namespace sceneflow::testing

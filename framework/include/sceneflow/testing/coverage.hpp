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

  /// Both in declaration order. A transition reads as in `play: hit [is_dead] -> lost`.
  [[nodiscard]] std::vector<std::string> uncovered_states() const;
  [[nodiscard]] std::vector<std::string> uncovered_transitions() const;

  /// The flow's diagram, with what is uncovered marked.
  [[nodiscard]] std::string to_dot() const;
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

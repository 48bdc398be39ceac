#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <sceneflow/detail/explorer.hpp>

#include "flow/definition.hpp"
#include "introspect/machine_view.hpp"

namespace sceneflow::detail::exploring {

/// Numbers the states and the transitions of a flow, and of the flows that it includes, in one
/// range each. A flow that a command starts by itself is added when a run first meets it.
class FlowIndex {
 public:
  struct Entry {
    SharedDefinition definition;
    std::string path;  // of the first state that runs it, such as "game/shop"; empty for the first
    std::size_t first_state;
    std::size_t first_transition;
    std::vector<StateId> possible_traps;
  };

  struct Edge {
    std::size_t source;
    std::vector<std::size_t> targets;
  };

  /// It leaves out the flow of a state that is stubbed.
  explicit FlowIndex(const ExplorerSettings& settings);

  /// The explored flow first, and each included one once, depth first.
  [[nodiscard]] const std::deque<Entry>& flows() const noexcept { return flows_; }

  /// Null for a flow that is not among them.
  [[nodiscard]] const Entry* find(const Definition& flow) const;

  /// The same for a flow that is running, which is added if it is new. A command may build its flow
  /// anew in each run, so two that have the same states and transitions count as one. Null once
  /// there are too many.
  const Entry* meet(const Chart& flow);

  [[nodiscard]] bool has_possible_traps() const noexcept { return has_possible_traps_; }
  [[nodiscard]] std::size_t state_count() const noexcept { return state_count_; }
  [[nodiscard]] const std::vector<Edge>& transitions() const noexcept { return transitions_; }

 private:
  struct Position {
    std::weak_ptr<const Definition> flow;  // once that has expired, the address may be another's
    std::size_t index;                     // in `flows_`
  };

  void add(const SharedDefinition& flow, const std::string& path);
  [[nodiscard]] std::string path_of(const Chart& flow) const;

  const ExplorerSettings& settings_;
  std::deque<Entry> flows_;
  std::map<const Definition*, Position> positions_;
  std::size_t flows_met_ = 0;
  bool has_possible_traps_ = false;
  std::size_t state_count_ = 0;
  std::vector<Edge> transitions_;
};

/// "game/shop", or only the name if the path is empty.
std::string path_to(const std::string& path, std::string_view name);

}  // namespace sceneflow::detail::exploring

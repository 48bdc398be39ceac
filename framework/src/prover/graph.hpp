#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <sceneflow/detail/function_ref.hpp>

namespace sceneflow::detail::proving {

using NodeId = std::uint32_t;

/// Situations and the steps between them. Nodes get their edges in the order of their numbers, and
/// those that have none yet are the frontier. Node 0 is the machine before its start.
class Graph {
 public:
  struct Edge {
    NodeId target;
    std::uint32_t label;
  };

  void add_edge(NodeId target, std::uint32_t label) { edges_.push_back({target, label}); }
  /// The edges since the last call are those of the next node.
  void close_node() { ends_.push_back(edges_.size()); }

  [[nodiscard]] NodeId closed() const noexcept { return static_cast<NodeId>(ends_.size() - 1); }
  [[nodiscard]] std::size_t edge_count() const noexcept { return edges_.size(); }
  [[nodiscard]] std::size_t memory() const noexcept;

  /// Also marks each node from which a marked one can be reached.
  void mark_sources(std::vector<bool>& marked) const;

  /// What an edge adds to a script. Of several in a row that are waits, only the first counts.
  struct Cost {
    std::uint32_t steps;
    bool is_wait;
  };

  /// The cheapest way from node 0 to one that is wanted. There must be one.
  [[nodiscard]] std::vector<Edge> cheapest_path(const std::vector<bool>& wanted,
                                                FunctionRef<Cost(std::uint32_t label)> cost) const;

 private:
  [[nodiscard]] std::span<const Edge> edges_of(NodeId node) const noexcept;

  std::vector<Edge> edges_;
  std::vector<std::size_t> ends_{0};
};

}  // namespace sceneflow::detail::proving

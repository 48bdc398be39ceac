#include "prover/graph.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

#include <sceneflow/assert.hpp>

namespace sceneflow::detail::proving {

std::size_t Graph::memory() const noexcept {
  // `mark_sources` needs a number more for each edge and node.
  return edges_.capacity() * sizeof(Edge) + edges_.size() * sizeof(NodeId) +
         2 * ends_.capacity() * sizeof(std::size_t);
}

std::span<const Graph::Edge> Graph::edges_of(NodeId node) const noexcept {
  if (node >= closed()) return {};
  return std::span{edges_}.subspan(ends_[node], ends_[node + 1] - ends_[node]);
}

void Graph::mark_sources(std::vector<bool>& marked) const {
  std::vector<std::size_t> starts(marked.size() + 1);  // of each node's sources, once those are in
  for (const Edge& edge : edges_) ++starts[edge.target];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<NodeId> sources(edges_.size());
  for (NodeId node = 0; node < closed(); ++node) {
    for (const Edge& edge : edges_of(node)) sources[--starts[edge.target]] = node;
  }
  std::vector<NodeId> pending;
  for (NodeId node = 0; node < marked.size(); ++node) {
    if (marked[node]) pending.push_back(node);
  }
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    for (std::size_t at = starts[node]; at < starts[node + 1]; ++at) {
      if (marked[sources[at]]) continue;
      marked[sources[at]] = true;
      pending.push_back(sources[at]);
    }
  }
}

/// Dijkstra's algorithm. Each node counts twice: as reached by a wait, and by anything else.
std::vector<Graph::Edge> Graph::cheapest_path(const std::vector<bool>& wanted,
                                              FunctionRef<Cost(std::uint32_t)> cost) const {
  struct Arrival {
    std::uint32_t steps = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t label = 0;
    std::size_t from = 0;
  };
  using Pending = std::pair<std::uint32_t, std::size_t>;
  std::vector<Arrival> arrivals(2 * wanted.size());
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending;
  pending.emplace(arrivals[0].steps = 0, 0);
  while (!wanted[pending.top().second / 2] || pending.top().second == 0) {
    const auto [steps, from] = pending.top();
    pending.pop();
    if (steps == arrivals[from].steps) {
      for (const Edge& edge : edges_of(static_cast<NodeId>(from / 2))) {
        const auto [more, is_wait] = cost(edge.label);
        const std::size_t to = 2 * std::size_t{edge.target} + (is_wait ? 1 : 0);
        const std::uint32_t total = steps + more - (is_wait && from % 2 == 1 ? 1 : 0);
        if (total >= arrivals[to].steps) continue;
        arrivals[to] = {total, edge.label, from};
        pending.emplace(total, to);
      }
    }
    SCENEFLOW_ASSERT(!pending.empty(), "every node was reached from the first");
  }
  std::vector<Edge> path;
  for (std::size_t at = pending.top().second; at != 0; at = arrivals[at].from) {
    path.push_back({static_cast<NodeId>(at / 2), arrivals[at].label});
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace sceneflow::detail::proving

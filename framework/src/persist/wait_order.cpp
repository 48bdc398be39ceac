#include "persist/wait_order.hpp"

#include <algorithm>
#include <limits>

namespace sceneflow::detail {

WaitOrder::~WaitOrder() {
  for (const Ranked& ranked : ranks_) ranked.node->unpin();
  for (const Script& script : scripts_) script.node->unpin();
}

void WaitOrder::add(Node& node, std::uint32_t rank) {
  ranks_.push_back({&node, rank});
  node.pin();
}

void WaitOrder::add(Node& script, std::uint32_t rank, const std::vector<std::uint32_t>& ranks) {
  if (ranks.empty()) return add(script, rank);
  scripts_.push_back({&script, rank, ranks});
  script.pin();
}

void WaitOrder::add_waits_of(const Script& script) {
  std::size_t count = 0;
  for_each_in_line(*script.node, [&count](const Node& /*node*/) { ++count; });
  if (count != script.ranks.size()) return add(*script.node, script.rank);
  auto rank = script.ranks.begin();
  for_each_in_line(*script.node, [&](Node& node) { add(node, *rank++); });
}

/// What the save does not know comes last.
std::uint32_t WaitOrder::rank_of(const Node& node) const noexcept {
  for (const Node* at = &node; at != nullptr; at = at->parent()) {
    if (at != &node && at->kind() == Node::Kind::scope) break;
    const Ranked* found = std::ranges::lower_bound(ranks_, at, {}, &Ranked::node);
    if (found == ranks_.end() || found->node != at) continue;
    if (found->rank > 0) return found->rank;
    break;
  }
  return std::numeric_limits<std::uint32_t>::max();
}

void WaitOrder::restore(Host& outermost) {
  for (const Script& script : scripts_) add_waits_of(script);
  std::ranges::sort(ranks_, {}, &Ranked::node);
  ScratchList<Ranked> line{pool_};
  outermost.for_each_node([&](Node& node) {
    if (node.is_in_line()) line.push_back({&node, rank_of(node)});
  });
  const auto by_order = [](const Ranked& each) { return each.node->order; };
  const auto by_rank = [](const Ranked& each) { return std::pair{each.rank, each.node->order}; };
  std::ranges::sort(line, {}, by_rank);
  if (std::ranges::is_sorted(line, {}, by_order)) return;
  for (const Ranked& each : line) each.node->go_to_end_of_line();
}

}  // namespace sceneflow::detail

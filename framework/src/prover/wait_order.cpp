#include "prover/wait_order.hpp"

#include <algorithm>

#include "command/scope.hpp"
#include "prover/byte_table.hpp"
#include "prover/saved_commands.hpp"

namespace sceneflow::detail::proving {
namespace {

/// The ranks from here on are of waits that compete with those of other regions.
constexpr std::uint32_t first_shared_rank = 1U << 30U;

using RankVisitor = FunctionRef<void(std::uint32_t& rank)>;

void for_each_rank(Save::State& state, RankVisitor visit);

/// Visits the ranks of the flow itself, and not those of its states.
void for_each_rank(Save& save, RankVisitor visit) {
  visit(save.poll_rank);
  for (SavedEvent& event : save.events) visit(event.rank);
}

void for_each_rank(Save::State& state, RankVisitor visit) {
  visit(state.rank);
  for_each_saved_command(state, [&](Save::Command& command) {
    visit(command.rank);
    for (std::uint32_t& rank : command.ranks) visit(rank);
    if (!command.ranks.empty()) command.rank = command.ranks.front();
  });
  for_each_inner(state, [&](Save& inner) {
    for_each_rank(inner, visit);
    for (Save::State& each : inner.states) for_each_rank(each, visit);
  });
}

/// Waits of two kinds never compete, so their order does not count.
Wait kind_of(const Node& node) noexcept {
  if (node.wait() == Wait::unscaled_timer) return Wait::timer;
  return node.wait() == Wait::condition ? Wait::frame : node.wait();
}

}  // namespace

WaitOrder::WaitOrder(Chart& outermost, const Layout& layout, bool are_regions_coupled) {
  std::vector<std::pair<const Node*, std::uint32_t>> waiting;  // with the save's rank
  outermost.for_each_node([&](const Node& node) {
    if (node.is_in_line()) waiting.emplace_back(&node, 0);
  });
  std::ranges::sort(waiting, {}, [](const auto& each) { return each.first->order; });
  for (std::uint32_t i = 0; i < waiting.size(); ++i) waiting[i].second = i + 1;
  std::ranges::stable_sort(waiting, {}, [](const auto& each) { return kind_of(*each.first); });

  ranks_.resize(waiting.size() + 1);
  std::map<std::pair<RegionId, const Host*>, std::uint32_t> counts;
  for (const auto& [node, rank] : waiting) {
    const Wait kind = kind_of(*node);
    const RegionId region = layout.region_of(*node);
    SCENEFLOW_ASSERT(region != no_region, "at rest, all that waits has its state");
    if (kind == Wait::frame_end && !are_regions_coupled) continue;
    if (kind == Wait::event &&
        (chart_of(*node).is_inner ||
         !(are_regions_coupled || layout.regions[region].shares_awaited_event))) {
      ranks_[rank] = ++counts[{region, &node->host()}];
      continue;
    }
    ranks_[rank] = first_shared_rank + counts[{region, nullptr}]++;
    // An inner flow goes to the end of its line with each event that reaches it.
    const bool moves_back = node->inner_host() != nullptr && !Scope::is_deaf(*node);
    put_number(interleaving, region);
    put_number(interleaving, static_cast<unsigned>(kind) * 4 + (node->paused() ? 2U : 0U) +
                                 (moves_back ? 1U : 0U));
  }
}

void WaitOrder::localize(Save& save) const {
  const auto translate = [this](std::uint32_t& rank) { rank = ranks_[rank]; };
  for_each_rank(save, translate);
  for (Save::State& state : save.states) for_each_rank(state, translate);
}

void interleave(Save& save, const Layout& layout, std::string_view interleaving) {
  if (interleaving.empty()) return;
  std::vector<std::vector<std::uint32_t>> ranks(layout.regions.size());
  for (std::uint32_t rank = first_shared_rank; !interleaving.empty(); take_number(interleaving)) {
    ranks[take_id(interleaving)].push_back(rank++);
  }
  RegionId region = root_region;
  const auto translate = [&](std::uint32_t& rank) {
    if (rank >= first_shared_rank) rank = ranks[region][rank - first_shared_rank];
  };
  for_each_rank(save, translate);
  for (Save::State& state : save.states) {
    region =
        state.name.empty() ? root_region : layout.region_of(layout.flow.index.find(state.name));
    for_each_rank(state, translate);
  }
}

}  // namespace sceneflow::detail::proving

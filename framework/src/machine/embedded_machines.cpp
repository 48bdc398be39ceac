#include "machine/embedded_machines.hpp"

#include <map>

#include "command/scope.hpp"
#include "machine/machine.hpp"

namespace sceneflow::detail {
namespace {

/// The machines whose owners were placed in the loop's pool by this machine's code, by that place.
struct EmbeddedMachines final : Part<EmbeddedMachines, PartId::embedded_machines> {
  explicit EmbeddedMachines(const Chart& chart) noexcept : by_place(&chart.pool()) {}
  std::pmr::map<const void*, Scheduler*> by_place;
};

/// The other side of an entry there.
struct Embedding final : Part<Embedding, PartId::embedding> {
  Embedding(Chart& embedder, const void* owner, Scheduler& own) : outer(embedder), place(owner) {
    outer->part<EmbeddedMachines>().by_place[place] = &own;
  }
  ~Embedding() { outer->parts.find<EmbeddedMachines>()->by_place.erase(place); }

  Retained<Chart> outer;
  const void* place;
};

SCENEFLOW_NOINLINE void embed(Chart& chart, const MachineRef& owner) noexcept {
  forget_place_of(chart);
  auto* running = static_cast<Scheduler*>(chart.scheduler.loop.running_client);
  if (running == nullptr || running == &chart.scheduler || !chart.pool().contains(&owner)) return;
  Chart& outer = static_cast<Machine&>(running->owner()).chart();
  const auto add = [&] {
    chart.parts.add<Embedding>(chart.pool(), outer, &owner, chart.scheduler);
  };
  if (!try_allocating(add)) running->on_out_of_memory();
}

}  // namespace

void note_place_of(const MachineRef& owner) noexcept {
  auto* chart = static_cast<Chart*>(Access::impl(owner));
  if (chart == nullptr || chart->scheduler.loop.closed()) return;
  if (chart->scheduler.loop.running_client != nullptr || chart->parts.has_any<Embedding>()) {
    embed(*chart, owner);
  }
}

void forget_place_of(Chart& outermost) noexcept {
  outermost.parts.remove<Embedding>(outermost.pool());
}

void stop_embedded_machines(Node& node) noexcept {
  if (node.kind() == Node::Kind::scope) {
    static_cast<Scope&>(node).for_each_held_machine([](const MachineRef& owner) {
      if (const Host* host = Access::impl(owner)) host->scheduler.owner().shut_down();
    });
  }
  auto* embedded = chart_of(node).outermost().parts.find<EmbeddedMachines>();
  if (embedded == nullptr) return;
  node.for_each_object([&](const void* begin, std::size_t size) {
    const void* end = static_cast<const std::byte*>(begin) + size;
    while (true) {  // each that shuts down takes itself out
      const auto found = embedded->by_place.lower_bound(begin);
      if (found == embedded->by_place.end() || !std::less<>{}(found->first, end)) return;
      found->second->owner().shut_down();
    }
  });
}

}  // namespace sceneflow::detail

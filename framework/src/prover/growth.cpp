#include "prover/growth.hpp"

#include <algorithm>
#include <numeric>

#include "core/names.hpp"
#include "core/text.hpp"

namespace sceneflow::detail::proving {
namespace {

constexpr std::size_t most_counted = 20'000;

}  // namespace

Growth::Growth(const Layout& layout, const CellCodec& codec)
    : layout_(layout), codec_(codec), seen_(layout.size()) {
  for (const auto& [name, id] : layout.flow.model.variable_ids) {
    seen_[layout.cell_of(id)].variable = name;
  }
  for (const Layout::Region& region : layout.regions) {
    for (const auto& [name, cell] : region.variables) {
      seen_[cell].variable = name;
      seen_[cell].region = region.top->name;
    }
  }
}

void Growth::note(CellId cell, std::uint32_t number) {
  Seen& seen = seen_[cell];
  if (number != 0 && seen.all.size() < most_counted && seen.all.insert(number).second) {
    seen.in_order.push_back(number);
  }
}

exploring::SeenValues Growth::samples(std::size_t most) const {
  exploring::SeenValues samples;
  for (const Seen& seen : seen_) {
    if (seen.variable.empty()) continue;
    std::vector<Value>& values = samples[std::string{seen.variable}];
    for (const std::uint32_t number : seen.in_order) {
      codec_.for_each_value(number, [&](Value&& value) {
        if (values.size() < most && std::ranges::count(values, value) == 0) {
          values.push_back(std::move(value));
        }
      });
    }
  }
  return samples;
}

std::string Growth::describe(std::size_t most) const {
  const auto count = [this](CellId cell) { return seen_[cell].all.size(); };
  std::vector<CellId> cells(seen_.size());
  std::iota(cells.begin(), cells.end(), CellId{0});
  std::ranges::stable_sort(cells, std::greater{}, count);
  const std::size_t least = std::max<std::size_t>(count(cells.front()) / 10, 2);
  std::erase_if(cells, [&](CellId cell) { return count(cell) < least; });
  const std::size_t named = std::min(cells.size(), most);
  std::string text = join_text(std::span{cells}.first(named), ". ",
                               [this](CellId cell) { return describe_cell(cell); });
  if (named == cells.size()) return text;
  return text + ". Other variables and regions that multiply this: " +
         std::to_string(cells.size() - named);
}

std::string Growth::describe_cell(CellId cell) const {
  const Seen& seen = seen_[cell];
  const std::string count =
      (seen.all.size() == most_counted ? "at least " : "") + std::to_string(seen.all.size());
  if (!seen.variable.empty()) {
    const std::string where = seen.region.empty() ? "" : " in " + in_quotes(seen.region);
    return in_quotes(seen.variable) + where + " grew to " + count + " values";
  }
  if (cell == layout_.order_cell()) return "The regions waited in " + count + " orders";
  const std::string subject = cell == root_region ? "The states, timers and held events"
                                                  : "The states and timers of " +
                                                        in_quotes(layout_.regions[cell].top->name);
  return subject + " came in " + count + " combinations";
}

}  // namespace sceneflow::detail::proving

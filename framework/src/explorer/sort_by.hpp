#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace sceneflow::detail::exploring {

/// A stable sort by the number that `key` gives. It sorts only pairs of numbers, so that the
/// algorithm is compiled once for all types of item.
template <class Item, class Key>
void sort_by(std::vector<Item>& items, const Key& key) {
  std::vector<std::pair<std::size_t, std::size_t>> order;  // keys and positions
  order.reserve(items.size());
  for (const Item& item : items) order.emplace_back(key(item), order.size());
  std::sort(order.begin(), order.end());

  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const auto& each : order) sorted.push_back(std::move(items[each.second]));
  items.swap(sorted);
}

}  // namespace sceneflow::detail::exploring

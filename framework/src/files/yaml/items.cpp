#include "files/yaml/items.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/args_node.hpp"

namespace sceneflow::detail {

Args map_of(Items entries) { return make_args({ArgsNode::Kind::map, {}, std::move(entries), {}}); }

void put_items(Items& entries, std::string_view key, Items items) {
  if (items.empty()) return;
  entries.push_back(
      keyed(std::string{key}, items.size() == 1 ? items.front() : Args::list(std::move(items))));
}

Items maps_of(const Items& entries) {
  Items maps;
  std::unordered_set<std::string_view> keys;
  auto first = entries.begin();
  for (auto entry = first; entry != entries.end(); ++entry) {
    if (keys.insert(entry->key()).second) continue;
    maps.push_back(map_of({std::exchange(first, entry), entry}));
    keys = {entry->key()};
  }
  if (first != entries.end()) maps.push_back(map_of({first, entries.end()}));
  return maps;
}

Items grouped(const Items& entries) {
  Items groups;
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last = std::find_if(first, entries.end(),
                                   [&](const Args& entry) { return entry.key() != first->key(); });
    put_items(groups, first->key(), {first, last});
    first = last;
  }
  return groups;
}

}  // namespace sceneflow::detail

#pragma once

#include <string_view>
#include <vector>

#include <sceneflow/args.hpp>

// What the YAML writer builds its tree with.

namespace sceneflow::detail {

using Items = std::vector<Args>;

Args map_of(Items entries);

/// Adds nothing for no items, and one item without brackets.
void put_items(Items& entries, std::string_view key, Items items);

/// A map, or a list of maps where a key comes again, since the order of the entries counts.
Items maps_of(const Items& entries);

/// Merges neighbouring entries that have the same key into one.
Items grouped(const Items& entries);

}  // namespace sceneflow::detail

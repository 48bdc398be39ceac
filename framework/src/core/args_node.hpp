#pragma once

#include <string>
#include <vector>

#include <sceneflow/args.hpp>

#include "core/place.hpp"

// What is inside `Args`. The YAML reader and writer use it as their document tree.

namespace sceneflow::detail {

struct ArgsNode {
  enum class Kind : unsigned char { nothing, text, list, map };

  /// A variable's first value is a text if it has quotes. A writer keeps only those it `needs`.
  enum class Quotes : unsigned char { none, read, needed };

  Kind kind = Kind::nothing;
  std::string text;         // for `nothing`, how a file spelled it: "null", "~" or not at all
  std::vector<Args> items;  // those of a map have keys
  Place place;
  Quotes quotes = Quotes::none;
};

SCENEFLOW_API Args make_args(ArgsNode node);

/// `value` as it stands in a map, under the text `key`.
SCENEFLOW_API Args keyed(const Args& key, Args value);

SCENEFLOW_API const ArgsNode& node_of(const Args& args) noexcept;
SCENEFLOW_API const ArgsNode& key_node_of(const Args& args) noexcept;

/// For a message: "'its text'", "a list", "a map" or "nothing".
SCENEFLOW_API std::string describe(const Args& args);

}  // namespace sceneflow::detail

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <sceneflow/args.hpp>
#include <sceneflow/event.hpp>

// A `send` step gives an event's args as `count=3 "kind=wild herb"`.

namespace sceneflow::detail {

using PayloadEntry = std::pair<std::string, std::string>;

SCENEFLOW_API std::string print_payload_entries(std::span<const PayloadEntry> entries);

/// The same of args. Nothing unless they are a map of texts that `parse_payload_entries` gives
/// back.
SCENEFLOW_API std::optional<std::string> print_payload_entries(const Args& args);

/// Nothing for a text of another form.
SCENEFLOW_API std::optional<Args> parse_payload_entries(std::string_view text);

}  // namespace sceneflow::detail

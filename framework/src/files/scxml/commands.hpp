#pragma once

#include <optional>

#include "files/scxml/content.hpp"

namespace sceneflow::detail {

/// An `<invoke>`, or an element of ours that is written like one, such as `<flow:via>`. It runs a
/// command of the game's, another flow, or the `<flow:script>` inside it.
std::optional<CommandSpec> read_command(const XmlElement& element, ReadContext::Role role,
                                        ScxmlContent& content, ReadContext& context);

}  // namespace sceneflow::detail

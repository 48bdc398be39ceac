#pragma once

#include <optional>

#include "files/scxml/xml_element.hpp"

// A sketch is a chart that is read only to be drawn. Each script in it becomes a guard, action or
// command that has the script's text as its name.

namespace sceneflow::detail {

Guard sketched_guard(const Token& condition, ReadContext& context);

/// Nothing for an element that can hold no script, which is read as always.
std::optional<Action> sketched_action(const XmlElement& element, ReadContext& context);

CommandSpec sketched_command(const XmlElement& invoke, ReadContext& context);

}  // namespace sceneflow::detail

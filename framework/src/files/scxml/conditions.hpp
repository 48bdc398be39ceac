#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "files/scxml/content.hpp"

// A `cond` is a list of guards with `&&` between them, or else one expression. An item of such a
// list is `true`, `false`, `In('state')` or a guard's name, with or without `!`. In version 2 it
// may also be a variable, or an expression in brackets.

namespace sceneflow::detail {

/// The guards of the element's `cond`.
std::vector<Guard> read_condition(const XmlElement& element, ScxmlContent& content,
                                  ReadContext& context);

/// Adds the guards of a `<flow:guard>`, which can give one its args.
void read_guard_element(const XmlElement& element, std::vector<Guard>& guards,
                        ScxmlContent& content, ReadContext& context);

/// Whether an expression that is all of a `cond` needs brackets, not to be read as a list.
bool looks_like_a_list(std::string_view expression);

}  // namespace sceneflow::detail

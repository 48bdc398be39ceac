#pragma once

#include <optional>
#include <string>

#include "files/scxml/content.hpp"

// SCXML's data model, as far as variables and expressions can stand for it.

namespace sceneflow::detail {

/// Adds a variable for each `<data>` of the chart, in the order of the file.
void read_variables(const XmlElement& root, ScxmlContent& content, ReadContext& context);

std::optional<Action> read_assign(const XmlElement& element, ReadContext& context);

/// Gives the action what the `namelist`, `<param>`, `<content>` or `<flow:args>` of a `<send>` say.
void read_payload(const XmlElement& element, Action& send, ScxmlContent& content,
                  ReadContext& context);

/// The `namelist` and the `<param>` elements of an `<invoke>`, as its command's args.
Args read_invoke_parameters(const XmlElement& invoke, ScxmlContent& content, ReadContext& context);

/// The attribute, or the one with "expr" after its name if that only holds a text in quotes.
std::optional<Token> attribute_or_literal(const XmlElement& element, const std::string& name,
                                          ReadContext& context);

}  // namespace sceneflow::detail

#pragma once

#include <string>
#include <string_view>

namespace sceneflow::detail {

inline constexpr std::string_view scxml_namespace = "http://www.w3.org/2005/07/scxml";
inline constexpr std::string_view own_namespace = "urn:sceneflow:1";

/// A name as one XML token. Any other character is written as its code: "main menu" becomes
/// "main_x0020_menu". An id, unlike an event, also cannot begin with a digit.
std::string escape_id(std::string_view name);
std::string escape_event(std::string_view name);

/// As `escape_id`, but the result is never a variable's name or a keyword.
std::string escape_first_letter(std::string_view name);

/// Any text as an attribute's value. Only what XML would lose is written as its code.
std::string escape_text(std::string_view text);

std::string unescape_name(std::string_view token);

/// Whether the text can be a guard's or action's name, as opposed to a piece of script.
bool is_plain_name(std::string_view text);

}  // namespace sceneflow::detail

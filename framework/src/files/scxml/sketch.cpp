#include "files/scxml/sketch.hpp"

#include "core/text.hpp"
#include "core/utf8.hpp"
#include "diagram/captions.hpp"

namespace sceneflow::detail {
namespace {

Token as_name(std::string_view script, const Place& place) {
  return {printable(shortened(with_single_spaces(script))), place};
}

/// The first of those attributes that the element has, or else `fallback`.
std::string first_of(const XmlElement& element, std::initializer_list<std::string_view> attributes,
                     std::string_view fallback = "...") {
  for (const std::string_view name : attributes) {
    if (auto found = element.expression(name)) return std::move(found->name);
  }
  return std::string{fallback};
}

}  // namespace

Guard sketched_guard(const Token& condition, ReadContext& context) {
  return context.guard(as_name(condition.name, condition.place));
}

std::optional<Action> sketched_action(const XmlElement& element, ReadContext& context) {
  const std::string kind{element.name()};
  std::string text;
  if (kind == "script") {
    text = element.text();
    if (text.empty()) text = first_of(element, {"src"}, kind);
  } else if (kind == "assign") {
    text = first_of(element, {"location"}) + " = " + first_of(element, {"expr"});
  } else if (kind == "foreach") {
    text = "for each of " + first_of(element, {"array"});
  } else if (kind == "send" || kind == "cancel") {
    text = kind + ' ' + first_of(element, {"event", "eventexpr", "sendid", "sendidexpr"});
    if (const std::string delay = first_of(element, {"delay", "delayexpr"}, ""); !delay.empty()) {
      text += " in " + delay;
    }
  } else {
    return std::nullopt;
  }
  return context.action(as_name(text, element.place()));
}

CommandSpec sketched_command(const XmlElement& invoke, ReadContext& context) {
  const std::string name = first_of(invoke, {"src", "srcexpr", "flow:file", "id"}, "<invoke>");
  return context.command(as_name(name, invoke.place()), {}, ReadContext::Role::run);
}

}  // namespace sceneflow::detail

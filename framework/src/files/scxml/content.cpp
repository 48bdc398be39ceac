#include "files/scxml/content.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/duration_text.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "files/common/dollars.hpp"
#include "files/io/text_file.hpp"
#include "files/scxml/conditions.hpp"
#include "files/scxml/data_model.hpp"
#include "files/scxml/names.hpp"
#include "files/scxml/sketch.hpp"
#include "files/yaml_tree/tree.hpp"

namespace sceneflow::detail {
namespace {

std::string text_or_empty(const std::optional<Token>& attribute) {
  return attribute ? attribute->name : std::string{};
}

}  // namespace

Token ScxmlContent::name(Token token) const {
  if (is_escaped_) token.name = unescape_name(token.name);
  return token;
}

std::vector<Token> ScxmlContent::names(const std::optional<Token>& list) {
  std::vector<Token> all;
  if (!list) return all;
  Budget left = context_.budgets.parts;  // the caller spends them
  for (std::string_view rest = list->name; !rest.empty();) {
    left.spend(list->place);
    const std::string_view token = rest.substr(0, rest.find(' '));
    all.push_back(name({std::string{token}, list->place}));
    rest = trimmed(rest.substr(token.size()));
  }
  return all;
}

std::optional<bool> ScxmlContent::flag(const std::optional<Token>& attribute) {
  if (!attribute) return std::nullopt;
  const std::optional<bool> value = parse_bool(attribute->name);
  if (!value) context_.findings.error(attribute->place, "this must be true or false");
  return value;
}

Duration ScxmlContent::duration(const Token& text) {
  std::string lower = ascii_lower(text.name);
  const int factor = lower.ends_with('d') ? 24 : 1;
  if (lower.ends_with('d')) lower.back() = 'h';
  if (lower.ends_with('m')) lower += "in";
  const std::optional<Duration> parsed = parse_duration(lower);
  if (parsed && *parsed < AnyDuration::never / factor) return *parsed * factor;
  return context_.duration(text);  // reports it
}

void ScxmlContent::add_actions(const XmlElement& block, std::vector<Action>& actions) {
  block.for_each_child([&](const XmlElement& child) { add_action(block, child, actions); });
}

void ScxmlContent::add_action(const XmlElement& parent, const XmlElement& element,
                              std::vector<Action>& actions) {
  const std::string_view kind = element.name();
  if (auto sketch = context_.is_sketch ? sketched_action(element, context_) : std::nullopt) {
    actions.push_back(std::move(*sketch));
  } else if (kind == "script") {
    if (auto call = script(element)) actions.push_back(std::move(*call));
  } else if (kind == "if") {
    actions.push_back(choice(element));
  } else if (kind == "send" || kind == "raise") {
    actions.push_back(send(element));
  } else if (kind == "cancel") {
    element.allow({"sendid"});
    element.expect_empty();
    actions.push_back(context_.action(Action::Kind::cancel, element.place()));
    actions.back().id = text_or_empty(element.required("sendid"));
  } else if (kind == "log") {
    actions.push_back(log(element));
  } else if (kind == "assign") {
    if (auto assignment = read_assign(element, context_)) actions.push_back(std::move(*assignment));
  } else if (kind == "call") {
    context_.need_version_2(element.place(), "<flow:call>");
    element.allow({"action"});
    std::optional<Args> given = only_args(element);
    if (const auto action = element.required("action")) {
      actions.push_back(context_.action(name(*action), std::move(given)));
    }
  } else {
    parent.report_misplaced(element);
  }
}

std::optional<Action> ScxmlContent::script(const XmlElement& element) {
  element.allow({"src"});
  std::string text = element.text();
  if (!element.attribute("src") && is_plain_name(text)) {
    return context_.action(name({std::move(text), element.place()}));
  }
  context_.findings.error(element.place(),
                          "this <script> needs a script engine, and Sceneflow has "
                          "none; it may only hold an action's name");
  return std::nullopt;
}

Action ScxmlContent::log(const XmlElement& element) {
  element.allow({"label", "expr"});
  element.expect_empty();
  Action action = context_.action(Action::Kind::log, element.place());
  action.id = text_or_empty(element.attribute("label"));
  const std::optional<Token> text = element.expression("expr");
  action.text = text_or_empty(text);
  if (text && !context_.model.variables.empty()) action.expression = context_.expression(*text);
  return action;
}

Action ScxmlContent::send(const XmlElement& element) {
  const bool is_send = element.name() == "send";
  Action action =
      context_.action(is_send ? Action::Kind::send : Action::Kind::raise, element.place());
  is_send ? element.allow({"event", "eventexpr", "id", "flow:id", "delay", "delayexpr", "target",
                           "targetexpr", "type", "typeexpr", "namelist"})
          : element.allow({"event"});
  const std::optional<Token> event = is_send && element.expression("eventexpr")
                                         ? attribute_or_literal(element, "event", context_)
                                         : element.required("event");
  if (event && event->name.empty()) context_.findings.error(event->place, "the event needs a name");
  if (event) action.text = name(*event).name;
  if (!is_send) {
    element.expect_empty();
    return action;
  }
  action.id = text_or_empty(element.attribute(element.attribute("id") ? "id" : "flow:id"));
  const auto delay = attribute_or_literal(element, "delay", context_);
  if (delay && !delay->name.empty()) action.delay = duration(*delay);
  read_destination(element, action);
  read_payload(element, action, *this, context_);
  return action;
}

void ScxmlContent::read_destination(const XmlElement& element, Action& send) {
  const std::string target = text_or_empty(attribute_or_literal(element, "target", context_));
  const std::string type = text_or_empty(attribute_or_literal(element, "type", context_));
  if (send.delay == Duration::zero() && target == "#_internal") send.kind = Action::Kind::raise;
  if (send.delay == Duration::zero() && target == "#_parent") send.kind = Action::Kind::send_up;
  if ((!target.empty() && send.kind == Action::Kind::send) ||
      (!type.empty() && type != "scxml" && !type.ends_with("#SCXMLEventProcessor"))) {
    context_.findings.error(element.place(),
                            "a chart can only <send> to itself, or without a delay to '#_parent'; "
                            "leave out 'target' and 'type', or use an action");
  }
}

Action ScxmlContent::choice(const XmlElement& element) {
  if (++if_depth_ > deepest_state) {
    throw Unreadable{element.place(), "this <if> is past the nesting limit of 64 levels"};
  }
  Action action = context_.action(Action::Kind::choose, element.place());
  const auto begin_branch = [&](const XmlElement& head) {
    head.allow({"cond"});
    static_cast<void>(head.required("cond"));
    action.branches.push_back({read_condition(head, *this, context_), {}});
  };
  begin_branch(element);
  bool has_else = false;
  element.for_each_child([&](const XmlElement& child) {
    if (child.name() != "elseif" && child.name() != "else") {
      add_action(element, child, action.branches.back().actions);
      return;
    }
    child.expect_empty();
    if (has_else) context_.findings.error(child.place(), "no branch can follow <else>");
    has_else = child.name() == "else";
    if (has_else) {
      child.allow({});
      action.branches.emplace_back();
    } else {
      begin_branch(child);
    }
  });
  --if_depth_;
  return action;
}

Args ScxmlContent::data(const XmlElement& element) {
  element.allow({});
  const std::string text = element.text();
  return parse_yaml_tree({text, [place = element.place()](std::size_t) { return place; }},
                         context_.findings, context_.budgets);
}

Args ScxmlContent::args(const XmlElement& element) {
  // A chart with <data> has variables in its args, but only version 2 can name them here.
  const bool is_literal = context_.model.expands_args && !context_.is_version_2();
  const Args given = data(element);
  if (node_of(given).kind == ArgsNode::Kind::nothing) {
    return make_args({ArgsNode::Kind::map, {}, {}, element.place()});
  }
  return is_literal ? with_dollars_doubled(given) : given;
}

std::optional<Args> ScxmlContent::only_args(const XmlElement& parent) {
  std::optional<Args> found;
  parent.for_each_child([&](const XmlElement& child) {
    if (child.name() == "args" && !found) {
      found = args(child);
    } else {
      parent.report_misplaced(child);
    }
  });
  return found;
}

}  // namespace sceneflow::detail

#include "files/scxml/data_model.hpp"

#include <unordered_set>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "core/text.hpp"
#include "files/common/dollars.hpp"
#include "files/scxml/names.hpp"

namespace sceneflow::detail {
namespace {

/// The value that an element holds in place of an `expr`. By the standard, that is JSON if it can
/// be, and else a text.
std::optional<Token> inline_value(const XmlElement& element, ReadContext& context) {
  const std::string text = element.text();
  if (text.empty()) return std::nullopt;
  if (text.starts_with('[') || text.starts_with('{') || text == "null") {
    context.findings.error(element.place(),
                           "this needs a script engine; a value is a number, a boolean or a text");
    return Token{"0", element.place()};
  }
  const bool is_json = text == "true" || text == "false" || parse_number(text) ||
                       (text.starts_with('"') && unquoted(text) != text);
  return Token{
      is_json ? text : literal_of(Value::of_text(with_single_spaces(text)), Dialect::scxml),
      element.place()};
}

std::optional<Token> value_in(const XmlElement& element, ReadContext& context) {
  std::optional<Token> expression = element.expression("expr");
  if (!expression) return inline_value(element, context);
  element.expect_empty();
  return expression;
}

void read_data(const XmlElement& element, bool is_late, ScxmlContent& content,
               ReadContext& context) {
  element.allow({"id", "expr", "flow:text"});
  const std::optional<Token> id = element.required("id");
  const std::optional<Token> value = value_in(element, context);
  if (!id) return;
  Variable& variable = context.add_variable(*id);
  if (value) variable.initializer = context.expression(*value);
  if (const auto text = element.attribute("flow:text")) {
    const auto first = parse_value(content.name(*text).name, ValueType::text);
    if (!first) context.findings.error(text->place, "this text is past the limit of 65,536 bytes");
    variable.first = first.value_or(Value::of_text({}));
    variable.initializer.reset();
  }
  if (value && is_late) {
    context.findings.error(value->place,
                           "with binding=\"late\", only the chart's own <data> can have a first "
                           "value; <assign> this one in <onentry>");
  }
}

void read_variables_in(const XmlElement& state, std::size_t depth, bool is_late,
                       ScxmlContent& content, ReadContext& context) {
  if (depth > deepest_state) return;  // reading the states reports that
  state.for_each_child_named(
      {"datamodel", "state", "parallel", "final", "history"}, [&](const XmlElement& child) {
        if (child.name() != "datamodel") {
          read_variables_in(child, depth + 1, is_late, content, context);
          return;
        }
        child.for_each_child([&](const XmlElement& data) {
          data.name() == "data" ? read_data(data, is_late && depth > 0, content, context)
                                : child.report_misplaced(data);
        });
      });
}

/// Those of its `namelist`, and then those of its `<param>` elements.
std::vector<Parameter> parameters_of(const XmlElement& element, ScxmlContent& content,
                                     ReadContext& context) {
  std::vector<Parameter> all;
  std::unordered_set<std::string> names;
  const auto add = [&](const Token& name, const Token& value) {
    if (!names.insert(name.name).second) {
      context.findings.error(name.place,
                             "the parameter " + in_quotes(name.name) + " is given twice");
    }
    all.push_back({context.label("parameter", name), context.expression(value)});
  };
  for (const Token& name : content.names(element.expression("namelist"))) add(name, name);
  element.for_each_child_named({"param"}, [&](const XmlElement& parameter) {
    parameter.allow({"name", "expr", "location"});
    parameter.expect_empty();
    const std::optional<Token> name = parameter.required("name");
    const std::optional<Token> value = parameter.expression("expr");
    const std::optional<Token> location = parameter.expression("location");
    if (value.has_value() == location.has_value()) {
      context.findings.error(parameter.place(), "<param> needs either 'expr' or 'location'");
    } else if (name) {
      add(content.name(*name), value ? *value : *location);
    }
  });
  return all;
}

}  // namespace

void read_variables(const XmlElement& root, ScxmlContent& content, ReadContext& context) {
  const bool is_late = root.attribute("binding").value_or(Token{}).name == "late";
  read_variables_in(root, 0, is_late, content, context);
}

std::optional<Action> read_assign(const XmlElement& element, ReadContext& context) {
  element.allow({"location", "expr"});
  const std::optional<Token> location =
      element.required("location") ? element.expression("location") : std::nullopt;
  const std::optional<Token> value = value_in(element, context);
  if (!value) context.findings.error(element.place(), "<assign> needs the attribute 'expr'");
  return location && value ? std::optional{context.assignment(*location, *value)} : std::nullopt;
}

void read_payload(const XmlElement& element, Action& send, ScxmlContent& content,
                  ReadContext& context) {
  send.parameters = parameters_of(element, content, context);
  bool has_payload = !send.parameters.empty();
  element.for_each_child([&](const XmlElement& child) {
    if (child.name() == "param") return;
    if (child.name() != "content" && child.name() != "args") {
      element.report_misplaced(child);
    } else if (std::exchange(has_payload, true)) {
      context.findings.error(child.place(), "this <send> already has its data");
    } else if (child.name() == "args") {
      context.need_version_2(child.place(), "an event with <flow:args>");
      send.args = content.args(child);
    } else {
      child.allow({"expr"});
      if (const auto value = value_in(child, context)) send.expression = context.expression(*value);
    }
  });
}

Args read_invoke_parameters(const XmlElement& invoke, ScxmlContent& content, ReadContext& context) {
  ArgsNode map{ArgsNode::Kind::map, {}, {}, invoke.place()};
  for (const auto& [name, value] : parameters_of(invoke, content, context)) {
    const auto text =
        as_args_text(value.text, context.variable_names(), context.model.expands_args);
    if (!text) {
      context.findings.error(value.place, in_quotes(value.text) +
                                              " is neither a variable nor a plain value, which is "
                                              "all that an <invoke> can be given");
    }
    map.items.push_back(
        keyed(make_args({ArgsNode::Kind::text, name, {}, value.place}),
              make_args({ArgsNode::Kind::text, text.value_or(""), {}, value.place})));
  }
  return map.items.empty() ? Args{} : make_args(std::move(map));
}

std::optional<Token> attribute_or_literal(const XmlElement& element, const std::string& name,
                                          ReadContext& context) {
  std::optional<Token> script = element.expression(name + "expr");
  if (!script) return element.attribute(name);
  const std::string_view text = unquoted(script->name);
  if (element.expression(name)) {
    context.findings.error(script->place,
                           in_quotes(name + "expr") + " cannot stand beside " + in_quotes(name));
  } else if (text == script->name || text.find('\\') != std::string_view::npos) {
    context.findings.error(script->place, "this needs a script engine; " +
                                              in_quotes(name + "expr") +
                                              " may only hold a text in quotes");
  } else {
    return Token{std::string{text}, script->place};
  }
  return std::nullopt;
}

}  // namespace sceneflow::detail

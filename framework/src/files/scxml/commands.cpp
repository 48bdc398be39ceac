#include "files/scxml/commands.hpp"

#include "files/common/dollars.hpp"
#include "files/common/vocabulary.hpp"
#include "files/scxml/conditions.hpp"
#include "files/scxml/data_model.hpp"
#include "files/scxml/names.hpp"
#include "files/scxml/sketch.hpp"
#include "quest/commands.hpp"

namespace sceneflow::detail {
namespace {

class ScxmlCommandReader {
 public:
  ScxmlCommandReader(ScxmlContent& content, ReadContext& context)
      : content_(content), context_(context) {}

  std::optional<CommandSpec> command(const XmlElement& element, ReadContext::Role role) {
    if (element.name() == "with") {
      element.allow({"src", "srcexpr", "id", "type", "autoforward", "flow:file", "flow:raise"});
    } else {
      element.allow({"src", "srcexpr", "id", "type", "autoforward", "flow:file", "namelist"});
    }
    const bool has_source =
        element.attribute("src") || element.attribute("srcexpr") || element.attribute("flow:file");
    const Args parameters = read_invoke_parameters(element, content_, context_);
    std::optional<Args> args;
    std::optional<CommandSpec> script;
    element.for_each_child([&](const XmlElement& child) {
      const bool is_first = !args && !script && parameters.empty();
      if (child.name() == "args" && is_first) {
        args = own_args(element, child);
      } else if (child.name() == "script" && is_first && !has_source) {
        script = read_script(child);
      } else if (child.name() != "param") {
        element.report_misplaced(child);
      }
    });
    return script ? script : named_command(element, args, parameters, role);
  }

 private:
  Args own_args(const XmlElement& element, const XmlElement& args) {
    if (element.attribute("flow:file")) {
      context_.need_version_2(args.place(), "an included flow with <flow:args>");
    }
    return content_.args(args);
  }

  std::optional<CommandSpec> named_command(const XmlElement& element,
                                           const std::optional<Args>& args, const Args& parameters,
                                           ReadContext::Role role) {
    const Args given = args.value_or(parameters);
    if (const auto file = element.attribute("flow:file")) {
      return context_.included_flow(*file, given);
    }

    std::optional<Token> source = element.attribute("srcexpr");
    if (source && unquoted(source->name) == source->name &&
        (!is_plain_name(source->name) || context_.variable_names().contains(source->name))) {
      context_.findings.error(source->place,
                              "this needs a script engine; it may only be a command's name");
      return std::nullopt;
    }
    if (source) source->name = std::string{unquoted(source->name)};
    if (!source) source = element.required("src");
    if (!source) return std::nullopt;
    if (!content_.is_escaped() && !args && source->name.ends_with(".scxml")) {
      if (source->name.starts_with("file:")) source->name.erase(0, 5);
      return context_.included_flow(*source, given);
    }
    return context_.command(content_.name(*source), given, role);
  }

  CommandSpec read_script(const XmlElement& element) {
    context_.need_version_2(element.place(), "<flow:script>");
    element.allow({});
    std::vector<Line> lines;
    element.for_each_child([&](const XmlElement& child) {
      if (!add_line(child, 1, lines)) element.report_misplaced(child);
    });
    return script_command(std::move(lines));
  }

  /// False if the element is no line.
  bool add_line(const XmlElement& element, std::size_t depth, std::vector<Line>& lines) {
    const std::optional<Line::Kind> kind = value_for(scxml_lines, element.name());
    if (!kind) return false;
    const std::size_t errors = context_.findings.error_count();
    Line line = context_.line(element.place(), depth);
    line.kind = *kind;
    line.id = context_.label("line", name_in(element.attribute("name")));
    line.guards = read_condition(element, content_, context_);
    std::optional<Args> args;
    element.for_each_child([&](const XmlElement& child) {
      if (child.name() == "guard") {
        read_guard_element(child, line.guards, content_, context_);
      } else if (child.name() == "args" && kind == Line::Kind::run && !args) {
        args = content_.args(child);
      } else if (!has_lines(*kind) || !add_line(child, depth + 1, line.lines)) {
        content_.add_action(element, child, line.actions);
      }
    });
    read_attributes(element, args, line);
    if (context_.findings.error_count() == errors) context_.check_line(line);
    lines.push_back(std::move(line));
    return true;
  }

  void read_attributes(const XmlElement& element, const std::optional<Args>& args, Line& line) {
    const auto only = [&](std::string_view attribute) {
      element.allow({"name", "cond", attribute});
      return element.required(attribute);
    };
    if (line.kind == Line::Kind::run) {
      element.allow({"name", "cond", "src", "flow:file"});
      line.command = named_command(element, args, {}, ReadContext::Role::run);
    } else if (line.kind == Line::Kind::wait) {
      if (const auto text = only("delay")) {
        line.delay_variable = context_.delay_variable(*text);
        if (!line.delay_variable) line.delay = content_.duration(*text);
      }
    } else if (line.kind == Line::Kind::wait_for) {
      if (const auto event = name_in(only("event"))) line.event = context_.event(*event);
    } else if (line.kind == Line::Kind::fail) {
      line.reason = context_.label("failure", name_in(only("reason")));
    } else {
      element.allow({"name", "cond"});
    }
  }

  [[nodiscard]] std::optional<Token> name_in(const std::optional<Token>& attribute) const {
    return attribute ? std::optional{content_.name(*attribute)} : std::nullopt;
  }

  ScxmlContent& content_;
  ReadContext& context_;
};

}  // namespace

std::optional<CommandSpec> read_command(const XmlElement& element, ReadContext::Role role,
                                        ScxmlContent& content, ReadContext& context) {
  if (context.is_sketch && !content.is_escaped()) return sketched_command(element, context);
  return ScxmlCommandReader{content, context}.command(element, role);
}

}  // namespace sceneflow::detail

#include "files/scxml/content_writer.hpp"

#include <algorithm>

#include "core/duration_text.hpp"
#include "core/text.hpp"
#include "diagram/captions.hpp"
#include "files/common/vocabulary.hpp"
#include "files/scxml/conditions.hpp"
#include "files/scxml/names.hpp"
#include "files/yaml_tree/tree.hpp"

namespace sceneflow::detail {
namespace {

/// SCXML takes its units from CSS, which has only `s` and `ms`.
std::string css_time(Duration delay) {
  constexpr Duration millisecond = std::chrono::milliseconds{1};
  if (delay < millisecond) {
    return "0." + std::to_string((millisecond + delay).count()).substr(1) + "ms";
  }
  const std::string text = format_duration(delay);
  const bool is_large = text.ends_with('h') || text.ends_with("min");
  return is_large ? std::to_string(delay / std::chrono::seconds{1}) + 's' : text;
}

/// How many levels of `<if>` the branches hold.
std::size_t levels_in(std::span<const Action::Branch> branches) {
  std::size_t levels = 0;
  for (const Action::Branch& branch : branches) {
    for (const Action& action : branch.actions) {
      if (!action.branches.empty()) levels = std::max(levels, 1 + levels_in(action.branches));
    }
  }
  return levels;
}

}  // namespace

void put_attribute(pugi::xml_node node, const char* name, const std::string& value) {
  if (!value.empty()) node.append_attribute(name).set_value(value.c_str());
}

pugi::xml_node add_element(pugi::xml_node parent, std::string_view name, bool is_standard) {
  return parent.append_child(((is_standard ? "" : "flow:") + std::string{name}).c_str());
}

void add_data(pugi::xml_node parent, const char* name, const Args& data) {
  parent.append_child(name).text().set(emit_yaml_tree(data).c_str());
}

/// The schema allows "*" only by itself.
std::string descriptors(std::span<const EventSpec> events) {
  if (std::ranges::count(events, "*", &EventSpec::name) > 0) return "*";
  return join_text(events, " ", [](const EventSpec& event) { return escape_event(event.name); });
}

std::string scxml_text(const Expression& expression) {
  const std::optional<std::string> text = spelled_in(Dialect::scxml, expression);
  return text && text->size() <= longest_expression ? *text : std::string{trimmed(expression.text)};
}

void ScxmlContentWriter::put_guards(pugi::xml_node node, std::span<const Guard> guards,
                                    const Place& place) {
  const auto rest =
      std::ranges::find_if(guards, [](const Guard& guard) { return guard.args.has_value(); });
  put_attribute(node, "cond", condition({guards.begin(), rest}, place));
  for (const Guard& guard : std::span{rest, guards.end()}) {
    const pugi::xml_node element = node.append_child("flow:guard");
    put_attribute(element, "cond", condition({&guard, 1}, place));
    if (guard.args) add_data(element, "flow:args", context_.args(*guard.args));
  }
}

std::string ScxmlContentWriter::condition(std::span<const Guard> guards, const Place& place) {
  const auto item = [&](const Guard& guard) -> std::string {
    if (guard.expression) {
      const std::string text = scxml_text(*guard.expression);
      return guards.size() > 1 || looks_like_a_list(text) ? '(' + text + ')' : text;
    }
    if (guard.kind == Guard::Kind::constant) return guard.negated ? "false" : "true";
    const std::string sign = guard.negated ? "!" : "";
    if (guard.kind == Guard::Kind::in_state) {
      return sign + "In('" + escape_id(guard.state.name) + "')";
    }
    const std::string& name = context_.name_of(guard.callback, "guard", place);
    return sign + (context_.reads_as_name(name) ? escape_id(name) : escape_first_letter(name));
  };
  return join_text(guards, " && ", item);
}

void ScxmlContentWriter::add_actions(pugi::xml_node parent, const std::vector<Action>& actions) {
  using Kind = Action::Kind;
  for (const Action& action : actions) {
    const auto add = [&] {
      return add_element(parent, keyword_for(scxml_actions, action.kind), true);
    };
    if (action.kind == Kind::call) {
      add_call(parent, action);
    } else if (action.kind == Kind::set && action.expression) {
      const pugi::xml_node node = add();
      put_attribute(node, "location", action.variable->name);
      put_attribute(node, "expr", scxml_text(*action.expression));
    } else if (action.kind == Kind::cancel) {
      put_attribute(cancels_.emplace_back(add()), "sendid", action.id);
    } else if (action.kind == Kind::log) {
      const pugi::xml_node node = add();
      put_attribute(node, "label", action.id);
      put_attribute(node, "expr", action.text);
    } else if (action.kind == Kind::choose) {
      add_branches(add(), action.branches, action.place);
    } else {
      add_send(parent, action);
    }
  }
}

void ScxmlContentWriter::add_call(pugi::xml_node parent, const Action& action) {
  const std::string name = escape_id(context_.name_of(action.callback, "action", action.place));
  if (!action.args) {
    parent.append_child("script").text().set(name.c_str());
    return;
  }
  const pugi::xml_node node = parent.append_child("flow:call");
  put_attribute(node, "action", name);
  add_data(node, "flow:args", context_.args(*action.args));
}

void ScxmlContentWriter::add_send(pugi::xml_node parent, const Action& action) {
  const bool is_raise = action.kind == Action::Kind::raise;
  const bool is_send = !is_raise || action.args || action.expression || !action.parameters.empty();
  pugi::xml_node node = parent.append_child(is_send ? "send" : "raise");
  put_attribute(node, "event", escape_event(action.text));
  if (action.kind == Action::Kind::send) {
    put_send_id(node, action.id);
  } else if (is_send) {
    put_attribute(node, "target", is_raise ? "#_internal" : "#_parent");
  }
  if (action.delay > Duration::zero()) put_attribute(node, "delay", css_time(action.delay));
  if (action.args) add_data(node, "flow:args", context_.args(*action.args));
  if (action.expression) {
    put_attribute(node.append_child("content"), "expr", scxml_text(*action.expression));
  }
  for (const auto& [name, value] : action.parameters) {
    const pugi::xml_node parameter = node.append_child("param");
    put_attribute(parameter, "name", escape_event(name));
    put_attribute(parameter, "expr", scxml_text(value));
  }
}

/// An `id` must be an XML name that nothing else in the file has.
void ScxmlContentWriter::put_send_id(pugi::xml_node node, const std::string& id) {
  const bool is_free = escape_id(id) == id && flow_.index.find(id) == no_state &&
                       !context_.variable_names().contains(id) && send_ids_.insert(id).second;
  put_attribute(node, is_free ? "id" : "flow:id", id);
}

/// The schema allows one `<elseif>`, so further ones become an `<if>` under `<else>`, as long as
/// that stays within the reader's limit on nesting.
void ScxmlContentWriter::add_branches(pugi::xml_node node, std::span<const Action::Branch> branches,
                                      const Place& place) {
  ++if_depth_;
  for (std::size_t i = 0; i < branches.size(); ++i) {
    const std::vector<Guard>& guards = branches[i].guards;
    if (i == 2 && !guards.empty() && if_depth_ + levels_in(branches.subspan(i)) < deepest_state) {
      node.append_child("else");
      add_branches(node.append_child("if"), branches.subspan(i), place);
      break;
    }
    pugi::xml_node head = i == 0 ? node : node.append_child(guards.empty() ? "else" : "elseif");
    put_attribute(head, "cond", condition(guards, place));
    add_actions(node, branches[i].actions);
  }
  --if_depth_;
}

void ScxmlContentWriter::rename_loose_cancels() {
  for (pugi::xml_node cancel : cancels_) {
    if (!send_ids_.contains(cancel.attribute("sendid").value())) cancel.set_name("flow:cancel");
  }
}

void ScxmlContentWriter::fill_command(pugi::xml_node node, const CommandSpec& spec,
                                      const Place& place) {
  if (spec.script) {
    const pugi::xml_node script = node.append_child("flow:script");
    for (const Line& line : spec.script->lines) add_line(script, line);
  } else {
    const auto [name, args, file] = context_.command(spec, place);
    put_attribute(node, "src", escape_id(name));
    put_attribute(node, "flow:file", file);
    if (!args.empty()) add_data(node, "flow:args", args);
  }
  put_attribute(node, "flow:raise", escape_event(spec.success_event));
}

void ScxmlContentWriter::add_line(pugi::xml_node parent, const Line& line) {
  const pugi::xml_node node = add_element(parent, keyword_for(scxml_lines, line.kind), false);
  put_attribute(node, "name", escape_text(line.id));
  put_guards(node, line.guards, line.place);
  if (line.command) fill_command(node, *line.command, line.place);
  if (line.kind == Line::Kind::wait) put_attribute(node, "delay", delay_text(line));
  if (line.kind == Line::Kind::wait_for) {
    put_attribute(node, "event", descriptors({&line.event, 1}));
  }
  put_attribute(node, "reason", escape_text(line.reason));
  for (const Line& inner : line.lines) add_line(node, inner);
  add_actions(node, line.actions);
}

}  // namespace sceneflow::detail

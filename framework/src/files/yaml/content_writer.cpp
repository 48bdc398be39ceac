#include "files/yaml/content_writer.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "core/utf8.hpp"
#include "diagram/captions.hpp"
#include "files/common/dollars.hpp"
#include "files/common/vocabulary.hpp"
#include "files/yaml/actions.hpp"

namespace sceneflow::detail {
namespace {

std::string yaml_text(const Expression& expression) {
  return spelled_in(Dialect::yaml, expression).value_or(expression.text);
}

Args one_entry(const std::string& key, Args value) {
  return map_of(Items(1, keyed(key, std::move(value))));
}

}  // namespace

Args YamlContentWriter::guard(const Guard& guard, const Place& place) {
  if (guard.expression) return yaml_text(*guard.expression);
  if (guard.kind == Guard::Kind::constant) return !guard.negated;
  const std::string prefix = guard.negated ? "not " : "";
  if (guard.kind == Guard::Kind::in_state) {
    const std::string& state = guard.state.name;
    const bool is_plain = !context_.is_version_2() || is_only_words(state);
    return prefix + "in " + (is_plain ? state : literal_of(Value::of_text(state), Dialect::yaml));
  }
  const std::string& name = context_.name_of(guard.callback, "guard", place);
  if (guard.args) return one_entry(prefix + name, context_.args(*guard.args));
  return context_.reads_as_name(name) ? Args{prefix + name} : one_entry(prefix + name, {});
}

void YamlContentWriter::put_guards(Items& entries, std::span<const Guard> guards,
                                   const Place& place) {
  Items items;
  for (const Guard& each : guards) items.push_back(guard(each, place));
  put_items(entries, "if", std::move(items));
}

std::string YamlContentWriter::score(const Target& target, const Place& place) {
  if (target.expression) return yaml_text(*target.expression);
  const std::string& name = context_.name_of(target.score, "score", place);
  if (!name.empty() && !context_.reads_as_name(name)) {
    context_.report_unsupported(place, "that " + in_quotes(name) + " is a score and no expression");
  }
  return name;
}

Items YamlContentWriter::action_entries(const std::vector<Action>& list) {
  Items entries;
  Items assignments;
  const auto put_assignments = [&] {
    put_items(entries, "set", maps_of(std::exchange(assignments, {})));
  };
  for (const Action& action : list) {
    if (action.kind == Action::Kind::set && action.expression) {
      assignments.push_back(keyed(action.variable->name, yaml_text(*action.expression)));
      continue;
    }
    put_assignments();
    const std::string key = keyword_for(yaml_actions, action.kind);
    if (action.kind == Action::Kind::call) {
      entries.push_back(keyed("do", call(action)));
    } else if (!key.empty() && action.delay == Duration::zero() && action.id.empty()) {
      entries.push_back(keyed(key, send(action)));
    } else {
      refuse(action);
    }
  }
  put_assignments();
  return grouped(entries);
}

Items YamlContentWriter::actions(const std::vector<Action>& list) {
  Items items;
  for (const Args& entry : action_entries(list)) {
    if (entry.key() == "do") {
      for (const Args& item : YamlValues::one_or_many(entry)) items.push_back(item);
    } else {
      items.push_back(map_of(Items(1, entry)));
    }
  }
  return items;
}

void YamlContentWriter::put_actions(Items& entries, const std::vector<Action>& list) {
  const Items keys = action_entries(list);
  if (maps_of(keys).size() > 1) {
    put_items(entries, "do", actions(list));
  } else {
    entries.insert(entries.end(), keys.begin(), keys.end());
  }
}

Args YamlContentWriter::call(const Action& action) {
  const std::string& name = context_.name_of(action.callback, "action", action.place);
  if (!action.args) return name;
  if (YamlActions::is_action_key(name) || name == "args" || name == "if") {
    context_.report_unsupported(action.place,
                                "that an action named " + in_quotes(name) + " has args");
  }
  return one_entry(name, context_.args(*action.args));
}

Args YamlContentWriter::send(const Action& action) {
  if (printable(action.text) != action.text) {
    context_.report_unsupported(action.place, "an event whose name is not printable");
  }
  if (action.args) return one_entry(action.text, context_.args(*action.args));
  if (action.expression) return one_entry(action.text, args_text(*action.expression));
  Items payload;
  for (const auto& [name, value] : action.parameters) {
    payload.push_back(keyed(name, args_text(value)));
  }
  return payload.empty() ? Args{action.text} : one_entry(action.text, map_of(std::move(payload)));
}

Args YamlContentWriter::args_text(const Expression& expression) {
  const auto text = as_args_text(expression.text, context_.variable_names(), true);
  if (!text) {
    context_.report_unsupported(expression.place,
                                "an expression in an event's data; assign it to a variable first");
  }
  return text.value_or("");
}

void YamlContentWriter::refuse(const Action& action) {
  if (action.text.starts_with("done.invoke") || action.text == "error.execution") {
    context_.report_unsupported(action.place,
                                "that " + in_quotes(action.text) + " is raised for another state");
  } else {
    const bool is_send = action.kind == Action::Kind::send || action.kind == Action::Kind::send_up;
    context_.report_unsupported(action.place, "SCXML's <" +
                                                  keyword_for(scxml_actions, action.kind) +
                                                  (is_send ? "> with a delay or an id" : ">"));
  }
}

void YamlContentWriter::put_command(Items& entries, const CommandSpec& spec, const Place& place) {
  if (spec.script) {
    entries.push_back(keyed("script", lines(spec.script->lines)));
    return;
  }
  const auto [name, args, file] = context_.command(spec, place);
  entries.push_back(file.empty() ? keyed("run", name) : keyed("flow", file));
  if (!args.empty()) entries.push_back(keyed("args", args));
}

Args YamlContentWriter::command(const CommandSpec& spec, const Place& place) {
  Items entries;
  put_command(entries, spec, place);
  return entries.back().key() == "run" ? entries.back() : map_of(std::move(entries));
}

Args YamlContentWriter::lines(const std::vector<Line>& list) {
  Items items;
  for (const Line& each : list) items.push_back(line(each));
  return Args::list(std::move(items));
}

Args YamlContentWriter::line(const Line& line) {
  using Kind = Line::Kind;
  Items entries;
  if (!line.id.empty()) entries.push_back(keyed("id", line.id));
  put_guards(entries, line.guards, line.place);
  const std::string key = keyword_for(yaml_lines, line.kind);
  if (line.command) put_command(entries, *line.command, line.place);
  if (line.kind == Kind::wait) entries.push_back(keyed(key, delay_text(line)));
  if (line.kind == Kind::wait_for) entries.push_back(keyed(key, line.event.name));
  if (line.kind == Kind::skipped) entries.push_back(keyed(key, true));
  if (line.kind == Kind::fail) entries.push_back(keyed(key, line.reason));
  if (has_lines(line.kind)) entries.push_back(keyed(key, lines(line.lines)));
  put_actions(entries, line.actions);
  if (entries.size() == 1 && line.kind == Kind::skipped) return key;
  return entries.size() == 1 && line.kind == Kind::sequence ? entries.front()
                                                            : map_of(std::move(entries));
}

}  // namespace sceneflow::detail

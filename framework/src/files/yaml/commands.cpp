#include "files/yaml/commands.hpp"

#include <algorithm>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "files/common/vocabulary.hpp"
#include "files/yaml/actions.hpp"
#include "files/yaml/keys.hpp"
#include "quest/commands.hpp"

namespace sceneflow::detail {

std::optional<CommandSpec> YamlCommands::command(const Args& value, ReadContext::Role role) {
  if (value.is_map() && !value.empty()) {
    return command_among(values_.known_entries(value, command_keys, "a command"), role);
  }
  const auto found = values_.name(value, "a command's name, or a map with 'run'");
  return found ? std::optional{context_.command(*found, {}, role)} : std::nullopt;
}

std::optional<CommandSpec> YamlCommands::command_among(std::span<const Args> entries,
                                                       ReadContext::Role role) {
  const Args* chosen = nullptr;
  for (const std::string_view key : {"run", "flow", "script"}) {
    const Args* entry = YamlValues::find(entries, key);
    if (chosen == nullptr) {
      chosen = entry;
    } else if (entry != nullptr) {
      context_.findings.error(key_node_of(*entry).place,
                              in_quotes(chosen->key()) + " and " + in_quotes(key) +
                                  " both name the command; put one of them under 'with'");
    }
  }
  const std::string_view kind = chosen != nullptr ? chosen->key() : "";
  const Args* given = YamlValues::find(entries, "args");
  const Args args = given != nullptr ? *given : Args{};
  if (given != nullptr && kind == "flow") {
    context_.need_version_2(key_node_of(args).place, "'args' beside 'flow'");
  } else if (given != nullptr && kind != "run") {
    context_.findings.error(key_node_of(args).place, "'args' needs a command to go to; add 'run'");
  }

  if (chosen == nullptr) return std::nullopt;
  if (kind == "script") return script_command(lines(*chosen, 1));
  const auto name = values_.name(*chosen, kind == "run" ? "a command's name" : "a file's name");
  if (!name) return std::nullopt;
  return kind == "run" ? context_.command(*name, args, role) : context_.included_flow(*name, args);
}

std::vector<Line> YamlCommands::lines(const Args& value, std::size_t depth) {
  std::vector<Line> all;
  for (const Args& item : YamlValues::one_or_many(value)) {
    Line line = context_.line(node_of(item).place, depth);
    const std::size_t errors = context_.findings.error_count();
    if (item.is_map()) {
      read_line(values_.known_entries(item, line_keys, "a script's line"), line, depth);
    } else if (item.is_list()) {
      line.kind = Line::Kind::sequence;
      line.lines = lines(item, depth + 1);
    } else if (node_of(item).text == "skipped") {
      line.kind = Line::Kind::skipped;
    } else {
      values_.report_mismatch(item, "a line such as {run: Say} or {wait: 1s}");
    }
    if (context_.findings.error_count() == errors) context_.check_line(line);
    all.push_back(std::move(line));
  }
  return all;
}

void YamlCommands::read_line(std::span<const Args> entries, Line& line, std::size_t depth) {
  YamlActions actions{context_};
  if (const Args* id = YamlValues::find(entries, "id")) {
    line.id = context_.label("line", values_.name(*id, "a name"));
  }
  if (const Args* guards = YamlValues::find(entries, "if")) line.guards = actions.guards(*guards);
  line.actions = actions.actions_among(entries);
  const Args* main = main_entry(entries);
  if (main == nullptr) return;
  read_main_entry(*main, line, depth);
  if (line.kind == Line::Kind::run) {
    std::vector<Args> parts(1, *main);
    if (const Args* args = YamlValues::find(entries, "args")) parts.push_back(*args);
    line.command = command_among(parts, ReadContext::Role::run);
  }

  const Args* early =
      std::ranges::find_if(entries.data(), main, YamlActions::is_action_key, &Args::key);
  if (early != main && line.kind != Line::Kind::fail) {
    context_.findings.warn(key_node_of(*early).place,
                           in_quotes(early->key()) + " runs once " + in_quotes(main->key()) +
                               " is over; to run it first, give it a line of its own");
  }
}

const Args* YamlCommands::main_entry(std::span<const Args> entries) {
  const Args* main = nullptr;
  for (const Args& entry : entries) {
    if (!value_for(yaml_lines, entry.key())) continue;
    if (entry.key() == "skipped" && !values_.flag(entry)) continue;
    if (main == nullptr) {
      main = &entry;
    } else {
      context_.findings.error(key_node_of(entry).place,
                              in_quotes(entry.key()) + " cannot stand beside " +
                                  in_quotes(main->key()) +
                                  "; give it a line of its own, which begins with '- '");
    }
  }
  return main;
}

void YamlCommands::read_main_entry(const Args& entry, Line& line, std::size_t depth) {
  using Kind = Line::Kind;
  line.kind = value_for(yaml_lines, entry.key()).value_or(Kind::act);
  if (line.kind == Kind::wait) {
    if (const auto text = values_.name(entry, "a duration, or a variable as in $limit")) {
      line.delay_variable = context_.delay_variable(*text);
      if (!line.delay_variable) line.delay = context_.duration(*text);
    }
  } else if (line.kind == Kind::wait_for) {
    if (const auto name = values_.name(entry, "an event's name")) {
      line.event = context_.event(*name);
    }
  } else if (line.kind == Kind::fail) {
    line.reason = context_.label("failure", values_.name(entry, "a reason"));
  } else if (has_lines(line.kind)) {
    line.lines = lines(entry, depth + 1);
  }
}

}  // namespace sceneflow::detail

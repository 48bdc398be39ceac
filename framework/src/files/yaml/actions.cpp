#include "files/yaml/actions.hpp"

#include <algorithm>
#include <iterator>

#include "core/args_node.hpp"
#include "core/names.hpp"
#include "files/common/vocabulary.hpp"

namespace sceneflow::detail {
namespace {

/// Removes `word` and the spaces after it from the start of `text`, if they are there.
bool take_word(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word) || !text.substr(word.size()).starts_with(' ')) return false;
  text.remove_prefix(std::min(text.find_first_not_of(' ', word.size()), text.size()));
  return true;
}

bool is_send_key(std::string_view key) { return key == "send" || key == "send_up"; }

bool is_filled_map(const Args& value) { return value.is_map() && !value.empty(); }

/// A name with nothing under it is a bare name.
std::optional<Args> args_under(const Args& entry) {
  return is_nothing(entry) ? std::nullopt : std::optional{entry};
}

}  // namespace

bool YamlActions::take_negations(std::string_view& text) const {
  // A registered name wins, so that a guard may be called "not now" or "in danger".
  bool negated = false;
  while (!context_.has_guard(text) && take_word(text, "not")) negated = !negated;
  return negated;
}

bool YamlActions::is_simple_guard(std::string_view text) const {
  if (is_one_word(text)) return false;  // it may be a variable
  if (context_.has_guard(text)) return true;
  if (take_word(text, "in")) return is_only_words(text);
  return is_only_words(text, context_.variable_names());
}

Guard YamlActions::guard(const Token& text) {
  std::string_view rest = text.name;
  const bool negated = take_negations(rest);
  if (context_.is_version_2() && !is_simple_guard(rest)) return context_.condition(text);
  const bool is_bound = context_.has_guard(rest);
  Guard made;
  if (!is_bound && take_word(rest, "in")) {
    made = context_.in_state({std::string{rest}, text.place});
  } else if (!is_bound && (rest == "true" || rest == "false")) {
    made = context_.constant(rest == "true", text.place);
  } else {
    made = context_.guard({std::string{rest}, text.place});
  }
  made.negated = made.negated != negated;
  return made;
}

std::vector<Guard> YamlActions::guards(const Args& value) {
  std::vector<Guard> all;
  for (const Args& item : YamlValues::one_or_many(value)) {
    if (is_filled_map(item)) {
      add_guards(item, all);
    } else if (const auto text = values_.name(item, "a guard")) {
      all.push_back(guard(*text));
    }
  }
  return all;
}

void YamlActions::add_guards(const Args& map, std::vector<Guard>& guards) {
  context_.need_version_2(node_of(map).place, "a guard with args");
  for (const Args& entry : node_of(map).items) {
    std::string_view name = entry.key();
    const bool negated = take_negations(name);
    guards.push_back(
        context_.guard({std::string{name}, key_node_of(entry).place}, args_under(entry)));
    guards.back().negated = negated;
  }
}

std::vector<Action> YamlActions::actions(const Args& value) {
  std::vector<Action> all;
  for (const Args& item : YamlValues::one_or_many(value)) {
    if (is_filled_map(item)) {
      add_map_of_actions(item, all);
    } else if (const auto name = values_.name(item, "an action's name")) {
      all.push_back(context_.action(*name));
    }
  }
  return all;
}

void YamlActions::add_map_of_actions(const Args& map, std::vector<Action>& actions) {
  const std::vector<Args>& entries = node_of(map).items;
  const Args* payload = payload_among(entries);
  for (const Args& entry : entries) {
    const Token key = YamlValues::key_of(entry);
    context_.need_version_2(key.place,
                            is_action_key(key.name) ? in_quotes(key.name) : "an action with args");
    if (key.name == "args" || add_built_in(entry, payload, actions)) continue;
    if (key.name == "do" || key.name == "if") {
      context_.findings.error(key.place, in_quotes(key.name) +
                                             " is a key of a transition or of a script's line, and "
                                             "cannot stand among actions");
      return;
    }
    actions.push_back(context_.action(key, args_under(entry)));
  }
}

std::vector<Action> YamlActions::actions_among(std::span<const Args> entries) {
  const bool has_command = YamlValues::find(entries, "run") || YamlValues::find(entries, "flow");
  const Args* payload = has_command ? nullptr : payload_among(entries);
  std::vector<Action> all;
  for (const Args& entry : entries) {
    if (entry.key() == "do") {
      std::ranges::move(actions(entry), std::back_inserter(all));
    } else {
      add_built_in(entry, payload, all);
    }
  }
  return all;
}

bool YamlActions::is_action_key(std::string_view key) {
  return key == "do" || value_for(yaml_actions, key);
}

bool YamlActions::add_built_in(const Args& entry, const Args* payload,
                               std::vector<Action>& actions) {
  const std::optional<Action::Kind> kind = value_for(yaml_actions, entry.key());
  if (!kind) return false;
  *kind == Action::Kind::set ? add_assignments(entry, actions)
                             : add_sends(*kind, entry, payload, actions);
  return true;
}

void YamlActions::add_assignments(const Args& value, std::vector<Action>& actions) {
  constexpr std::string_view wanted = "a map from variables to values, such as {herbs: herbs + 1}";
  if (is_nothing(value)) values_.report_mismatch(value, wanted);
  for (const Args& entry : values_.entries(value, wanted)) {
    if (const auto text = values_.name(entry, "an expression")) {
      actions.push_back(context_.assignment(YamlValues::key_of(entry), *text));
    }
  }
}

void YamlActions::add_sends(Action::Kind kind, const Args& value, const Args* payload,
                            std::vector<Action>& actions) {
  for (const Args& item : YamlValues::one_or_many(value)) {
    if (is_filled_map(item)) {
      for (const Args& entry : node_of(item).items) {
        actions.push_back(context_.send(kind, YamlValues::key_of(entry), args_under(entry)));
      }
    } else if (const auto event = values_.name(item, "an event's name")) {
      actions.push_back(context_.send(kind, *event, payload ? args_under(*payload) : std::nullopt));
    }
  }
}

const Args* YamlActions::payload_among(std::span<const Args> entries) {
  const Args* payload = YamlValues::find(entries, "args");
  if (payload == nullptr) return nullptr;
  const auto sends = std::ranges::count_if(entries, is_send_key, &Args::key);
  const auto send = std::ranges::find_if(entries, is_send_key, &Args::key);
  if (sends == 1 && send->is_text()) return payload;
  context_.findings.error(
      key_node_of(*payload).place,
      sends == 0 ? "'args' needs a command or an event to go to; an action gets its own as in "
                   "{do: {give: {item: potion}}}"
                 : "'args' can go to one event only; write them under its name, as in "
                   "{send: {found: {item: key}}}");
  return nullptr;
}

}  // namespace sceneflow::detail
